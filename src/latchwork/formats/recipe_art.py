"""The art that a recipe names: the files behind it, and checks of its keys.

`level_art` is imported only for a recipe with `[art]`, since games pay for our import time.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from latchwork.art.references import LevelArt, WangArt, linked_path
from latchwork.errors import BadInput, Fault
from latchwork.kit.chunks import chunk_key
from latchwork.recipe import Recipe
from latchwork.recipe.origin import Included
from latchwork.recipe.stage import Stage


def art_files(
    includes: Mapping[str, list[Included]], tables: Iterable[object], folder: Path
) -> Iterator[Path]:
    """The files behind a recipe's drawn rooms, and behind the `[art]` of any of its `tables`."""
    for parts in includes.values():
        yield from (path for part in parts for each in part.drawings for path in each.sources)
    for table in tables:
        match table:
            case {"art": {"tileset": str(tileset)}}:
                from latchwork.formats.level_art import source_files

                yield from source_files(LevelArt(text=WangArt(str(linked_path(folder, tileset)))))


def check_art(recipe: Recipe) -> None:
    """Find the faults of `[art]` when the recipe is loaded, and not when a level is saved."""
    for stage in recipe.stages:
        if stage.art and stage.art.text:
            from latchwork.formats.level_art import wang_brush

            try:
                brush = wang_brush(stage.art.text, stage.kit.legend.terrain)
            except BadInput as error:
                raise error.in_file(recipe.origin.file) from None
            size = brush.tileset.tile_width, brush.tileset.tile_height
            for name, room in recipe.origin.drawings(stage.settings.include).items():
                if name in stage.art.rooms and size != (room.tile_width, room.tile_height):
                    message = f"its tiles differ in size from those of the room {name!r}"
                    raise BadInput(Fault(message, file=recipe.origin.file, key="art.tileset"))


def refuse_unused_keys(recipe: Recipe) -> None:
    """Stages share their keys, so one is refused only if no stage has a use for it."""
    marking = [stage for stage in recipe.stages if stage.settings.mapping.gaps]
    painted = [stage for stage in recipe.stages if stage.settings.art]
    if marking and all(stage.settings.arena for stage in marking):
        message = "an arena's blocks have no outline, and so no gaps"
        raise BadInput(Fault(message, file=recipe.origin.file, key="mapping.gaps"))
    if painted and not any(map(_has_text_tiles, painted)):
        message = "it paints text rooms, and all of these rooms have their own art"
        raise BadInput(Fault(message, file=recipe.origin.file, key="art"))


def _has_text_tiles(stage: Stage) -> bool:
    """The wall around an arena, and carved corridors, are painted as text rooms are."""
    if stage.settings.graph and stage.settings.graph.carves:
        return True
    drawn = stage.art.rooms if stage.art else {}
    chunks = (chunk_key(name, n) for name, own in stage.kit.chunks.drawings.items() for n in own)
    return bool(stage.settings.arena or {*stage.settings.room, *chunks} - drawn.keys())
