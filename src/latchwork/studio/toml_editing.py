"""Changing keys in the text of a TOML file, and leaving the rest of it as it was typed."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit import items

from latchwork.studio.changes import KeyEdit

_LONGEST_LINE = 80
"""A longer list of tables gets a line for each."""
_Lead = tuple[items.Table, str, str]
"""A table, the comments and blank lines above its header, and the header's indent."""


def with_edits(text: str, edits: Iterable[KeyEdit]) -> str:
    for path, value in edits:
        # A table of dotted keys goes with its last key. The second time puts it back, empty.
        for _ in range(2 if value is None else 1):
            # tomlkit's view of a table that is written in several places goes stale after an edit.
            document = tomlkit.parse(text)
            leads = _detached_leads(document)
            _edit(document, list(path), value)
            text = _with_leads(document, leads)
    return text


def _edit(holder: Any, path: list[Any], value: Any) -> None:
    first, *rest = path
    key = first if isinstance(first, int) else _spelt(holder, first)
    if isinstance(key, str) and key not in holder:
        if rest:
            _add(holder, key, {} if value is None else {rest[0]: value})
        elif value is not None:
            _add(holder, key, value)
    elif len(rest) == 1 and isinstance(holder[key], items.InlineTable):
        changed = _plain(holder[key]) | {_spelt(holder[key], rest[0]): value}
        _change(holder, key, {name: item for name, item in changed.items() if item is not None})
    elif rest:
        _edit(holder[key], rest, value)
    elif value is None:
        del holder[key]
    else:
        _change(holder, key, value)


def _spelt(table: Any, key: str) -> str:
    """A recipe's keys may be typed in any letter case."""
    return next((written for written in table if written.lower() == key), key)


def _change(holder: Any, key: str | int, value: Any) -> None:
    """Only the parts that differ are written anew, so the comments inside a value stay."""
    old = holder[key]
    if _plain(old) == value:
        return
    if (
        isinstance(old, items.InlineTable)
        and isinstance(value, dict)
        and old.keys() != value.keys()
    ):
        holder[key] = _inline(value)  # tomlkit would space the new keys badly.
    elif isinstance(old, dict) and isinstance(value, dict) and value:
        for name, item in value.items():
            (_change if name in holder[key] else _add)(holder[key], name, item)
        for name in [name for name in holder[key] if name not in value]:
            del holder[key][name]
    elif isinstance(old, list) and isinstance(value, list) and _plain(old) and value:
        _change_list(old, value)
    elif isinstance(key, str) and _has_own_lines(old):
        del holder[key]
        _add(holder, key, value)
    else:
        holder[key] = _inline(value)


def _change_list(old: Any, new: list[Any]) -> None:
    """An item keeps its comment, even if it is edited while others are removed."""
    for index in sorted(_removed([*map(repr, _plain(old))], [*map(repr, new)]), reverse=True):
        del old[index]
    for index, value in enumerate(new):
        if index < len(old):
            _change(old, index, value)
        else:
            old.append(_block(value) if isinstance(old, items.AoT) else _inline(value))


def _removed(old: list[str], new: list[str]) -> Iterator[int]:
    """Where a run of items became shorter, those that are least like the new ones."""
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if (extra := (end - start) - (new_end - new_start)) > 0:
            edited = new[new_start:new_end]
            yield from sorted(range(start, end), key=lambda i: _likeness(old[i], edited))[:extra]


def _likeness(text: str, others: list[str]) -> float:
    return max((SequenceMatcher(None, text, other).ratio() for other in others), default=0)


def _add(table: Any, key: str, value: Any) -> None:
    has_header = isinstance(table, tomlkit.TOMLDocument) and value != []
    table[key] = _block(value) if has_header else _inline(value)


def _detached_leads(document: tomlkit.TOMLDocument) -> list[_Lead]:
    """Take out the comments above each header. tomlkit counts them to the table before, so it
    would put that table's new keys below them, and remove them with it.
    """
    leads: list[_Lead] = []
    above: list[tuple[Any, int]] = []
    for body, index, item in _entries(document.body):
        if isinstance(item, items.Comment | items.Whitespace):
            above.append((body, index))
            continue
        if isinstance(item, items.Table):
            lines = "".join(body[index][1].as_string() for body, index in above)
            leads.append((item, lines, item.trivia.indent))
            for body, index in above:
                body[index] = None, items.Null()
        above = []
    return leads


def _with_leads(document: tomlkit.TOMLDocument, leads: list[_Lead]) -> str:
    """The comments above a header that is gone go to the next one."""
    tables = [item for _, _, item in _entries(document.body) if isinstance(item, items.Table)]
    for table in tables:
        table.trivia.indent = "\n"  # This stays only above the new ones.
    kept, waiting = set(map(id, tables)), ""
    for table, lines, indent in leads:
        waiting = waiting + lines if waiting.strip() else lines
        if id(table) in kept:
            table.trivia.indent, waiting = waiting + indent, ""
    return document.as_string() + (waiting if waiting.strip() else "")


def _entries(body: list[Any]) -> Iterator[tuple[list[Any], int, items.Item]]:
    """Each header, value and comment in the order of the text, and where it is held."""
    for index, (_, item) in enumerate(body):
        for each in item.body if isinstance(item, items.AoT) else [item]:
            if not (isinstance(each, items.Table) and each.is_super_table()):
                yield body, index, each
            if isinstance(each, items.Table):
                yield from _entries(each.value.body)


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
