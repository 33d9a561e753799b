"""The Python side of the npm package. Requests and answers are JSON text."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from latchwork.checking import check
from latchwork.errors import BadInput, Fault, LatchworkError
from latchwork.formats import find_recipe
from latchwork.formats.level_json import level_json, parse_level
from latchwork.formats.recipe_file import read_recipe
from latchwork.recipe import Recipe

_GIVEN_FILES = Path("/given")
_ERROR_FACTS = ("faults", "code", "stage", "causes")
_recipes: dict[int, tuple[Recipe, Path]] = {}
"""Each loaded recipe and its working folder, by the number of the request that loaded it."""


def answer(number: int, request: str, files: Mapping[str, Any] | None, disk_folder: str) -> str:
    """Paths lead to `files` if there are any, and else begin in `disk_folder`."""
    try:
        arguments = msgspec.json.decode(request)
        os.chdir(disk_folder if files is None else _store(number, files))
        reply = {"value": _ACTIONS[arguments.pop("action")](number, **arguments)}
    except LatchworkError as error:
        facts = {name: getattr(error, name) for name in _ERROR_FACTS if hasattr(error, name)}
        reply = {"error": type(error).__name__, "message": str(error), "facts": facts}
    finally:
        os.chdir("/")
        if number not in _recipes:
            _remove_files(number)
    return msgspec.json.encode(reply).decode()


def _store(number: int, files: Mapping[str, Any]) -> Path:
    # The folder lies deep enough that no path which begins with `..` meets another request's files.
    depth = max((name.count("..") for name in files), default=0)
    folder = Path(_GIVEN_FILES, str(number), *["folder"] * depth)
    folder.mkdir(parents=True)
    for name, content in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        except (OSError, ValueError):
            raise BadInput(Fault("no file can have this path", file=name, key="files")) from None
    return folder


def _remove_files(number: int) -> None:
    shutil.rmtree(_GIVEN_FILES / str(number), ignore_errors=True)


def _opened(recipe: int) -> Recipe:
    os.chdir(_recipes[recipe][1])
    return _recipes[recipe][0]


def _load(number: int, path: str, overrides: Mapping[str, object] | None = None) -> object:
    recipe = read_recipe(find_recipe(path), overrides)
    _recipes[number] = recipe, Path.cwd()
    return {"number": number, "stages": len(recipe.stages)}


def _forget(number: int, recipe: int) -> None:
    del _recipes[recipe]
    _remove_files(recipe)


def _generate(number: int, recipe: int, **options: Any) -> object:
    return msgspec.Raw(level_json(_opened(recipe).generate(**options)))


def _check(
    number: int, path: Any = None, recipe: Any = None, level: Any = None, **options: Any
) -> object:
    thing = path
    if recipe:
        thing = _opened(recipe)
    elif level:
        thing = parse_level(level, Path("level"))
    if isinstance(options.get("legend"), int):
        options["legend"] = _recipes[options["legend"]][0]
    report = check(thing, **options)
    return report.as_json() | {"sound": report.sound, "summary": report.summary}


_ACTIONS: Mapping[str, Any] = {
    "load": _load,
    "forget": _forget,
    "generate": _generate,
    "check": _check,
}
