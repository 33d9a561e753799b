"""Chunks for mixed recipes, and whether a level has them as they were drawn."""

from random import Random
from textwrap import dedent
from types import SimpleNamespace

from tests import brute
from tests.mixed.data_audit import turned

CHARACTERS = "123456789"
TERRAIN = {"#": "wall", **dict.fromkeys(".@G$m", "floor"), **dict.fromkeys("^>v<", "ledge")}


def add_chunks(seed, table):
    """Cuts a patch out of some rooms. What was there becomes one chunk among others."""
    random, chunks = Random(f"chunks/{seed}"), {}
    if random.random() > 0.3:
        return
    table["legend"]["0"], chunks["inner"] = {"chunk": "inner"}, [{"map": c} for c in ".m$"]
    for char, room in zip(CHARACTERS, table["room"].values(), strict=False):
        rows = [list(row) for row in room["map"].split("\n")]
        if min(len(rows), *map(len, rows)) < 5 or " " in room["map"] or random.random() < 0.2:
            continue
        width, height = random.randint(1, len(rows[0]) - 2), random.randint(1, len(rows) - 2)
        x, y = (
            random.randint(1, len(rows[0]) - 1 - width),
            random.randint(1, len(rows) - 1 - height),
        )
        cut = [row[x : x + width] for row in rows[y : y + height]]
        if any(
            {"door", "portal"} & {*table["legend"].get(c, ["door"] * (c == "+"))}
            for r in cut
            for c in r
        ):
            continue
        for row in rows[y : y + height]:
            row[x : x + width] = char * width
        room["map"], table["legend"][char] = _text(rows), {"chunk": f"cut_{char}"}
        extras = "#o$m0?" if "arena" not in table else "$"
        others = (_changed(random, cut, extras + "~%>x!G@" * (len(extras) > 1)) for _ in range(3))
        chunks[f"cut_{char}"] = [
            {"map": _text(each), "mirror": random.random() < 0.4, "weight": random.choice([1, 4])}
            for each in (cut, *others)
        ]
    table["chunk"] = chunks


def _changed(random, rows, chars):
    rows = [list(row) for row in rows]
    for char in random.sample(chars, min(len(chars), 2)):
        random.choice(rows)[random.randrange(len(rows[0]))] = char
    return rows


def _text(rows):
    return "\n".join(map("".join, rows))


def _rows(keys):
    return dedent(keys["map"]).strip("\n").rstrip().split("\n")


def chunk_characters(level, table, chunk):
    """The character on each of a chunk's tiles, and how it is mirrored and turned in all."""
    room = level.rooms[chunk.room]
    placed = SimpleNamespace(
        x=chunk.x, y=chunk.y, mirror=chunk.mirror != room.mirror, turn=room.turn
    )
    return brute.stamp(_rows(table["chunk"][chunk.name][chunk.number]), placed), placed


def broken_chunks(level, table):
    legend, entities = table["legend"], {(e.x, e.y): e for e in level.entities}
    waiting = {}
    for room in level.rooms if "chunk" in table else ():
        if room.template in table["room"]:
            chars = brute.stamp(_rows(table["room"][room.template]), room).items()
            waiting |= {at: legend[c]["chunk"] for at, c in chars if "chunk" in legend.get(c, ())}
    for chunk in level.chunks:
        chars, placed = chunk_characters(level, table, chunk)
        if not table["chunk"][chunk.name][chunk.number].get("weight", 1):
            yield f"{chunk} is turned off"
        for (x, y), char in chars.items():
            entry, kind = legend.get(char, {}), level.terrain[level.tiles[y, x]]
            if waiting.pop((x, y), None) != chunk.name or not chunk.holds(x, y):
                yield f"{chunk} does not lie on its patch"
            if "chunk" in entry:
                waiting[x, y] = entry["chunk"]
            elif "choose" not in entry:
                way = dict(zip("^>v<", brute.STEP, strict=True)).get(char)
                if (kind.name, kind.way) != (entry.get("terrain", TERRAIN.get(char, "floor")), way):
                    yield f"{chunk} is not as drawn at {x, y}"
                entity = entities.get((x, y))
                if (name := entry.get("item")) and name != (entity and entity.name):
                    yield f"{chunk} lacks its item at {x, y}"
                wanted = entry.get("data"), turned(entry.get("facing"), placed)
                if entity and "terrain" not in entry and (entity.data, entity.facing) != wanted:
                    yield f"the data or facing of {entity}"
    if waiting:
        yield f"no chunk fills {min(waiting)}"
