"""How a level's rooms are joined, when corridors are seen as parts of passages."""

from typing import NamedTuple


class Passage(NamedTuple):
    """A way from one room to another. `needs` has each door's requirement in that direction."""

    source: int
    target: int
    doors: list
    needs: list


def is_corridor(level, room):
    return level.layout == "graph" and level.rooms[room].node is None


def steps(level):
    """Each door and portal in each direction."""
    for door in level.passages:
        yield Passage(*door.rooms, [door], [door.forward])
        yield Passage(*door.rooms[::-1], [door], [door.back])


def passages(level):
    every = list(steps(level))
    for way in every:
        if is_corridor(level, way.source):
            continue
        while is_corridor(level, way.target):
            [on] = (s for s in every if s.source == way.target and s.doors[0] is not way.doors[-1])
            way = Passage(way.source, on.target, way.doors + on.doors, way.needs + on.needs)
        yield way


def joined(first, ways):
    """The rooms that some ways lead to from the first, whatever they need."""
    found, ways = [first], list(ways)
    for room in found:
        found += {way.target for way in ways if way.source == room} - {*found}
    return {*found}


def with_role(level, *roles):
    ends = {end.room for end in (level.start, level.goal) if end.kind in roles}
    return ends | {room.id for room in level.rooms if room.role in roles}
