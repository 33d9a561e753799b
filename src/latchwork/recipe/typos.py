"""Names that are valid by themselves, but look like typos beside the rest of a recipe."""

from collections.abc import Iterator, Sequence

from latchwork.errors import Fault
from latchwork.phrases import NEAR, suggestion
from latchwork.recipe.stage import Stage


def misspelt_items(stages: Sequence[Stage]) -> Iterator[Fault]:
    """Terrain that no item opens is common, so only a likely typo is reported."""
    needed = {name for s in stages for name in (*s.kit.gate_keys, *s.settings.movement.with_items)}
    given = {name for stage in stages for name in stage.given()}
    for name in sorted(needed - given)[:20]:
        if advice := suggestion(name, given - needed, NEAR):
            yield Fault(f"terrain or a move needs {name!r}, which is not given{advice}", True)
