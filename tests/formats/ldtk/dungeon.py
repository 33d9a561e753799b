"""An LDtk project with doors, items, buttons and mobs, as a game would define them."""

from tests.formats.ldtk import projects
from tests.formats.ldtk.projects import SHEET, SIZE, field, field_def

LOOT = ["Key", "GoldKey", "Bow", "Hook", "Heart"]
LOCK = field_def(60, "lockedWith", "LocalEnum.Pickup", "F_Enum(41)")
NEEDS = field_def(61, "requires", "Array<LocalEnum.Pickup>", "F_Enum(41)")
TYPE = field_def(62, "type", "LocalEnum.Pickup", "F_Enum(41)") | {"editorDisplayMode": "EntityTile"}
TARGETS = field_def(63, "targets", "Array<EntityRef>")
LIFE = field_def(64, "life", "Int") | {"defaultOverride": {"id": "V_Int", "params": [3]}}
TO = field_def(65, "to", "EntityRef")
MIDDLE, FEET = {"pivotX": 0.5, "pivotY": 0.5}, {"pivotX": 0.5, "pivotY": 1}
ENTITIES = {
    "Door": {"fieldDefs": [LOCK, NEEDS], "resizableX": True, "resizableY": True},
    "Item": {"fieldDefs": [TYPE], "width": 10, "height": 10, "maxCount": 1, **MIDDLE},
    "Button": {"fieldDefs": [TARGETS]},
    "Rat": {"fieldDefs": [LIFE]},
    "Ogre": {"fieldDefs": [LIFE | {"uid": 66}], "width": 2 * SIZE, "height": 3 * SIZE, **FEET},
    "Goal": {},
    "Teleporter": {"fieldDefs": [TO]},
}
UIDS = {name: 70 + number for number, name in enumerate(ENTITIES)}
MAPPING = """
[mapping.properties]
"Door.lockedWith" = "spends"
"Door.requires" = "needs"
"Item.type" = "item"
"Button.targets" = "opens"
"""


def tile_of(value):
    row, column = divmod(LOOT.index(value), 4)
    return {"tilesetUid": SHEET, "x": column * SIZE, "y": row * SIZE, "w": SIZE, "h": SIZE}


def entity(name, x, y, width=1, height=1, **values):
    """Placed and sized in cells. `targets` are other entities."""
    fields = []
    for own in ENTITIES[name].get("fieldDefs", ()):
        value = values.get(own["identifier"], [] if own["isArray"] else None)
        if own is TARGETS:
            value = [{"entityIid": other["iid"]} for other in value]
        fields.append(field(own, value))
    size = {"px": [x * SIZE, y * SIZE], "width": width * SIZE, "height": height * SIZE}
    about = {"__identifier": name, "defUid": UIDS[name], "iid": f"{name} {x},{y}"}
    return about | size | {"fieldInstances": fields}


def saved(path, **rooms):
    """Each room is its map, followed by its entities."""
    content = projects.project(
        {name: own[0] for name, own in rooms.items()}, [projects.rule(23, 3, "#")]
    )
    defs = content["defs"]
    values = [{"id": name, "color": 0, "tileRect": tile_of(name)} for name in LOOT]
    defs["enums"].append(defs["enums"][0] | {"uid": 41, "identifier": "Pickup", "values": values})
    plain = defs["entities"][-1]
    defs["entities"] += (plain | {"uid": UIDS[n], "identifier": n} | e for n, e in ENTITIES.items())
    for sheet, (_, *entities) in zip(content["levels"], rooms.values(), strict=True):
        sheet["layerInstances"][0]["entityInstances"] += entities
        for own in (own for each in entities for own in each["fieldInstances"]):
            for target in own["__value"] if own["__identifier"] == "targets" else ():
                target["levelIid"] = sheet["iid"]
    return projects.saved(content, path)
