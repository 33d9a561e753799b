"""A reader of compact packs that is written from docs/packs.md, with none of our own code."""

import gzip
import json


def level_in(content, seed):
    assert content[:8] == b"LWPACK1\n"
    offset = 12 + int.from_bytes(content[8:12], "little")
    head = json.loads(gzip.decompress(content[12:offset]))
    for block in head["blocks"]:
        if seed in block["seeds"]:
            lines = gzip.decompress(content[offset : offset + block["bytes"]]).split(b"\n")
            return rebuilt(json.loads(lines[block["seeds"].index(seed)]), head["shapes"])
        offset += block["bytes"]
    raise KeyError(seed)


def rebuilt(line, shapes):
    level = line["level"]
    tiles = level["tiles"] = [[0] * level["width"] for _ in range(level["height"])]
    for number, room in enumerate(level["rooms"]):
        room["id"] = number
        if "shape" in room:
            shape = shapes[room.pop("shape")]
            room |= shape["room"]
            if "outline" in shape:
                room["outline"] = [[x + room["x"], y + room["y"]] for x, y in shape["outline"]]
            for y, row in enumerate(shape["tiles"], room["y"]):
                for x, terrain in enumerate(row, room["x"]):
                    tiles[y][x] = terrain or tiles[y][x]
    at = 0
    for step, terrain in zip(line["changes"][::2], line["changes"][1::2], strict=True):
        at += step
        tiles[at // level["width"]][at % level["width"]] = terrain
    return level
