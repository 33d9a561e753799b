"""`load` and `save`. Each format has a reader or writer of its own, imported when it is used."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from latchwork.chance import Seed
from latchwork.formats.files import COMPACT_ENDING, refusal, refusing
from latchwork.formats.level_sources import sources_of
from latchwork.formats.side_files import write_with_side_files
from latchwork.level import Level
from latchwork.level.model import require_level
from latchwork.phrases import listing, suggestion
from latchwork.recipe import Recipe

EXAMPLES = Path(__file__).parent.parent / "examples"

Writer = Callable[[Level, Path], Mapping[Path, bytes]]
"""Gives the content of each file that a level takes, when its main file is at a path."""

# A format of one file is a function from a level to its bytes; one of several files, or
# one that names other files, is a `Writer`.
_ONE_FILE = {
    ".txt": "text_map:render_text",
    ".png": "pictures:render_png",
    ".svg": "pictures:render_svg",
}
_SEVERAL_FILES = {
    ".json": "level_json:write_json",
    ".tmx": "tiled.levels:write_tmx",
    ".tmj": "tiled.levels:write_tmj",
    ".ldtk": "ldtk.writer:write_ldtk",
    ".tscn": "godot.writer:write_godot",
}
ENDINGS = (*_ONE_FILE, *_SEVERAL_FILES)


def examples() -> dict[str, Path]:
    """The recipe of each bundled example, by name."""
    return {
        path.stem: path
        for path in sorted(EXAMPLES.glob("*/*.toml"))
        if path.stem == path.parent.name
    }


def find_recipe(name: str | PathLike[str]) -> Path:
    """The recipe that a path, a folder made by `latchwork new` or an example's name stands for."""
    path = Path(name)
    with refusing(path, "read"):
        recipes = sorted(path.glob("*.toml")) if path.is_dir() else []
        if len(recipes) == 1:
            return recipes[0]
        if path.exists() and not path.is_dir():
            return path
        beside = [str(file) for file in path.parent.glob("*.toml")]
    bundled = examples()
    if str(name).lower() in bundled:
        return bundled[str(name).lower()]
    if recipes:
        raise refusal(path, f"name the recipe, as this folder holds {listing(recipes)}")
    if path.is_dir():
        raise refusal(path, "this folder holds no recipe, which is a .toml file")
    nearest = suggestion(f"{path}.toml", beside, 0.85) or suggestion(str(name), bundled)
    advice = nearest or f"; the examples are {listing(bundled, 20)}"
    raise refusal(path, f"there is no such recipe{advice}")


def load(
    path: str | PathLike[str], *, overrides: Mapping[str, object] | None = None
) -> Recipe | Any:
    """Read a recipe from a TOML file or a bundled example's name; or a level from a JSON file.

    `overrides` sets keys of the recipe, as in `{"grow.core_rooms": 40}`.
    """
    from latchwork.formats.recipe_file import read_recipe

    if Path(path).suffix.lower() in (".json", COMPACT_ENDING):
        return load_level(path)
    return read_recipe(find_recipe(path), overrides)


def load_level(path: str | PathLike[str], *, seed: Seed | None = None) -> Level:
    """Read a level that was saved as JSON, or the level of one `seed` in a pack."""
    from latchwork.formats.saved_levels import ONLY_JSON, saved_level

    if (ending := Path(path).suffix.lower()) != ".json" and ending in (*ENDINGS, ".toml"):
        raise refusal(Path(path), ONLY_JSON)
    return saved_level(Path(path), seed)


def writer(path: Path) -> Writer:
    """The writer that a file's ending picks."""
    ending = path.suffix.lower()
    if ending in _SEVERAL_FILES:
        several: Writer = resolve_name(f"{__name__}.{_SEVERAL_FILES[ending]}")
        return several
    if ending == ".gif":
        raise refusal(path, "a GIF replays a recipe's work, so use `latchwork generate -o`")
    if ending not in _ONE_FILE:
        raise refusal(path, f"the ending picks the format, from {listing([*ENDINGS, '.gif'], 20)}")
    render = resolve_name(f"{__name__}.{_ONE_FILE[ending]}")
    return lambda level, path: {path: render(level)}


def save(level: Level, path: str | PathLike[str]) -> list[str]:
    """Write a level in the format that the file's ending picks, whole or not at all.

    A tileset or image that is beside it already is used as it is. The result has a notice for
    each of those that has changed since it was written.
    """
    require_level(level, "save")
    files = writer(Path(path))(level, Path(path))
    return write_with_side_files(files, [Path(path)], sources_of(level))
