"""Whether the finished tiles let a player skip a lock, as a jump across a doorway may."""

from itertools import pairwise

from latchwork.bitsets import each
from latchwork.errors import Setback
from latchwork.logic.effort import Effort, Spent
from latchwork.logic.network import Network
from latchwork.logic.prover import BUDGET, prepare, skippable
from latchwork.planning.progression import Progression


def refuse_skips(network: Network, progression: Progression) -> None:
    """Raise `Setback` unless each ability is needed to win, and comes in any given order."""
    abilities = progression.beyond(network.has).abilities
    if not abilities:
        return
    try:
        # An item that lies on the only way is sure to be held, but that does not make it needed.
        board, guarantees = prepare(skippable(network), Effort(BUDGET))
    except Spent:
        raise Setback("the proof was undecided") from None
    tokens = board.ledger.tokens
    for name in abilities:
        if not guarantees.at[board.goal] & tokens[name]:
            raise Setback(f"the terrain lets the player win without {name!r}")
    for first, second in pairwise(abilities) if progression.order == "given" else ():
        if not all(guarantees.given(copy) & tokens[first] for copy in each(tokens[second])):
            raise Setback(f"the terrain lets the player find {second!r} before {first!r}")
