"""The body of each endpoint. These run in a worker process; docs/studio.md describes them."""

import os
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from latchwork.art.image_files import png_bytes
from latchwork.art.rendering import draw
from latchwork.chance import Seed
from latchwork.errors import BadInput, OutOfBudget
from latchwork.formats.files import refusal
from latchwork.formats.level_art import level_art
from latchwork.formats.level_json import level_json
from latchwork.formats.pictures import render_image
from latchwork.formats.pictures.looks import Looks
from latchwork.formats.plan_file import plan_json
from latchwork.formats.replay_frames import Animation
from latchwork.formats.room_pictures import RoomPainter, cut_out
from latchwork.kit.template import UNLIMITED, Template
from latchwork.layouts.arrangement import Placed
from latchwork.movement.drawn_locks import drawn_locks
from latchwork.movement.map_input import Pose
from latchwork.movement.terrain import OUTSIDE
from latchwork.phrases import listing, suggestion
from latchwork.recipe.pipeline import make_level
from latchwork.recipe.plans import plan_behind
from latchwork.studio import controls, downloads, drawing, overlays, saving, workspace
from latchwork.studio.diagram import diagram
from latchwork.studio.drawing import JsonObject
from latchwork.studio.play import Game, PlayState
from latchwork.studio.workspace import LevelSpec

# In pixels.
MAX_ART_SIDE, THUMBNAIL_SIDE, REPLAY_TILE, ROOM_TILE = 4096, 480, 24, 32


class FileAnswer(NamedTuple):
    """An answer that is sent as it is. One with a `name` is a download."""

    content: bytes
    media_type: str
    name: str | None = None


def about(spec: LevelSpec) -> JsonObject:
    """A wrong setting or stage does not fail here, so the page can offer to correct it."""
    source = spec.source
    known = {"name": source.path.stem, "file": str(source.path), "is_recipe": source.is_recipe}
    if not source.is_recipe:
        return known | {"stages": 1, "controls": []}
    return known | {"stages": len(workspace.recipe(source).stages)} | controls.described(spec)


def edited_recipe(spec: LevelSpec, version: str) -> FileAnswer:
    return FileAnswer(saving.edited(spec, version), "text/plain")


def level(spec: LevelSpec) -> FileAnswer:
    found = workspace.loaded_level(spec).level
    if not found.rooms:
        raise refusal(spec.source.path, "a hand-made map has no rooms, so it has no level JSON")
    return FileAnswer(level_json(found, spec.source.path.parent), "application/json")


def plan(spec: LevelSpec) -> FileAnswer:
    return FileAnswer(plan_json(workspace.plan(spec)).encode(), "application/json")


def check(spec: LevelSpec) -> JsonObject:
    return workspace.loaded_level(spec).report.as_json()


def formats(spec: LevelSpec) -> JsonObject:
    refused = downloads.refusals(spec)
    offered = [format for format in downloads.formats_of(spec.source) if format not in refused]
    return {"offered": offered, "refused": refused}


def download(spec: LevelSpec, format: str) -> FileAnswer:
    if format not in (known := downloads.formats_of(spec.source)):
        raise BadInput(f"there is no format {format!r}; they are {listing(known, 20)}")
    path, files = downloads.main_path(spec, format), downloads.files(spec, format)
    if len(files) == 1:
        return FileAnswer(files[path], "application/octet-stream", path.name)
    root = os.path.commonpath(list(files))
    with ZipFile(bundle := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for each, content in files.items():
            archive.writestr(each.relative_to(root).as_posix(), content)
    return FileAnswer(bundle.getvalue(), "application/zip", f"{path.name}.zip")


def sheet(spec: LevelSpec) -> JsonObject:
    """All that the page needs to draw a level and to say what is under the pointer."""
    loaded = workspace.loaded_level(spec)
    level, looks = loaded.level, Looks.of(loaded.level)
    locks = drawn_locks(level.tiles, level.terrain)
    kept: tuple[str, ...] = ("layout", "width", "height", "rooms", "doors", "entities", "warnings")
    kept += ("movement", "has", "generator", "floors", "portals", "chunks")
    found = {key: getattr(level, key) for key in kept} | {
        "seed": str(level.seed),  # JavaScript would round a large number.
        "has_art": level.art is not None,
        "ground": list(drawing.ground(level, looks)),
        "signs": drawing.signs(level, looks),
        "legend": drawing.legend_of(level, looks),
        "locks": {lock.key_cost.door: lock.middle for lock in locks if lock.key_cost},
        "owners": drawing.runs(looks.owners),
        "main_path": overlays.main_path(level),
        "walks": overlays.walks(level),
        "gates": list(overlays.gates(level)),
        "terrain": list(drawing.terrain_with_data(level)),
    }
    if spec.source.is_recipe:
        return found | {"verdict": {"sound": True}, "faults": workspace.with_settings(spec).faults}
    keys = ("sound", "finishable", "softlock_free", "cause")
    verdict = {key: getattr(loaded.report, key) for key in keys}
    return found | {"verdict": verdict, "faults": loaded.report.faults}


def art(spec: LevelSpec) -> FileAnswer:
    level = workspace.loaded_level(spec).level
    painted = level_art(level)
    tile = min(painted.tile_width, MAX_ART_SIDE // max(level.tiles.shape))
    image = draw(painted, max(tile, 1))
    if not level.art:  # The built-in tileset's dark backdrop would not suit a light page.
        image = cut_out(image, level.tiles != OUTSIDE)
    return FileAnswer(png_bytes(image), "image/png")


def plan_diagram(spec: LevelSpec) -> JsonObject:
    stage, loaded = workspace.stage(spec), workspace.loaded_level(spec)
    assert loaded.arrangement  # Only a recipe has a stage.
    named = stage.settings.plan is not None
    return diagram(plan_behind(stage, loaded.arrangement), loaded.level, named=named)


def opening(spec: LevelSpec) -> JsonObject:
    loaded = workspace.loaded_level(spec)
    return {"rounds": drawing.runs(overlays.opening_order(loaded.level, loaded.subject))}


def plays(spec: LevelSpec) -> JsonObject:
    """Each play as its steps. Only a step that brings news has the whole state."""
    loaded = workspace.loaded_level(spec)
    return {
        name: steps and list(_play_steps(loaded.game, loaded.subject.poses(steps)))
        for name, steps in loaded.report.steps.items()
    }


def _play_steps(game: Game, play: list[Pose | str]) -> Iterator[JsonObject]:
    for choice in game.follow(play):
        after = choice.after
        step: JsonObject = {"at": after.at, "height": after.height}
        if after.width > 1:
            step["width"] = after.width
        if choice.is_trip:
            step["is_trip"] = True
        if choice.news:
            step |= {"news": choice.news, "state": after} | msgspec.structs.asdict(
                game.powers(after)
            )
        yield step


def play(spec: LevelSpec, body: bytes) -> object:
    try:
        state = msgspec.json.decode(body or b"null", type=PlayState | None)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"the body is a state of play, or null for the start: {error}") from None
    game = workspace.loaded_level(spec).game
    return game.turn(state or game.start)


def gallery(spec: LevelSpec, seeds: list[Seed]) -> list[JsonObject]:
    stage = workspace.stage(spec)
    cards: list[JsonObject] = []
    for seed in seeds:
        try:
            level = workspace.LoadedLevel(make_level(stage, seed)).level
        except OutOfBudget as error:
            cards.append({"seed": str(seed), "error": str(error)})
            continue
        image = render_image(level, THUMBNAIL_SIDE / max(level.tiles.shape))
        size = {"rooms": len(level.rooms), "width": level.width, "height": level.height}
        drawn = {"plan": level.generator.plan, "floors": len(level.floors)}
        picture = drawing.data_url(cut_out(image, level.tiles != OUTSIDE))
        cards.append({"seed": str(seed), "picture": picture} | size | drawn)
    return cards


def replay(spec: LevelSpec, attempt: int | None) -> JsonObject:
    recorded = workspace.replay(spec)
    attempts = {each.number: each for each in recorded.attempts}
    if attempt is not None and attempt not in attempts:
        raise BadInput(f"attempt {attempt} was not recorded; these were: {listing(attempts, 20)}")
    chosen = attempts[attempt] if attempt else recorded.attempts[-1]
    animation = Animation(recorded, chosen)
    made = recorded.attempts[-1] if recorded.level else None
    return {
        "shots": animation.steps,
        "pieces": animation.rooms,
        "gaps": animation.doors,
        "built": animation.built,
        "bounds": animation.bounds,
        "attempt": chosen.number,
        "attempts": [
            {"number": each.number, "causes": each.causes, "succeeded": each is made}
            for each in recorded.attempts
        ],
        "pictures": [drawing.data_url(picture) for picture in animation.pictures(REPLAY_TILE)],
        "signs": [drawing.sign(sign) | {"since": since} for since, sign in animation.signs],
    }


def kit(spec: LevelSpec) -> JsonObject:
    templates = workspace.stage(spec).kit.templates
    return {"rooms": [*map(_room, templates)], "faults": workspace.with_settings(spec).faults}


def room_picture(spec: LevelSpec, name: str) -> FileAnswer:
    rooms = {t.name: Placed(t.drawn, 0, 0, t.role) for t in workspace.stage(spec).kit.templates}
    if name not in rooms:
        raise BadInput(f"there is no room {name!r}{suggestion(name, rooms)}")
    image = RoomPainter(rooms.values()).portrait(rooms[name], ROOM_TILE)
    return FileAnswer(png_bytes(image), "image/png")


def _room(template: Template) -> JsonObject:
    source = template.drawing.source
    return {key: getattr(template, key) for key in ("name", "role", "tags", "weight")} | {
        "file": source.file,
        "line": source.line,
        "width": template.drawing.width,
        "height": template.drawing.height,
        "variants": len(template.variants),
        "doors": Counter(str(door) for door in template.doors if not door.slide),
        "rules": list(_rules(template)),
    }


def _rules(template: Template) -> Iterator[str]:
    if template.anywhere:
        yield "doors anywhere"
    if template.required:
        yield "doors required"
    if template.weight != 1:
        yield f"weight {template.weight:g}" if template.weight else "off"
    if template.min:
        yield f"at least {template.min}"
    if template.max != UNLIMITED:
        yield f"at most {template.max}"
    if template.apart > 1:
        yield f"{template.apart} doors apart"
    if template.max_depth != UNLIMITED:
        yield f"depth {template.min_depth} to {template.max_depth}"


def folders(spec: LevelSpec) -> list[str]:
    return sorted(map(str, workspace.folders(spec.source)))
