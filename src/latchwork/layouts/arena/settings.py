"""The recipe's `[arena]`."""

from typing import Annotated

from msgspec import Meta, Struct

from latchwork.tables import Share

SPAWN, DEAD, FALLBACK = "spawn", "dead", "fallback"
MAX_BLOCKS_A_SIDE = 100
Blocks = Annotated[int, Meta(ge=1, le=MAX_BLOCKS_A_SIDE)]


class Arena(Struct, frozen=True, kw_only=True):
    """Tile a play area with blocks from the pools `spawn`, `dead` and normal (no role)."""

    blocks: Annotated[
        tuple[Blocks, Blocks],
        Meta(description="The columns and rows of blocks. A block is as large as it is drawn."),
    ] = (3, 2)
    second_spawn: Annotated[Share, Meta(description="The chance of a second spawn block.")] = 0.33
    dead: Annotated[
        Annotated[float, Meta(ge=0, le=MAX_BLOCKS_A_SIDE**2)] | None,
        Meta(description="The mean number of dead blocks: 0.5 by default; 2.5 is two or three."),
    ] = None
    max_route: Annotated[
        Annotated[int, Meta(ge=1, le=1_000_000)] | None,
        Meta(description="The most steps that it may take to see every mob and reach the goal."),
    ] = None

    def roles(self) -> tuple[str, ...]:
        return (SPAWN, DEAD, FALLBACK)
