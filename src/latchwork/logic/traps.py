"""The exact proof: for each anchor, find a play that is stuck there, or show that none is.

A camp bounds a stuck play's facts from above, and the quick proof bounds them from below. While
the bounds differ in a way that matters, one fact is picked and both cases are followed: the play
has it, or the play went without.
"""

from collections.abc import Iterator
from itertools import chain

from latchwork.logic.board import Board
from latchwork.logic.effort import Effort
from latchwork.logic.facts import Facts
from latchwork.logic.guarantees import Guarantees
from latchwork.logic.safety import Anchor, Safety
from latchwork.logic.search import Camp, Search
from latchwork.logic.sweep import Sweep


def find_trap(board: Board, guarantees: Guarantees, effort: Effort) -> tuple[Camp, int] | None:
    """A camp, and a position in its reach from which it cannot win; None if no play gets stuck."""
    safety = Safety(board, guarantees, effort)
    for anchor in safety.anchors():
        if camp := _hunt(safety, anchor):
            return camp, anchor.position
    return None


def _hunt(safety: Safety, anchor: Anchor) -> Camp | None:
    board, effort = safety.board, safety.effort
    rules = board.rules
    # Each case: the facts that it has, those that it bans, and its camps if they were begun.
    cases: list[tuple[Facts, Guarantees, Iterator[Camp] | None]] = [(0, safety.guarantees, None)]
    while cases:
        had, guarantees, camps = cases.pop()
        sure = safety.corner(anchor, guarantees, had)
        if not sure:
            continue
        camps = camps or Search(board, guarantees, effort).camps([anchor.position])
        for camp in camps:
            if not camp.reaches(anchor.position) or sure.facts & ~rules & ~camp.facts:
                continue
            opened = camp.facts & board.doors & ~camp.spare
            if sweep := safety.corner(anchor, guarantees, had | opened, camp.facts | rules):
                fact = _deciding_fact(sweep, camp.facts)
                if not fact:
                    return camp
                cases.append((had | fact, guarantees, chain([camp], camps)))
                cases.append((had, Guarantees(board, effort, guarantees.banned | fact), None))
                break
    return None


def _deciding_fact(sweep: Sweep, most: Facts) -> Facts:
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
