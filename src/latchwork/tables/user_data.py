"""`data`: a table of the user's own. It holds only what every output format can hold."""

import math
import re
from datetime import date, time
from typing import Any

import msgspec

from latchwork.errors import BadInput

Data = dict[str, Any]
"""A table of the user's own, which is passed on unread."""

MAX_DATA_DEPTH = 16
MAX_DATA_BYTES = 64 << 10
_WHOLE_NUMBERS = range(-(2**63), 2**63)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def plain_data(written: object) -> Data:
    """A copy with its keys in order, and its dates and times as ISO 8601 text."""
    if not isinstance(written, dict):
        raise BadInput('expected a table, as in data = { music = "lute" }')
    data: Data = _plain(written, ())
    if len(msgspec.json.encode(data)) > MAX_DATA_BYTES:
        raise BadInput(f"it is past the limit of {MAX_DATA_BYTES >> 10} KiB, counted as JSON")
    return data


def data_text(data: Data | None) -> str | None:
    """A table as JSON, which is how it is kept where it must not change. Empty is `None`."""
    return msgspec.json.encode(data, order="deterministic").decode() if data else None


def _plain(value: object, path: tuple[object, ...]) -> Any:
    if isinstance(value, dict | list | tuple) and len(path) >= MAX_DATA_DEPTH:
        raise BadInput(f"its tables and lists are nested past the limit of {MAX_DATA_DEPTH}")
    if problem := _problem(value):
        where = ".".join(map(str, path))
        raise BadInput(f"{where!r:.80} {problem}" if path else f"it {problem}")
    if isinstance(value, dict):
        return {key: _plain(value[key], (*path, key)) for key in sorted(value)}
    if isinstance(value, list | tuple):
        return [_plain(item, (*path, number)) for number, item in enumerate(value)]
    return msgspec.to_builtins(value)


def _problem(value: object) -> str | None:
    if isinstance(value, dict):
        if all(isinstance(key, str) and not _NOT_TEXT.search(key) for key in value):
            return None
        return "has a key that is not text"
    if isinstance(value, str):
        found = _NOT_TEXT.search(value)
        return found and f"has the character {found[0]!r}, which engines cannot read"
    if isinstance(value, float) and not math.isfinite(value):
        return f"is {value}, which JSON cannot hold; write it as text"
    if isinstance(value, int) and int(value) not in _WHOLE_NUMBERS:
        return "is past the limit of 64 bits; write it as text"
    if value is None or isinstance(value, int | float | list | tuple | date | time):
        return None
    return f"is a {type(value).__name__}, and not text, a number, a date, a list or a table"
