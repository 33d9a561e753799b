"""Reading tables that people wrote into typed values, with every fault under its dotted key."""

import re
from collections.abc import Callable, Collection, Iterator
from enum import Enum
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta

from latchwork.errors import BadInput, Fault
from latchwork.phrases import suggestion
from latchwork.tables.colours import hex_colour
from latchwork.tables.user_data import Data as Data
from latchwork.tables.user_data import plain_data

T = TypeVar("T")
Table = dict[str, Any]

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Weight = Annotated[float, Meta(ge=0, le=1e9)]
Share = Annotated[float, Meta(ge=0, le=1)]

_DROPPED = object()
_SYNONYMS = {"rotate": "turn", "rotation": "turn", "flip": "mirror", "probability": "weight"}
_SPELLINGS = {"color": "colour"}
_READERS: dict[str, Callable[[object], object]] = {"colour": hex_colour, "data": plain_data}
"""For the keys that mean the same in every table, what checks a value and gives its plain form."""
_PLAIN_WORDS = {
    " | null": "",
    " | ": "` or `",
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "`null`": "nothing",
    "Expected": "expected",
    "Object missing required field": "needs",
}
"""msgspec's words and ours, replaced in this order."""


def read_table(table: object, kind: type[T], file: str | None = None) -> T:
    """A table as a `kind`, or `BadInput` with all that is wrong with it."""
    reader = TableReader(file)
    value = reader.convert(reader.tidy(table, kind), kind)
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
        self._top_keys = () if key else _form(kind).fields or ()
        return self._walk(value, kind, key, validate=False)

    def convert(self, tidied: object, kind: type[T], key: str = "") -> T:
        try:
            return msgspec.convert(tidied, kind)
        except msgspec.ValidationError:
            valid = self._walk(tidied, kind, key, validate=True)
        if valid is _DROPPED:
            raise BadInput(*self.faults)
        return msgspec.convert(valid, kind)

    def _walk(self, value: object, kind: object, key: str, *, validate: bool) -> Any:
        form, known_faults = _form(kind), len(self.faults)
        if isinstance(value, dict) and (form.fields is not None or form.values):
            walked = (
                (name, self._walk(item, inner, _dotted(key, name), validate=validate))
                for name, item, inner in self._entries(value, form, key)
            )
            value = {name: item for name, item in walked if item is not _DROPPED}
        elif isinstance(value, list | tuple) and form.items:
            items = (
                self._walk(item, form.items, f"{key}[{number}]", validate=validate)
                for number, item in enumerate(value)
            )
            value = [item for item in items if item is not _DROPPED]
        elif isinstance(value, str) and value.strip().lower() in form.choices:
            value = value.strip().lower()
        if validate:
            try:
                msgspec.convert(value, kind)
            except msgspec.ValidationError as error:
                # A part that was left out has been reported already.
                if len(self.faults) == known_faults:
                    self._fault(key, _explained(str(error), value, form))
                return _DROPPED
        return value

    def _entries(self, table: Table, form: "_Form", key: str) -> Iterator[tuple[str, Any, Any]]:
        seen = set()
        for written, item in table.items():
            if form.fields is None:
                yield written, item, form.values
                continue
            name = str(written).lower()
            name = _SPELLINGS[name] if _SPELLINGS.get(name) in form.fields else name
            if name in seen:
                self._fault(_dotted(key, written), "this key is given twice")
            elif name not in form.fields:
                self._fault(_dotted(key, written), f"unknown key{self._advice(name, form, key)}")
            elif item is not None:
                try:
                    plain = _READERS[name](item) if name in _READERS else item
                    yield name, plain, form.fields[name]
                except BadInput as error:
                    self._fault(_dotted(key, written), str(error))
            seen.add(name)

    def _advice(self, name: str, form: "_Form", key: str) -> str:
        """What to say about an unknown key."""
        known = form.fields or {}
        if (meant := _SYNONYMS.get(name)) in known:
            return f"; did you mean {meant!r}?"
        if name == "seed":
            return "; a seed is given to `generate`, as in --seed 7"
        if name in self._top_keys:
            return f" here; `{name}` belongs at the top, above the first [table]"
        advice = _belongs_under(name, form, key) or suggestion(name, known)
        return advice or f"; the keys here are {', '.join(known)}"

    def _fault(self, key: str, message: str) -> None:
        self.faults.append(Fault(message, file=self.file, key=key or None))


class _Form(NamedTuple):
    """What a type may be written as: a table with fixed or free keys, a list, or a choice."""

    fields: dict[str, Any] | None = None
    values: Any = None
    items: Any = None
    choices: tuple[str, ...] = ()


@cache
def _form(kind: Any) -> _Form:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _form(arguments[0])
    if origin in (Union, UnionType):
        parts = zip(*map(_form, arguments), strict=True)
        return _Form._make(next(filter(None, options), options[0]) for options in parts)
    if origin is Literal:
        return _Form(choices=tuple(word for word in arguments if isinstance(word, str)))
    if origin is dict:
        return _Form(values=arguments[1])
    if origin is list or (origin is tuple and arguments[-1] is ...):
        return _Form(items=arguments[0])
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return _Form({field.encode_name: field.type for field in msgspec.structs.fields(kind)})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _Form(choices=tuple(member.value for member in kind))
    return _Form()


def _belongs_under(name: str, form: _Form, key: str) -> str:
    """Advice for a key that was written one table too high, as `keys` for `progression.keys`."""
    homes = [
        _dotted(_dotted(key, table), name)
        for table, kind in (form.fields or {}).items()
        if name in (_form(kind).fields or ())
    ]
    # A near miss in spelling, as `rooms` for `room`, is the more likely mistake.
    if not homes or suggestion(name, form.fields or (), 0.8):
        return ""
    return f"; did you mean {' or '.join(map(repr, homes))}?"


def _dotted(key: str, name: object) -> str:
    part = str(name) if re.fullmatch(r"[\w-]+", str(name)) else f'"{name}"'
    return f"{key}.{part}" if key else part


def _explained(message: str, value: object, form: _Form) -> str:
    """A message from msgspec, in a designer's words."""
    if form.choices and isinstance(value, str):
        choices = ", ".join(map(repr, form.choices))
        return f"{value!r} is not one of {choices}{suggestion(value, form.choices)}"
    message = message.partition(" - at `")[0]
    for theirs, ours in _PLAIN_WORDS.items():
        message = message.replace(theirs, ours)
    if isinstance(value, float):
        message = message.replace("got a number", f"got {value}")
    if limit := message.partition(" <= ")[2]:
        return f"past the limit of {float(limit):,.0f}: {message}"
    return message
