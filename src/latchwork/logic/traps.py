"""The exact proof: for each anchor, find a play that is stuck there, or show that none is.

A camp bounds a stuck play's facts from above, and the quick proof bounds them from below. While
the bounds differ in a way that matters, one fact is picked and both cases are followed: the play
has it, or the play went without.
"""

from collections.abc import Iterator
from itertools import chain

from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.flood import Flood
from latchwork.logic.must_have import MustHave
from latchwork.logic.plays import followed, laziest
from latchwork.logic.safety import Anchor, Corner, Safety
from latchwork.logic.search import PlaySearch, SearchNode
from latchwork.logic.state_graph import StateGraph, Transition
from latchwork.logic.states import careless_trap, is_small, nearest_trap

START_SHARE, FIRST_SHARE, STATES_SHARE, CARELESS_SHARE = 4, 32, 2, 4
"""Each of these tries gets one of so many parts of what is left of the budget."""


def find_trap(board: StateGraph, guarantees: MustHave, effort: Budget) -> list[Transition] | None:
    """Moves after which the game cannot be won; None if no play gets stuck."""
    safety, hard = Safety(board, guarantees, effort), list[Anchor]()
    # Each anchor first gets a small share, so that a hard one does not hide an easy trap.
    for anchor in safety.anchors():
        hard.append(anchor)
        with effort.share(FIRST_SHARE if anchor.entry else START_SHARE):
            if (moves := _hunt(safety, anchor)) is not None:
                return moves
            hard.pop()
        if hard == [anchor]:  # The first that is hard: another method may find it easy.
            with effort.share(STATES_SHARE if (small := is_small(board)) else CARELESS_SHARE):
                return (nearest_trap if small else careless_trap)(board, effort)
    traps = (_hunt(safety, anchor) for anchor in hard)
    return next((moves for moves in traps if moves is not None), None)


def _hunt(safety: Safety, anchor: Anchor) -> list[Transition] | None:
    board, effort, position = safety.board, safety.effort, anchor.position
    # Each case: the facts that it has, those that it bans, and its camps if they were begun.
    cases: list[tuple[Facts, MustHave, Iterator[SearchNode] | None]] = [
        (0, safety.guarantees, None)
    ]
    idler_tried = anchor.entry is None
    while cases:
        had, guarantees, camps = cases.pop()
        if not safety.corner(anchor, guarantees, had):
            continue
        camps = camps or PlaySearch(board, guarantees, effort).camps([position])
        if not (suspect := _next_suspect(safety, anchor, guarantees, had, camps)):
            continue
        camp, fact = suspect
        if not fact:
            return followed(board, camp, position)
        if not idler_tried:  # Most traps are fallen into by a player who fetches nothing.
            idler_tried, (moves, facts) = True, laziest(board, camp, position, effort)
            with effort.share(4):
                if PlaySearch(board, safety.guarantees, effort).lost(position, facts):
                    return moves
        cases.append((had | fact, guarantees, chain([camp], camps)))
        cases.append((had, MustHave(board, effort, guarantees.banned | fact), None))
    if anchor.entry is None:
        safety.clear(position)
    return None


def _next_suspect(
    safety: Safety, anchor: Anchor, guarantees: MustHave, had: Facts, camps: Iterator[SearchNode]
) -> tuple[SearchNode, Facts] | None:
    """The next camp that may shadow a stuck play, with the fact on which that hangs."""
    board = safety.board
    for camp in camps:
        sure = had | camp.facts & board.doors & ~camp.spare
        if camp.reaches(anchor.position) and (
            corner := safety.corner(anchor, guarantees, sure, camp.facts | board.rules)
        ):
            return camp, _deciding_fact(corner.sweep, camp.facts)
        if len(camp.choices) > 1:
            _narrow(camp, safety.corner(anchor, guarantees, sure))
    return None


def _narrow(camp: SearchNode, corner: Corner | None) -> None:
    """Keep the choices that a stuck play could make; first those it must, or that waste keys."""
    if corner is None:
        camp.choices = []
        return
    camp.choices = [move for move in camp.choices if not move.gains & ~corner.possible]
    likely = camp.facts | corner.sweep.facts | corner.wasteful
    camp.choices.sort(key=lambda move: not move.door & ~likely)


def _deciding_fact(sweep: Flood, most: Facts) -> Facts:
    """A fact of `most` that could take the sweep further; none if even all of them would not."""
    for move in sweep.blocked:
        if move.possible(most):
            if move.rule and not move.rule.met(sweep.facts):
                helpful = move.rule.tokens
            else:
                helpful = move.door & most or (move.purse.keys if move.purse else 0)
            doubtful = helpful & most & ~sweep.facts
            assert doubtful, "a move that needs nothing in doubt is one that the sweep makes"
            return doubtful & -doubtful
    return 0
