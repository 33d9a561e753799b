"""Doors on which the planner had better put no lock. The places at their ends share a zone."""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from latchwork.graphs import shortest_path
from latchwork.logic.requirements import ALWAYS, terms
from latchwork.planning.directions import Directions
from latchwork.planning.place_graph import TERRAIN, Exit, route_to


def tied_doors(directions: Directions) -> list[int]:
    steps = [*_round_touching_rooms(directions), *_to_drawn_keys(directions)]
    return sorted({door for _, door, _ in steps} - {TERRAIN})


def _round_touching_rooms(directions: Directions) -> Iterator[Exit]:
    """The routes between the neighbours of a room with `touches`, which is a way round them."""
    neighbours: defaultdict[int, list[int]] = defaultdict(list)
    for place in sorted(directions.touching):
        doors = (way for way, _ in directions.steps[place] if way[1] != TERRAIN)
        neighbours[directions.room(place)] += (way[2] for way in doors if directions.is_plain(way))

    def onward(place: int) -> list[Exit]:
        steps = directions.steps[place]
        return [way for way, needs in steps if needs is ALWAYS and directions.is_plain(way)]

    for places in neighbours.values():
        for place in places[1:]:
            yield from shortest_path(places[0], place, onward, itemgetter(2)) or ()


def _to_drawn_keys(directions: Directions) -> Iterator[Exit]:
    """The side routes to the items that the planner does not place, but that the level needs."""
    graph, progression = directions.graph, directions.progression
    planned = {*progression.abilities, *progression.optional, *progression.either_items}
    unplanned = directions.drawn.keys() - planned - {*progression.switch_names}
    if not unplanned or not (graph.is_written or directions.gates):
        return
    routes = directions.routes(directions.all_held())
    sources: defaultdict[str, list[int]] = defaultdict(list)
    for place, names in graph.gives.items():
        for name in unplanned.intersection(names) if place in routes else ():
            sources[name].append(place)
    for lock, needs in (step for place in routes for step in directions.steps[place]):
        for place in (place for term in terms(needs) for place in sources.get(term.name, ())):
            to_item = route_to(place, routes)
            if lock not in to_item and routes.get(lock[2]) == lock:
                yield lock
                yield from set(to_item).difference(route_to(lock[0], routes))
