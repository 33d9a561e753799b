"""Which of a level's things are written as the designer's objects, and which have none."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from latchwork.art.object_models import ObjectModel, lock_models, model_for, shared_parts
from latchwork.art.references import ENDS, LevelArt
from latchwork.level.model import Level
from latchwork.logic.requirements import ALWAYS, NEVER, names_of, parse, parts_of
from latchwork.phrases import listing

_OBJECTIVES = {"item", "switch", "needs", "spends"}


def with_models(level: Level, whole: LevelArt) -> Level:
    """The level with those of a recipe's models that it needs, and with a warning for the rest.

    A kit that has no object for any mob, or for any item or lock, leaves those to its game.
    """
    assert level.art
    wanted = list(_wanted(level, whole.models))
    models = [own for own in whole.models if any(own is model for *_, model in wanted)]
    rooms = level.art.rooms | {own.room: whole.rooms[own.room] for own in models}
    kinds: set[str] = {own.kind for own in whole.models}
    kinds |= _OBJECTIVES if kinds & _OBJECTIVES else set()
    lacking = [what for kind, what, model in wanted if kind in kinds and not model]
    message = (
        f"none of your objects stands for {listing(dict.fromkeys(lacking))}, which only"
        " Latchwork's own layers hold; see `mapping.objects` and `mapping.names`"
    )
    art = replace(level.art, rooms=rooms, models=tuple(models))
    return replace(level, art=art, warnings=level.warnings + (message,) * bool(lacking))


def button_names(level: Level) -> Collection[str]:
    """With the names that they have in further uses of their rooms."""
    drawn = tuple(name for names in (level.art or LevelArt()).buttons.values() for name in names)
    return {name for name in level.once if name.startswith(drawn)}


def _wanted(
    level: Level, models: Sequence[ObjectModel]
) -> Iterator[tuple[str, str, ObjectModel | None]]:
    """The kind of each thing, what a message calls it, and its model."""
    assert level.art
    buttons, rooms = button_names(level), level.art.rooms.values()
    drawn = {(thing.kind, thing.name) for room in rooms for thing in room.things}
    for kind, name in dict.fromkeys((own.kind, own.name) for own in level.entities):
        model = model_for(models, kind, name)
        if kind in ENDS and kind in level.art.end_sources:
            continue
        if name not in buttons and (model or (kind, name) not in drawn):
            yield kind, f"the {kind} {name!r}", model
    for name in dict.fromkeys(portal.kind for portal in level.portals):
        yield "portal", f"the portal {name!r}", model_for(models, "portal", name)
    for locks in dict.fromkeys((door.forward, door.back, door.spends) for door in level.doors):
        forward, back = parse(locks[0]), parse(locks[1])
        shared = shared_parts(forward, back)
        needs = [own for own in shared if own is NEVER or not names_of(own) <= {*buttons}]
        # What is drawn may cover any of the parts, so each must have its model too.
        for parts in needs, *([part] for part in needs):
            for name, model in lock_models(models, parts, locks[2], level.switches):
                yield "needs", f"a lock for {name!r}", model
        if {*parts_of(forward), *parts_of(back)} - {*shared, ALWAYS}:
            yield "needs", "a one-way door", None
    if any(portal.spends or portal.forward != "always" for portal in level.portals):
        yield "needs", "a locked portal", None
