"""Levels for a game in any language: a line of JSON in, and a line of JSON out."""

import os
import sys
import traceback
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, BinaryIO

import msgspec

from latchwork.errors import BadInput, Fault, LatchworkError
from latchwork.formats import find_recipe
from latchwork.formats.level_json import encode, level_fields
from latchwork.formats.recipe_file import read_recipe
from latchwork.phrases import listing, suggestion
from latchwork.recipe import Recipe

MAX_REQUEST_BYTES = 1 << 20
_KEPT_RECIPES = 16
_KEYS = {
    "seed": ((int, str), "an integer or text"),
    "stage": ((int,), "an integer"),
    "set": ((dict,), 'an object, as in {"grow.core_rooms": 40}'),
}


class LevelServer:
    """Answers requests for the levels of a recipe: a file, or a bundled example's name.

    `overrides` hold for every request, unless its `set` has the same key.
    """

    def __init__(
        self, recipe: str | os.PathLike[str], overrides: Mapping[str, object] | None = None
    ) -> None:
        self._path, self._overrides = find_recipe(recipe), dict(overrides or {})
        self._recipe = read_recipe(self._path, overrides)
        self._recipe_with = lru_cache(_KEPT_RECIPES)(self._read_with)

    def answer(self, line: bytes | str) -> bytes:
        """One line of JSON, with no line end: the level, or the error. It never raises."""
        echo = {}
        try:
            request = _request(line)
            echo = {"id": request.pop("id")} if "id" in request else {}
            return msgspec.json.encode(echo | self._level(request))
        except LatchworkError as error:
            kind, message = type(error).__name__, str(error)
        except Exception as error:  # A fault of ours must not end the player's game.
            traceback.print_exc()
            kind, message = "InternalError", repr(error)
        error_keys = {"error": kind, "message": message.encode(errors="replace").decode()}
        return msgspec.json.encode(echo | error_keys)

    def run(self, requests: BinaryIO | None = None, answers: BinaryIO | None = None) -> None:
        """Answer each line until either stream closes. They are the standard ones by default."""
        answers = answers or sys.stdout.buffer
        for line in _lines(requests or sys.stdin.buffer):
            try:
                answers.write(self.answer(line) + b"\n")
                answers.flush()
            except OSError:  # The game has gone. Python would try to flush again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), answers.fileno())
                return

    def _level(self, request: Mapping[str, msgspec.Raw]) -> dict[str, Any]:
        values = {key: _value(key, text) for key, text in request.items()}
        changes = values.get("set")
        recipe = self._recipe_with(msgspec.json.encode(changes)) if changes else self._recipe
        stage = 1 if values.get("stage") is None else values["stage"]
        fields = level_fields(recipe.generate(values.get("seed"), stage=stage))
        return {key: msgspec.Raw(encode(value)) for key, value in fields.items()}

    def _read_with(self, changes: bytes) -> Recipe:
        """The files are read again, since a change may include other rooms or art."""
        return read_recipe(self._path, self._overrides | msgspec.json.decode(changes))


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. Of one past the limit, only the beginning is kept."""
    while line := stream.readline(MAX_REQUEST_BYTES + 1):
        rest = line
        while len(rest) > MAX_REQUEST_BYTES and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_REQUEST_BYTES + 1)
        if line.strip() or len(line) > MAX_REQUEST_BYTES:
            yield line


def _request(line: bytes | str) -> dict[str, msgspec.Raw]:
    """Values stay as text, so that an `id` goes back exactly as it came."""
    if len(line) > MAX_REQUEST_BYTES:
        raise BadInput(f"the request is past the limit of {MAX_REQUEST_BYTES >> 20} MiB")
    try:
        text = line if isinstance(line, str) else line.removeprefix(BOM_UTF8).decode()
        request = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        example = '{"seed": 7}'
        raise BadInput(f"a request is a line of JSON in UTF-8, as in {example}: {error}") from None
    if "id" in request:
        request["id"] = msgspec.Raw(msgspec.json.format(request["id"], indent=-1))
    return request


def _value(key: str, text: msgspec.Raw) -> Any:
    if key not in _KEYS:
        known = [*_KEYS, "id"]
        advice = suggestion(key[:80], known) or f"; the keys are {listing(known)}"
        raise BadInput(Fault(f"a request has no such key{advice}", key=key[:80]))
    try:
        value = msgspec.json.Decoder(float_hook=_number).decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(Fault(str(error), key=key)) from None
    types, expected = _KEYS[key]
    if value is not None and type(value) not in types:
        raise BadInput(Fault(f"expected {expected}, and not {bytes(text).decode():.80}", key=key))
    return value


def _number(text: str) -> float:
    """Some engines, such as Godot, write the integer 7 as 7.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
