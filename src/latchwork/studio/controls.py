"""The settings that the page offers for a stage, each with its shape and its value."""

from collections.abc import Iterator

from latchwork.errors import BadInput
from latchwork.movement.terrain import Movement
from latchwork.recipe.settings import Settings
from latchwork.studio import saving, workspace
from latchwork.studio.changes import AREA, by_key
from latchwork.studio.drawing import JsonObject
from latchwork.studio.shapes import shape_of_key
from latchwork.studio.workspace import LevelSpec

_PLANNING = ("graph.rooms", "graph.loops", "graph.special", "graph.portals")
_TOP_VIEW = ("movement.view", "movement.width", "movement.diagonal")


def described(spec: LevelSpec) -> JsonObject:
    """The controls, and what the page must know to save them."""
    recipe, file = workspace.recipe(spec.source), workspace.recipe_file(spec.source)
    number = min(spec.stage, len(recipe.stages))
    settings, written = recipe.stage(number).settings, by_key(file.written.of_stage(number))
    values, read, unread = written, list[str](), dict[str, str]()
    for setting in spec.settings:
        try:
            values = by_key(file.written.changed(number, workspace.overrides([*read, setting])))
            read.append(setting)
        except BadInput:  # The page shows it as it was typed.
            key, _, unread[key] = setting.partition("=")
    is_side_view = str(values.get(("movement", "view"))).lower() == "side"
    refused = set(_refused(settings, is_side_view))
    controls = [
        {"key": key, "shape": shape_of_key(path), "written": written.get(path)}
        | {"value": values.get(path), "unread": unread.get(key)}
        for path in _paths(settings)
        if (key := ".".join(path)) not in refused or path in values
    ]
    return {"controls": controls, "version": file.version, "no_save": saving.hindrance(file.path)}


def _paths(settings: Settings) -> Iterator[tuple[str, ...]]:
    """An arena has no doors, so it has neither areas nor locks."""
    with_doors = () if settings.arena else ("progression", AREA)
    for table in (*settings.layout_tables(), *with_doors, "populate", "movement"):
        keys = shape_of_key([table]).get("keys")
        # The keys that all layouts share are declared first, but matter less than a layout's own.
        ordered = sorted(keys or (), key=lambda key: (key in ("floors", "portals"), key != "view"))
        yield from ((table, key) for key in ordered) if keys else [(table,)]


def _refused(settings: Settings, is_side_view: bool) -> Iterator[str]:
    """The keys that this stage would refuse, whatever their value."""
    yield "movement.wrap"
    if settings.plan:
        yield from _PLANNING
    if settings.graph:
        yield "progression.by_terrain"
    if is_side_view:
        yield from ("movement.diagonal", "arena.max_route")
        yield from (f"{layout}.floors" for layout in settings.layout_tables())
    else:
        keys = (f"movement.{key}" for key in Movement.__struct_encode_fields__)
        yield from (key for key in keys if key not in _TOP_VIEW)
