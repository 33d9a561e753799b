"""Items and switches on a network in which one tile may be touched from many places."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import structs

from latchwork.geometry import Point
from latchwork.logic.network import Arc, Network, Toll
from latchwork.logic.requirements import Has, terms


def with_pickups(
    network: Network,
    touching: Mapping[Point, Collection[int]],
    items: Mapping[Point, str],
    switches: Mapping[Point, str],
) -> Network:
    """The network, with each item given and each switch offered in the places that touch it.

    A second copy of an ability changes nothing, but a gem or key in mid-air must count once
    however it is touched. Touching it gives a claim. Wherever such items are counted or spent,
    the claim can be cashed behind a door for which there is just one ticket.
    """
    arcs, has, size = [*network.arcs], [*network.has], network.size
    gives: dict[int, list[str]] = {}
    counted = _counted(network.arcs)
    for tile, name in items.items():
        places, given = touching.get(tile, ()), name
        if len(places) > 1 and name in counted:
            given = "{} at {}, {}".format(name, *tile)
            has.append(ticket := f"ticket for {given}")
            for counter in _askers(network.arcs, name):
                toll = Toll(f"{given} for {counter}", ticket)
                arcs += [Arc(counter, size, Has(given), toll), Arc(size, counter)]
                gives[size] = [name]
                size += 1
        for place in places:
            gives.setdefault(place, []).append(given)
    toggles: dict[int, str] = {}
    for tile, name in switches.items():
        for place in touching.get(tile, ()):
            if toggles.setdefault(place, name) != name:
                # A place has one switch, so a second that the body touches gets a place beside it.
                arcs += [Arc(place, size), Arc(size, place)]
                toggles[size] = name
                size += 1
    return structs.replace(network, size=size, arcs=arcs, gives=gives, toggles=toggles, has=has)


def _counted(arcs: Sequence[Arc]) -> set[str]:
    """The items of which it matters how many the player has."""
    named = (term for needs in {arc.needs for arc in arcs} for term in terms(needs))
    spent = {arc.toll.spends for arc in arcs if arc.toll}
    return spent | {term.name for term in named if isinstance(term, Has) and term.count > 1}


def _askers(arcs: Sequence[Arc], item: str) -> list[int]:
    """The places that have a way out which needs or spends an item."""
    asking = (
        arc.source
        for arc in arcs
        if (arc.toll and arc.toll.spends == item) or any(t.name == item for t in terms(arc.needs))
    )
    return [*dict.fromkeys(asking)]
