"""Whether a level's locks and items are where its recipe wants them, by playing every play."""

from collections import Counter
from itertools import chain, combinations, permutations, product

from msgspec import structs

from latchwork.logic.requirements import parse, terms
from tests.mixed.passages import joined, steps, with_role
from tests.mixed.plays import names_in, play_all, shut, without
from tests.mixed.structure_audit import special_rules


def broken_objectives(level, table):
    progression = table.get("progression", {})
    yield from _locks(level, table, progression.get("locks", {}))
    yield from _found_in(level, progression)
    yield from _never_in(level, progression)
    for items in progression.get("either", ()):
        yield from _either(level, items) if {*items}.isdisjoint(level.has) else ()
    if progression.get("order") == "open":
        yield from _open_order(level, [n for n in progression["abilities"] if n not in level.has])
    for area in table.get("area", ()):
        yield from _area(level, area, progression)
    rules = special_rules(table, level.layout)
    if rooms := with_role(level, *(role for role in rules if "touches" in rules[role])):
        yield from _touches(level, rooms, progression)


def _pickups(level, *names):
    things = (e for e in level.entities if e.kind in ("item", "switch"))
    return [e for e in things if e.name in names or not names]


def _entered(level):
    """The rooms in which some play stands on a tile that is in no door, unless all its are."""
    reached = play_all(level)[0]
    tiles = reached.difference(*(door.tiles for door in level.doors))
    rooms = (level.room_at(x, y) for x, y in tiles)
    short = {room.id for room in level.rooms if min(room.width, room.height) == 2}
    doors = (door for door in level.doors if not reached.isdisjoint(door.tiles))
    return {room.id for room in rooms} | short.intersection(r for d in doors for r in d.rooms)


def _lets_through(level, door_needs, needs):
    """Whether some player who does not meet `needs` gets through a door."""
    names = sorted(names_in(door_needs, needs))
    counts = {
        0,
        1,
        *(getattr(t, "count", 1) for text in (door_needs, needs) for t in terms(parse(text))),
    }
    for choice in product(counts, repeat=len(names)):
        held = Counter(dict(zip(names, choice, strict=True))) | Counter(level.has)
        if parse(door_needs).met(held) and not parse(needs).met(held):
            return True
    return False


def _played_past(level, rooms, needs):
    """Whether a room is entered when the level lacks items without which `needs` is not met."""
    names = sorted(names_in(needs) - {*level.has})
    for gone in chain.from_iterable(combinations(names, n + 1) for n in range(len(names))):
        held = dict.fromkeys(names_in(needs) - {*gone}, 99)
        is_shut = "not " not in needs and not parse(needs).met(held)
        if is_shut and rooms & _entered(without(level, *gone)):
            return True
    return False


def _locks(level, table, locks):
    spent = Counter()
    for role, lock in locks.items():
        rooms = with_role(level, role)
        ways = [s for s in steps(level) if s.target in rooms and s.needs != ["never"]]
        if isinstance(lock, str):
            is_open = any(_lets_through(level, way.needs[0], lock) for way in ways)
            is_open = is_open or _played_past(level, rooms, lock)
        else:
            # Only a written plan leads on through such a room, and each way on is paid for.
            doors = {way.doors[0] for way in ways}
            spent[lock["spends"]] += len(doors if "plan" in table else rooms)
            is_open = any(way.doors[0].spends != lock["spends"] for way in ways)
            is_open = is_open or (rooms and rooms & _entered(shut(level, rooms)))
        if is_open:
            yield f"locks.{role}: there is a way in without the lock"
    for item, count in spent.items():
        count += table["progression"].get("keys", 0) * (item == "key")
        found = len(_pickups(level, item))
        if found + level.has.count(item) < count or (found > count and not _has_more(table, item)):
            yield f"locks: there are {found} of {item}, and not {count}"
    entries = names_in(*(area.get("entry", "") for area in table.get("area", ())))
    for name in {*table.get("progression", {}).get("abilities", ())} - entries - {*level.has}:
        roles = [r for r, lock in locks.items() if isinstance(lock, str) and name in names_in(lock)]
        if roles and repr(name) not in repr(table.get("plan")):
            yield from _locks_only(level, name, with_role(level, *roles))


def _has_more(table, item):
    """Whether the legend, the loot or a plan names an item too."""
    return repr(item) in repr([table.get(key) for key in ("legend", "populate", "plan", "pattern")])


def _locks_only(level, name, rooms):
    for door in level.passages:
        if name in names_in(door.forward, door.back) and rooms.isdisjoint(door.rooms):
            yield f"locks: {name} also locks door {door.id}"
    rest = shut(level, rooms)
    lost = play_all(rest)[0] - play_all(without(rest, name))[0]
    if any((thing.x, thing.y) in lost for thing in (*_pickups(level), level.goal)):
        yield f"locks: {name} also locks terrain"


def _singles(progression):
    listed = (progression.get(key, ()) for key in ("abilities", "optional"))
    return {*chain(*listed, *progression.get("either", ()))}


def _found_in(level, progression):
    for item, role in progression.get("found_in", {}).items():
        if item in level.has:
            continue
        rooms = [thing.room for thing in _pickups(level, item)]
        is_spent = {"spends": item} in progression.get("locks", {}).values()
        if not {*rooms} <= with_role(level, role) or not (rooms or is_spent):
            yield f"found_in.{item}: it lies in {rooms}"


def _never_in(level, progression):
    rooms = with_role(level, *progression.get("never_in", ()))
    if not (inside := [thing for thing in _pickups(level) if thing.room in rooms]):
        return
    needed = (_singles(progression) - {*progression.get("optional", ())}) - {*level.has}
    kept = tuple(entity for entity in level.entities if entity not in inside)
    if not play_all(structs.replace(level, entities=kept))[1]:
        yield "never_in: the level cannot be won without what lies there"
    yield from (f"never_in: {thing.name} lies there" for thing in inside if thing.name in needed)


def _either(level, items):
    if play_all(without(level, *items))[1]:
        yield f"either: none of {items} is needed"
    before, first_steps = _entered(without(level, *items)), {}
    for name in items:
        alone = without(level, *({*items} - {name}))
        if not play_all(alone)[1]:
            yield f"either: {name} is not enough"
        after, held = _entered(alone), dict.fromkeys([e.name for e in _pickups(alone)], 99)
        first_steps[name] = {
            (step.source, step.target)
            for step in steps(level)
            if step.source in before and step.target in after - before
            if "not " in step.needs[0] or parse(step.needs[0]).met(held | Counter(level.has))
        }
    # Where terrain is the lock, the doors beyond it are open to all.
    by_doors = names_in(*(kind.needs or "" for kind in level.terrain)).isdisjoint(items)
    for a, b in permutations(items, 2) if by_doors and not level.movement.with_items else ():
        if not first_steps[a] - first_steps[b]:
            yield f"either: {a} opens no way that {b} does not"


def _open_order(level, names):
    reached = {name: play_all(without(level, name))[0] for name in names}

    def is_free(a, b):
        return any((thing.x, thing.y) in reached[b] for thing in _pickups(level, a))

    if len(names) > 1 and not any(
        is_free(a, b) and is_free(b, a) for a, b in combinations(names, 2)
    ):
        yield "order: there is only one"


def _area(level, area, progression):
    name = area["name"]
    rooms = {room.id for room in level.rooms if room.area == name}
    if entry := area.get("entry"):
        terrain = names_in(*(kind.needs or "" for kind in level.terrain))
        by_doors = names_in(entry).isdisjoint({*terrain, *level.movement.with_items})
        ways = [s for s in steps(level) if s.target in rooms and s.source not in rooms]
        if by_doors and any(_lets_through(level, way.needs[0], entry) for way in ways):
            yield f"area.entry: a door into {name} does not need it"
        if _played_past(level, rooms, entry):
            yield f"area.entry: {name} can be entered without it"
    for item in {*area.get("holds", ())} - {*level.has}:
        places = [thing.room in rooms for thing in _pickups(level, item)]
        if not any(places) or (item in _singles(progression) and not all(places)):
            yield f"area.holds: {item} lies outside {name}"


def _touches(level, rooms, progression):
    rest = shut(level, rooms)
    everywhere, can_win, _ = play_all(rest)
    if not can_win:
        yield "touches: the room is on a needed way"
    others = [step for step in steps(level) if not rooms & {step.source, step.target}]
    if joined(level.start.room, others) | rooms != {r.id for r in level.rooms if not r.sealed}:
        yield "touches: some room lies only beyond it"
    doors = [door for door in level.passages if rooms.isdisjoint(door.rooms)]
    named = sorted(names_in(*(text for door in doors for text in (door.forward, door.back))))
    changes = [
        lambda each, n=n: without(each, *n) for n in (*zip(named), *progression.get("either", ()))
    ]
    changes += [
        lambda each, d=d: shut(each, **{"doors" if d in level.doors else "portals": [d.id]})
        for d in doors
        if d.spends
    ]
    spots = {(entity.x, entity.y) for entity in level.entities} & everywhere
    # A key that lies in the room may pay for a lock elsewhere. That is no way round the lock.
    outside = (e for e in level.entities if e.kind != "item" or e.room not in rooms)
    level = structs.replace(level, entities=tuple(outside))
    for change in changes:
        if spots & (play_all(change(level))[0] - play_all(change(rest))[0]):
            yield "touches: the room gets round a lock"
