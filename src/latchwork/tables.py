"""Reading tables that people wrote into typed values, with every fault under its dotted key."""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta

from latchwork.errors import BadInput, Fault
from latchwork.phrases import suggestion

T = TypeVar("T")
Table = dict[str, Any]

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Weight = Annotated[float, Meta(ge=0, le=1e9)]
Share = Annotated[float, Meta(ge=0, le=1)]

_DROPPED = object()
_SYNONYMS = {"rotate": "turn", "rotation": "turn", "flip": "mirror", "probability": "weight"}
_TYPE_NAMES = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def read_table(table: object, kind: type[T], file: str | None = None, key: str = "") -> T:
    """A table as a `kind`, or `BadInput` with all that is wrong with it."""
    reader = TableReader(file)
    value = reader.convert(reader.tidy(table, kind, key), kind, key)
    if reader.faults:
        raise BadInput(*reader.faults)
    return value


class TableReader:
    """Gathers `faults`, leaving out what is faulty, so that the rest can still be checked."""

    def __init__(self, file: str | None = None) -> None:
        self.file = file
        self.faults: list[Fault] = []
        self._top_keys: Collection[str] = ()

    def tidy(self, value: object, kind: object, key: str = "") -> Any:
        """The value with its keys and choices in their own letter case, and no unknown keys."""
        self._top_keys = () if key else _shape(kind).fields or ()
        return self._walk(value, kind, key, validate=False)

    def convert(self, tidied: object, kind: type[T], key: str = "") -> T:
        try:
            return msgspec.convert(tidied, kind)
        except msgspec.ValidationError:
            sound = self._walk(tidied, kind, key, validate=True)
        if sound is _DROPPED:
            raise BadInput(*self.faults)
        return msgspec.convert(sound, kind)

    def _walk(self, value: object, kind: object, key: str, *, validate: bool) -> Any:
        shape, known_faults = _shape(kind), len(self.faults)
        if isinstance(value, dict) and (shape.fields is not None or shape.values):
            walked = (
                (name, self._walk(item, inner, _dotted(key, name), validate=validate))
                for name, item, inner in self._entries(value, shape, key)
            )
            value = {name: item for name, item in walked if item is not _DROPPED}
        elif isinstance(value, list | tuple) and shape.items:
            items = (
                self._walk(item, shape.items, f"{key}[{number}]", validate=validate)
                for number, item in enumerate(value)
            )
            value = [item for item in items if item is not _DROPPED]
        elif isinstance(value, str) and value.strip().lower() in shape.choices:
            value = value.strip().lower()
        if validate:
            try:
                msgspec.convert(value, kind)
            except msgspec.ValidationError as error:
                # A part that was left out has been told of already.
                if len(self.faults) == known_faults:
                    self._fault(key, _explained(str(error), value, shape))
                return _DROPPED
        return value

    def _entries(self, table: Table, shape: "Shape", key: str) -> Iterator[tuple[str, Any, Any]]:
        seen = set()
        for written, item in table.items():
            if shape.fields is None:
                yield written, item, shape.values
                continue
            name = str(written).lower()
            if name in seen:
                self._fault(_dotted(key, written), "this key is given twice")
            elif name not in shape.fields:
                known = f"; the keys here are {', '.join(shape.fields)}"
                advice = _belongs_under(name, shape, key) or suggestion(name, shape.fields) or known
                if (meant := _SYNONYMS.get(name)) in shape.fields:
                    advice = f"; did you mean {meant!r}?"
                elif name == "seed":
                    advice = "; a seed is given to `generate`, as in --seed 7"
                elif name in self._top_keys:
                    advice = f" here; `{name}` belongs at the top, above the first [table]"
                self._fault(_dotted(key, written), f"unknown key{advice}")
            elif item is not None:
                yield name, item, shape.fields[name]
            seen.add(name)

    def _fault(self, key: str, message: str) -> None:
        self.faults.append(Fault(message, file=self.file, key=key or None))


class Shape(NamedTuple):
    """What a type may be written as: a table of set keys or of any, a list, or a set word."""

    fields: dict[str, Any] | None = None
    values: Any = None
    items: Any = None
    choices: tuple[str, ...] = ()


@cache
def _shape(kind: Any) -> Shape:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _shape(arguments[0])
    if origin in (Union, UnionType):
        parts = zip(*map(_shape, arguments), strict=True)
        return Shape._make(next(filter(None, options), options[0]) for options in parts)
    if origin is Literal:
        return Shape(choices=tuple(word for word in arguments if isinstance(word, str)))
    if origin is dict:
        return Shape(values=arguments[1])
    if origin is list or (origin is tuple and arguments[-1] is ...):
        return Shape(items=arguments[0])
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return Shape({field.encode_name: field.type for field in msgspec.structs.fields(kind)})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return Shape(choices=tuple(member.value for member in kind))
    return Shape()


def _belongs_under(name: str, shape: Shape, key: str) -> str:
    """Advice for a key that was written one table too high, as `keys` for `progression.keys`."""
    homes = [
        _dotted(_dotted(key, table), name)
        for table, kind in (shape.fields or {}).items()
        if name in (_shape(kind).fields or ())
    ]
    # A near miss in spelling, as `rooms` for `room`, is the likelier slip.
    if not homes or suggestion(name, shape.fields or (), 0.8):
        return ""
    return f"; did you mean {' or '.join(map(repr, homes))}?"


def _dotted(key: str, name: object) -> str:
    part = str(name) if re.fullmatch(r"[\w-]+", str(name)) else f'"{name}"'
    return f"{key}.{part}" if key else part


def _explained(message: str, value: object, shape: Shape) -> str:
    """A message of msgspec's in a designer's words."""
    if shape.choices and isinstance(value, str):
        choices = ", ".join(map(repr, shape.choices))
        return f"{value!r} is not one of {choices}{suggestion(value, shape.choices)}"

    def in_words(match: re.Match[str]) -> str:
        names = [name for name in match[1].split(" | ") if name != "null"] or ["nothing"]
        return " or ".join(_TYPE_NAMES.get(name, f"`{name}`") for name in names)

    message = re.sub(r" - at `.*`$", "", message).replace("Object missing required field", "needs")
    message = re.sub(r"`([^`]*)`", in_words, message).replace("Expected", "expected")
    if isinstance(value, float):
        message = message.replace("got a number", f"got {value}")
    if most := re.search(r"<= ([\d.e+]+)", message):
        return f"past the limit of {float(most[1]):,.0f}: {message}"
    return message
