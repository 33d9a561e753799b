"""Changing keys in the text of a TOML file, and leaving the rest of it as it was typed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit import items

from latchwork.studio.changes import KeyEdit

_LONGEST_LINE = 80
"""A longer list of tables gets a line for each."""


def with_edits(text: str, edits: Iterable[KeyEdit]) -> str:
    for (*above, key), value in edits:
        # tomlkit's view of a table that is written in several places goes stale after an edit.
        document = tomlkit.parse(text)
        _edit(document, [*above, key], value)
        text = document.as_string()
    return text


def _edit(holder: Any, path: list[Any], value: Any) -> None:
    first, *rest = path
    if isinstance(first, int):
        _edit(holder[first], rest, value)
        return
    key = _spelt(holder, first)
    if rest and key in holder:
        _edit(holder[key], rest, value)
        return
    if rest:
        _add(holder, key, {} if value is None else {rest[0]: value})
    elif value is None:
        _remove(holder, key)
    elif key in holder:
        _change(holder, key, value)
    else:
        _add(holder, key, value)


def _spelt(table: Any, key: str) -> str:
    """A recipe's keys may be typed in any letter case."""
    return next((written for written in table if written.lower() == key), key)


def _change(holder: Any, key: str | int, value: Any) -> None:
    """Only the parts that differ are written anew, so the comments inside a value stay."""
    old = holder[key]
    if _plain(old) == value:
        return
    if isinstance(old, dict) and isinstance(value, dict) and value:
        for name, item in value.items():
            (_change if name in holder[key] else _add)(holder[key], name, item)
        for name in [name for name in holder[key] if name not in value]:
            _remove(holder[key], name)
    elif isinstance(old, list) and isinstance(value, list) and _plain(old) and value:
        _change_list(old, value)
    elif isinstance(key, str) and _has_own_lines(old):
        _remove(holder, key)
        _add(holder, key, value)
    else:
        holder[key] = _inline(value)


def _change_list(old: Any, new: list[Any]) -> None:
    matcher = SequenceMatcher(None, [*map(repr, _plain(old))], [*map(repr, new)], autojunk=False)
    for _, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        kept = min(end - start, new_end - new_start)
        for offset in range(kept):
            _change(old, start + offset, new[new_start + offset])
        with _above_last_comments(old):
            for index in reversed(range(start + kept, end)):
                del old[index]
            for index, value in enumerate(new[new_start + kept : new_end], start + kept):
                old.insert(index, _block(value) if isinstance(old, items.AoT) else _inline(value))


def _add(table: Any, key: str, value: Any) -> None:
    if isinstance(table, tomlkit.TOMLDocument) and value != []:
        table[key] = _block(value)
        return
    with _above_last_comments(table):
        table[key] = _inline(value)


def _remove(table: Any, key: str) -> None:
    if key in table:
        del table[key]


@contextmanager
def _above_last_comments(holder: Any) -> Iterator[None]:
    """The comments at a table's end are about what follows it, so they must stay at its end."""
    body, tail = _last_body(holder), list[Any]()
    while body and body[-1][0] is None:
        tail.insert(0, body.pop())
    yield
    _last_body(holder).extend(tail)


def _last_body(holder: Any) -> list[Any]:
    if isinstance(holder, items.AoT) and holder:
        return _last_body(holder[-1])
    return holder.value.body if isinstance(holder, items.Table) else []


def _has_own_lines(value: Any) -> bool:
    """Whether it is written under headers or with dotted keys, and not after one `=`."""
    return isinstance(value, dict | list) and not isinstance(value, items.InlineTable | items.Array)


def _block(value: Any) -> Any:
    """A table, or a list of them, under headers."""
    if isinstance(value, list):
        return items.AoT([_block(table) for table in value])
    table = tomlkit.table(is_super_table=False)
    table.update({key: _inline(item) for key, item in value.items()})
    return table


def _inline(value: Any) -> Any:
    if isinstance(value, str) and "\n" in value and value.replace("\n", "").strip("#. ") == "":
        return tomlkit.value(f"'''\n{value}'''")  # A mask looks like what it draws.
    made = tomlkit.value(text := _one_line(value))
    is_long = isinstance(value, list) and "{" in text and len(text) > _LONGEST_LINE
    return made.multiline(True) if isinstance(made, items.Array) and is_long else made


def _one_line(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(key).as_string()} = {_one_line(v)}" for key, v in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_one_line, value))}]"
    return str(tomlkit.item(value).as_string())


def _plain(value: Any) -> Any:
    return value.unwrap() if hasattr(value, "unwrap") else value
