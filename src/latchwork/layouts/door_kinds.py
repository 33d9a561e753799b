"""Giving the doors of special rooms the kind that the recipe asks for."""

from contextlib import suppress

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.kit.symbol import PLAIN_DOOR
from latchwork.layouts.arrangement import Arrangement, Link
from latchwork.planning.structure import Structure


def with_door_kinds(arrangement: Arrangement, structure: Structure) -> Arrangement:
    """A plain door takes the kind. Raises `Setback` if a door is drawn with another."""
    kinds = {role: rule.door for role, rule in structure.special.items() if rule.door}
    if not kinds:
        return arrangement

    def with_kind(link: Link) -> Link:
        for room in arrangement.rooms[link.a], arrangement.rooms[link.b]:
            if kind := kinds.get(room.role):
                if (link.kind or link.door_a.kind) not in (kind, PLAIN_DOOR):
                    names = [room.variant.template.name]
                    raise Setback(Failure("structure.other_door", names, role=room.role, kind=kind))
                link = structs.replace(link, kind=kind)
        return link

    spare = []
    for link in arrangement.spare_links:
        with suppress(Setback):
            spare.append(with_kind(link))
    links = list(map(with_kind, arrangement.links))
    return structs.replace(arrangement, links=links, spare_links=spare)
