"""A small LDtk project with rules, hand-laid tiles and entities, made from drawn maps."""

import json
from textwrap import dedent

import numpy as np
from PIL import Image

from latchwork.formats.ldtk.project import completed
from tests.formats.ldtk.judge import fits

SIZE = 8
VALUES = {"#": 1, "~": 2}
WALLS, DECOR, THINGS, SHEET = 1, 2, 3, 4
LEVER, CHEST, PLAYER = 10, 11, 12

HALL = """
    ####.####
    #,......#
    #.L...~~#
    ........#
    #....C...
    #.......#
    ##.######
"""
CROSS = """
    ###.###
    #.....#
    #.C..,#
    .......
    #.....#
    ###.###
"""
ROOMS = {"Hall": HALL, "Cross": CROSS}


def rule(uid, tile, pattern, **settings):
    marks = {"?": 0, "#": 1, "-": -1, "~": 2}
    cells = [marks[mark] for mark in pattern.replace(" ", "")]
    size = int(len(cells) ** 0.5)
    own = {"uid": uid, "size": size, "pattern": cells, "tileRectsIds": [[tile]]}
    return own | {"breakOnMatch": True} | settings


RULES = [
    rule(21, 1, "??? -#? ???", flipX=True),
    rule(22, 2, "?-? ?#? ???"),
    rule(23, 3, "#"),
    rule(24, 4, "?#? ?-? ???", breakOnMatch=False, alpha=0.5),
    rule(25, 5, "~"),
    rule(26, 6, "-"),
]


def field_def(uid, name, type, editor_type=None):
    own = {"uid": uid, "identifier": name, "__type": type, "isArray": type.startswith("Array")}
    return own | {"type": editor_type or f"F_{type.removeprefix('Array<').removesuffix('>')}"}


def field(definition, value, *kept):
    return {
        "__identifier": definition["identifier"],
        "__type": definition["__type"],
        "__value": value,
        "defUid": definition["uid"],
        "realEditorValues": [{"id": "V_String", "params": [text]} for text in kept],
    }


OPENS = field_def(30, "opens", "Array<EntityRef>")
PATROL = field_def(31, "patrol", "Point")
SCRIPT = field_def(32, "script", "FilePath", "F_Path")
HOLDS = field_def(33, "holds", "LocalEnum.Loot", "F_Enum(40)")
MOOD = field_def(34, "mood", "String")


def definitions(rules):
    def layer(uid, name, type, **own):
        return {
            "uid": uid,
            "identifier": name,
            "type": type,
            "__type": type,
            "gridSize": SIZE,
        } | own

    def entity(uid, name, *fields):
        own = {"width": SIZE, "height": SIZE, "color": "#FFAA00", "fieldDefs": list(fields)}
        return {"uid": uid, "identifier": name} | own

    values = [
        {"value": 1, "identifier": "walls", "color": "#000000"},
        {"value": 2, "identifier": "water", "color": "#0000FF"},
    ]
    groups = [{"uid": 20, "name": "All", "rules": rules}]
    sheet = {"uid": SHEET, "identifier": "Sheet", "relPath": "art/sheet.png", "tileGridSize": SIZE}
    return {
        "layers": [
            layer(THINGS, "Things", "Entities"),
            layer(DECOR, "Decor", "Tiles", tilesetDefUid=SHEET),
            layer(WALLS, "Walls", "IntGrid", tilesetDefUid=SHEET)
            | {"intGridValues": values, "autoRuleGroups": groups},
        ],
        "entities": [
            entity(LEVER, "Pulley", OPENS, PATROL, SCRIPT),
            entity(CHEST, "Crate", HOLDS),
            entity(PLAYER, "Player"),
        ],
        "tilesets": [sheet | {"pxWid": 4 * SIZE, "pxHei": 2 * SIZE, "__cWid": 4, "__cHei": 2}],
        "enums": [{"uid": 40, "identifier": "Loot", "values": [{"id": "Gem"}]}],
        "levelFields": [MOOD],
    }


def tile(number, x, y, cause, flips=0, alpha=1):
    src = [number % 4 * SIZE, number // 4 * SIZE]
    return {"px": [x * SIZE, y * SIZE], "src": src, "f": flips, "t": number, "d": cause, "a": alpha}


def baked(values, rules):
    """What the editor would lay, for rules that leave nothing to chance."""
    tiles, closed = [], set()
    for own in rules:
        laid = []
        for (y, x), _ in np.ndenumerate(values):
            flips = [f for f in range(1 + own["flipX"]) if fits(own, values, x, y, f)]
            if flips and (x, y) not in closed:
                cause = [own["uid"], y * values.shape[1] + x]
                laid.append(tile(own["tileRectsIds"][0][0], x, y, cause, flips[0], own["alpha"]))
                closed |= {(x, y)} if own["breakOnMatch"] else set()
        tiles = laid + tiles
    return tiles


def level(uid, name, drawn, defs):
    marks = np.array([list(row) for row in dedent(drawn).strip("\n").splitlines()])
    values = np.vectorize(lambda mark: VALUES.get(mark, 0))(marks)
    rows, columns = marks.shape

    def places(mark):
        return [(x, y) for y, x in np.argwhere(marks == mark).tolist()]

    def entity(uid, kind, x, y, *fields):
        own = {"px": [x * SIZE, y * SIZE], "width": SIZE, "height": SIZE, "fieldInstances": fields}
        return {"__identifier": kind, "defUid": uid, "iid": f"{name}/{x},{y}"} | own

    chests = [entity(CHEST, "Crate", *at, field(HOLDS, "Gem", "Gem")) for at in places("C")]
    iids = [chest["iid"] for chest in chests]
    fields = (
        field(OPENS, [{"entityIid": iid, "levelIid": name} for iid in iids], *iids),
        field(PATROL, {"cx": 1, "cy": 4}, "1,4"),
        field(SCRIPT, "art/pull.lua", "art/pull.lua"),
    )
    levers = [entity(LEVER, "Pulley", *at, *fields) for at in places("L")]
    contents = [
        {
            "entityInstances": levers
            + chests
            + [entity(PLAYER, "Player", *at) for at in places("@")]
        },
        {"gridTiles": [tile(7, x, y, [y * columns + x]) for x, y in places(",")]},
        {
            "intGridCsv": values.ravel().tolist(),
            "autoLayerTiles": baked(values, defs["layers"][2]["autoRuleGroups"][0]["rules"]),
        },
    ]
    layers = [
        {"__identifier": own["identifier"], "__type": own["type"], "layerDefUid": own["uid"]}
        | {"__cWid": columns, "__cHei": rows, "__gridSize": SIZE, "seed": 100 + uid}
        | {"__tilesetDefUid": own["tilesetDefUid"]}
        | {"__tilesetRelPath": own["tilesetDefUid"] and "art/sheet.png"}
        | content
        for own, content in zip(defs["layers"], contents, strict=True)
    ]
    return {
        "identifier": name,
        "iid": name,
        "uid": uid,
        "pxWid": columns * SIZE,
        "pxHei": rows * SIZE,
        "fieldInstances": [field(MOOD, "damp", "damp")],
        "layerInstances": layers,
    }


def project(rooms=ROOMS, rules=RULES):
    root = completed({"jsonVersion": "1.5.3", "defs": definitions(rules)})
    levels = [level(50 + n, *room, root["defs"]) for n, room in enumerate(rooms.items())]
    return json.loads(json.dumps(root | {"levels": levels}))


def saved(content, path, shade=0):
    """Write a project and its tileset, no tile of which looks the same when flipped."""
    (path.parent / "art").mkdir(parents=True, exist_ok=True)
    y, x = np.indices((2 * SIZE, 4 * SIZE))
    colours = np.dstack([x * 8, y * 16, (x * y * 7 + shade) % 256]).astype(np.uint8)
    Image.fromarray(colours).save(path.parent / "art" / "sheet.png")
    (path.parent / "art" / "pull.lua").touch()
    path.write_text(json.dumps(content), encoding="utf-8")
    return path
