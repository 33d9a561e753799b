"""A level's plays by brute force in either view, and what `[progression]` promises of them."""

from itertools import pairwise

from msgspec import structs

from latchwork.level.model import map_input_of
from latchwork.logic.requirements import parse, terms
from tests import brute
from tests.mixed.passages import with_role
from tests.simulator import Simulator

DOOR_KEY = "token"
"""What door characters spend, so that their doors are told from the planner's."""


def names_in(*requirements):
    return {term.name for text in requirements for term in terms(parse(text))}


def play_all(level):
    """The tiles that some play reaches, whether one wins, and whether none gets stuck."""
    if level.movement.view == "top":
        return brute.Game(level).play_all()
    present = (level.terrain[number] for number in set(level.tiles.ravel().tolist()))
    rules = [text or "" for kind in present for text in (kind.needs, kind.spends)]
    rules += [text for way in level.passages for text in (way.forward, way.back, way.spends or "")]
    named = names_in(*rules)
    scene = map_input_of(level)
    loot = [
        t for t, name in scene.items.items() if name not in {*named, *level.movement.with_items}
    ]
    outcome = Simulator(scene, loot).play_everything()
    return outcome.touched, outcome.finishable, outcome.softlock_free


def without(level, *names):
    """The level in which these items and switches are gone."""
    kept = (e for e in level.entities if e.kind not in ("item", "switch") or e.name not in names)
    return structs.replace(level, entities=tuple(kept))


def shut(level, rooms=(), doors=(), portals=()):
    """The level in which these doors and portals, and those of these rooms, never open."""

    def changed(passages, ids):
        return tuple(
            structs.replace(way, forward="never", back="never")
            if way.id in ids or {*way.rooms} & {*rooms}
            else way
            for way in passages
        )

    return structs.replace(
        level, doors=changed(level.doors, doors), portals=changed(level.portals, portals)
    )


def broken_promises(level, progression, has_plan=False):
    pickups = [e for e in level.entities if e.kind in ("item", "switch")]
    everything = {(e.x, e.y) for e in (*pickups, level.goal)}
    abilities = [name for name in progression.get("abilities", ()) if name not in level.has]
    optional = [name for name in progression.get("optional", ()) if name not in level.has]
    switches = progression.get("switches", [])
    switches = ["red"] * switches if isinstance(switches, int) else switches
    following = dict(pairwise(abilities)) if progression.get("order") in (None, "given") else {}
    for name in (*abilities, *switches):
        reached, finishable, _ = play_all(without(level, name))
        if finishable:
            yield f"{name} is not needed"
        if any(e.name == following.get(name) and (e.x, e.y) in reached for e in pickups):
            yield f"{following[name]} can be found before {name}"
    if optional and not play_all(without(level, *optional))[2]:
        yield "an optional item is needed"
    locks = progression.get("locks", {})
    for name in {*optional} - names_in(*(lock for lock in locks.values() if isinstance(lock, str))):
        if everything <= play_all(without(level, name))[0]:
            yield f"{name} opens nothing"
    paid = with_role(level, *(role for role in locks if not isinstance(locks[role], str)))
    key_doors = [
        {kind: [way.id]}
        for kind in ("doors", "portals")
        for way in getattr(level, kind)
        if way.spends not in (None, DOOR_KEY) and paid.isdisjoint(way.rooms)
    ]
    keys = progression.get("keys", 0)
    if len(key_doors) != keys and not has_plan:
        yield f"there are {len(key_doors)} key doors"
    if sum(not everything <= play_all(shut(level, **one))[0] for one in key_doors) < keys:
        yield "a key door guards nothing"
    for name in progression.get("by_terrain", ()):
        if any(name in (door.forward, door.back) for door in level.passages):
            yield f"a door needs {name}"
    for name, count in progression.get("rewards", {}).items():
        if sum(e.name == name for e in pickups) != count:
            yield f"the rewards are not {count} of {name}"
    # In `graph`, a room's terrain may stand in for a door that differs by direction.
    rules = any(level.terrain[n].way or level.terrain[n].needs for n in level.tiles.flat)
    by_terrain = level.layout == "graph" and (rules or level.movement.view == "side")
    one_way = sum(door.forward != door.back for door in level.passages)
    if one_way < progression.get("one_way", 0) and not by_terrain:
        yield "too few passages differ by direction"
