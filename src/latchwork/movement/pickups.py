"""Items and switches on a network where one tile may be touched from many places."""

from collections.abc import Collection, Mapping

from msgspec import structs

from latchwork.geometry import Point
from latchwork.logic.network import Arc, Network


def with_pickups(
    network: Network,
    touching: Mapping[Point, Collection[int]],
    items: Mapping[Point, str],
    switches: Mapping[Point, str],
) -> Network:
    """The network, with each item given and each switch offered in the places that touch it.

    An item in mid-air counts once, however it is touched.
    """
    arcs, size = [*network.arcs], network.size
    gives: dict[int, list[str]] = {}
    spots: dict[int, list[Point]] = {}
    for tile, name in items.items():
        for place in touching.get(tile, ()):
            gives.setdefault(place, []).append(name)
            spots.setdefault(place, []).append(tile)
    toggles: dict[int, str] = {}
    for tile, name in switches.items():
        for place in touching.get(tile, ()):
            if toggles.setdefault(place, name) != name:
                # A place has one switch, so a second that the body touches gets a place beside it.
                arcs += [Arc(place, size), Arc(size, place)]
                toggles[size] = name
                size += 1
    return structs.replace(network, size=size, arcs=arcs, gives=gives, toggles=toggles, spots=spots)
