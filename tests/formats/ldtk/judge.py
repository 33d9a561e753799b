"""What LDtk's schema does not check, by brute force on the JSON and with none of our own code."""

import re
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
from PIL import Image

OPPOSITE = dict(zip("nsewo", "snweo", strict=True))


def faults(project, folder):
    """Everything that would trouble the editor or an importer."""
    defs, levels = project["defs"], project["levels"]
    return [
        *_identity_faults(project),
        *(fault for level in levels for fault in _level_faults(level, defs, folder)),
        *_reference_faults(project),
        *_neighbour_faults(levels),
    ]


def entities(level):
    return [entity for layer in level["layerInstances"] for entity in layer["entityInstances"]]


def fields(owner):
    return {field["__identifier"]: field["__value"] for field in owner["fieldInstances"]}


def layer_named(level, name):
    return next(layer for layer in level["layerInstances"] if layer["__identifier"] == name)


def int_grid(layer):
    return np.reshape(layer["intGridCsv"], (layer["__cHei"], layer["__cWid"]))


def fits(rule, values, x, y, flips):
    reach = rule["size"] // 2
    for index, demand in enumerate(rule["pattern"]):
        if demand:
            dy, dx = (step - reach for step in divmod(index, rule["size"]))
            at_x, at_y = x + (-dx if flips & 1 else dx), y + (-dy if flips & 2 else dy)
            inside = 0 <= at_x < values.shape[1] and 0 <= at_y < values.shape[0]
            value = values[at_y, at_x] if inside else rule.get("outOfBoundsValue")
            holds = value != 0 if abs(demand) == 1_000_001 else value == abs(demand)
            if value is None or holds != (demand > 0):
                return False
    return True


def stale_tiles(level, defs):
    """Baked tiles whose rule does not fit, and cells where a certain rule fits but laid nothing."""
    layers = {layer["layerDefUid"]: layer for layer in level["layerInstances"]}
    for own in defs["layers"]:
        rules = [r for group in own["autoRuleGroups"] if group["active"] for r in group["rules"]]
        if not rules:
            continue
        values = int_grid(layers[own["autoSourceLayerDefUid"] or own["uid"]])
        by_uid, laid = {rule["uid"]: rule for rule in rules}, set()
        for tile in layers[own["uid"]]["autoLayerTiles"]:
            y, x = divmod(tile["d"][1], values.shape[1])
            laid.add((tile["d"][0], x, y))
            if not fits(by_uid[tile["d"][0]], values, x, y, tile["f"]):
                yield f"{own['identifier']}: rule {tile['d'][0]} does not fit at {x}, {y}"
        for y, x in np.ndindex(values.shape):
            for rule in rules:
                if (rule["uid"], x, y) in laid:
                    break
                certain = rule["chance"] == rule["xModulo"] == rule["yModulo"] == 1
                ways = product(range(1 + rule["flipX"]), range(0, 1 + 2 * rule["flipY"], 2))
                fitting = (fits(rule, values, x, y, a | b) for a, b in ways)
                if certain and not rule["perlinActive"] and any(fitting):
                    yield f"{own['identifier']}: rule {rule['uid']} is missing at {x}, {y}"
                    break


def picture(level, defs, folder):
    """A level's tiles, as an importer draws them."""
    canvas = Image.new("RGBA", (level["pxWid"], level["pxHei"]), level.get("__bgColor", "#696a79"))
    sheets = {own["uid"]: own for own in defs["tilesets"]}
    opened = cache(lambda path: Image.open(folder / path).convert("RGBA"))

    @cache
    def sprite(uid, x, y, flips, alpha):
        side = sheets[uid]["tileGridSize"]
        pixels = np.array(opened(sheets[uid]["relPath"]).crop((x, y, x + side, y + side)))
        pixels[..., 3] = pixels[..., 3] * alpha
        return Image.fromarray(pixels[:: -1 if flips & 2 else 1, :: -1 if flips & 1 else 1])

    for layer in reversed(level["layerInstances"]):
        left, top = layer.get("__pxTotalOffsetX", 0), layer.get("__pxTotalOffsetY", 0)
        for tile in layer.get("autoLayerTiles", []) + layer.get("gridTiles", []):
            alpha = tile["a"] * layer.get("__opacity", 1)
            drawn = sprite(layer["__tilesetDefUid"], *tile["src"], tile["f"], alpha)
            canvas.alpha_composite(drawn, (left + tile["px"][0], top + tile["px"][1]))
    return canvas


def _values(part, key):
    if isinstance(part, dict):
        yield from [part[key]] if key in part else []
        part = [value for name, value in part.items() if name != "intGridValuesGroups"]
    for item in part if isinstance(part, list) else ():
        yield from _values(item, key)


def _identity_faults(project):
    defs, levels = project["defs"], project["levels"]
    parts = [p for level in levels for p in (level, *level["layerInstances"], *entities(level))]
    iids = [project["iid"], project["dummyWorldIid"], *(part["iid"] for part in parts)]
    uids = [*_values(defs, "uid"), *(level["uid"] for level in levels)]
    names = [(kind, own["identifier"]) for kind in defs for own in defs[kind]]
    names += [("levels", level["identifier"]) for level in levels]
    yield from (f"{it} is used twice" for it, n in Counter(iids + uids + names).items() if n > 1)
    shape = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    yield from (f"{iid} is no UUID" for iid in iids if not re.fullmatch(shape, iid))
    yield from (f"bad name {n}" for _, n in names if not re.fullmatch(r"[A-Za-z_]\w*", n, re.ASCII))
    if max(uids) >= project["nextUid"]:
        yield "nextUid is taken"
    for key in "tilesetDefUid", "tilesetUid", "autoSourceLayerDefUid":
        yield from (f"no {key} {uid}" for uid in _values(defs, key) if uid not in [*uids, None])


def _level_faults(level, defs, folder):
    if [layer["layerDefUid"] for layer in level["layerInstances"]] != [
        own["uid"] for own in defs["layers"]
    ]:
        yield f"{level['identifier']} lacks the project's layers"
    yield from _field_faults(level, defs["levelFields"])
    for layer, own in zip(level["layerInstances"], defs["layers"], strict=False):
        where = f"{level['identifier']}.{own['identifier']}"
        yield from (f"{where}: {fault}" for fault in _layer_faults(layer, own, level, defs, folder))


def _layer_faults(layer, own, level, defs, folder):
    size, columns, rows = own["gridSize"], layer["__cWid"], layer["__cHei"]
    if (layer["__identifier"], layer["levelId"]) != (own["identifier"], level["uid"]):
        yield "wrong name or level"
    if (columns, rows) != (-(-level["pxWid"] // size), -(-level["pxHei"] // size)):
        yield "wrong size"
    if len(layer["intGridCsv"]) != columns * rows * (own["type"] == "IntGrid"):
        yield "short grid"
    if set(layer["intGridCsv"]) - {0, *(value["value"] for value in own["intGridValues"])}:
        yield "undefined value"
    rules = set(_values(own["autoRuleGroups"], "uid"))
    if any(tile["d"][0] not in rules for tile in layer["autoLayerTiles"]):
        yield "unknown rule"
    for tile in layer["gridTiles"]:
        if tile["px"] != [tile["d"][0] % columns * size, tile["d"][0] // columns * size]:
            yield "the editor would put a tile elsewhere"
    if tiles := layer["autoLayerTiles"] + layer["gridTiles"]:
        (sheet,) = (s for s in defs["tilesets"] if s["uid"] == layer["__tilesetDefUid"])
        if (
            layer["__tilesetRelPath"] != sheet["relPath"]
            or not (folder / sheet["relPath"]).exists()
        ):
            yield "lost tileset"
        step, pad, across = (
            sheet["tileGridSize"] + sheet["spacing"],
            sheet["padding"],
            sheet["__cWid"],
        )
        if any(
            t["src"] != [pad + t["t"] % across * step, pad + t["t"] // across * step] for t in tiles
        ):
            yield "a tile's id and source differ"
    for entity in layer["entityInstances"]:
        (kind,) = (kind for kind in defs["entities"] if kind["uid"] == entity["defUid"])
        (x, y), world = entity["px"], (entity["__worldX"], entity["__worldY"])
        if kind["identifier"] != entity["__identifier"]:
            yield "misnamed entity"
        if world != (level["worldX"] + x, level["worldY"] + y):
            yield "an entity's world position is wrong"
        if not (0 <= x <= level["pxWid"] and 0 <= y <= level["pxHei"]):
            yield "an entity is outside"
        yield from _field_faults(entity, kind["fieldDefs"])


def _field_faults(owner, definitions):
    known = {(own["uid"], own["identifier"], own["__type"]) for own in definitions}
    for field in owner["fieldInstances"]:
        if (field["defUid"], field["__identifier"], field["__type"]) not in known:
            yield f"the field {field['__identifier']} is not defined"
        for item, kept in zip(_items(field), field["realEditorValues"], strict=False):
            if isinstance(item, dict):
                item = item.get("entityIid") or f"{item['cx']},{item['cy']}"
            if kept and kept["params"] != [item]:
                yield f"the editor would read another {field['__identifier']}"


def _items(field):
    return field["__value"] if isinstance(field["__value"], list) else [field["__value"]]


def _reference_faults(project):
    homes = {
        entity["iid"]: (layer["iid"], level["iid"], project["dummyWorldIid"])
        for level in project["levels"]
        for layer in level["layerInstances"]
        for entity in layer["entityInstances"]
    }
    for owner in (owner for level in project["levels"] for owner in (level, *entities(level))):
        for field in owner["fieldInstances"]:
            for to in filter(None, _items(field)) if "EntityRef" in field["__type"] else ():
                if homes.get(to["entityIid"]) != (to["layerIid"], to["levelIid"], to["worldIid"]):
                    yield f"{field['__identifier']} leads nowhere"


def _neighbour_faults(levels):
    sides = {(a["iid"], b["levelIid"]): b["dir"] for a in levels for b in a["__neighbours"]}
    for a, b in product(levels, repeat=2):
        gaps = [
            max(a[at] - b[at] - b[side], b[at] - a[at] - a[side])
            for at, side in (("worldX", "pxWid"), ("worldY", "pxHei"))
        ]
        side, back = sides.get((a["iid"], b["iid"]), ""), sides.get((b["iid"], a["iid"]), "")
        if bool(side) != (a is not b and max(gaps) <= 0) or back != "".join(
            map(OPPOSITE.get, side)
        ):
            yield f"{a['identifier']} and {b['identifier']} are wrong about being neighbours"
