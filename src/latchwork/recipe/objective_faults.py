"""What is wrong with `[progression]`, given the rest of a recipe."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from latchwork.errors import BadInput, Fault
from latchwork.kit import Kit
from latchwork.logic.requirements import parse, terms
from latchwork.planning.progression import KEY
from latchwork.recipe.settings import Settings


def objective_faults(settings: Settings, kit: Kit, roles: Collection[str]) -> Iterator[Fault]:
    """`roles` are those that the layout asks for."""
    progression = settings.progression
    if progression:
        yield from (Fault(message, key=key) for key, message in progression.faults(settings.has))
    if progression and progression.by_terrain and settings.graph:
        problem = "[graph] makes its plan before it has any terrain; this is for [grid] and [grow]"
        yield Fault(problem, key="progression.by_terrain")
    yield from _spent_by_terrain(settings)


def _spent_by_terrain(settings: Settings) -> Iterator[Fault]:
    """What doors use up cannot also be required: the proof assumes that such items are kept."""
    spent = {*settings.template.consumable} if settings.template else set()
    if settings.progression and settings.progression.keys:
        spent.add(KEY)
    for name in sorted(spent & settings.movement.with_items.keys()):
        yield Fault(f"doors spend {name!r}, so it cannot give a move", key=f"movement.with.{name}")
    for char, symbol in settings.legend.items() if spent else ():
        with suppress(BadInput):  # The legend reports a requirement that cannot be read.
            for name in sorted(spent & {term.name for term in terms(parse(symbol.needs or ""))}):
                problem = f"doors spend {name!r}, so terrain cannot need it"
                yield Fault(problem, key=f'legend."{char}"')
