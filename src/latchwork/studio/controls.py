"""The recipe's settings as controls, made from its schema, and changed settings as TOML."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import msgspec

from latchwork.formats.schemas import schema
from latchwork.recipe.settings import Settings
from latchwork.studio.drawing import JsonObject

_PLANNING = ("graph.rooms", "graph.loops", "graph.special", "graph.portals")
"""Keys that are refused beside a written plan."""


def sections(settings: Settings) -> Iterator[JsonObject]:
    """The layout's table, then the others that shape a level, each with a control for each key."""
    for table in [*settings.layout_tables(), "progression", "populate"]:
        described = _resolved(_schema()["$defs"]["Settings"]["properties"][table])
        values = msgspec.to_builtins(getattr(settings, table)) or {}
        controls = [
            _control(f"{table}.{key}", rule, values.get(key, rule.get("default")))
            for key, rule in described["properties"].items()
            if not (settings.plan and f"{table}.{key}" in _PLANNING)
        ]
        yield {"table": table, "controls": controls}


def _control(key: str, rule: JsonObject, value: object) -> JsonObject:
    """`value` is TOML, or empty for a key that is left out."""
    help_text, rule = rule["description"], _resolved(rule)
    control = {"key": key, "help": help_text, "value": "" if value is None else toml(value)}
    # A key such as `switches` takes a count or a list. While it holds a count, show a count.
    if type(value) is int:
        rule = next((r for r in rule.get("anyOf", ()) if r.get("type") == "integer"), rule)
    if "enum" in rule:
        return control | {"kind": "choice", "choices": rule["enum"]}
    if rule.get("type") == "boolean":
        return control | {"kind": "switch"}
    if rule.get("type") in ("integer", "number"):
        limits = {"least": rule.get("minimum"), "most": rule.get("maximum")}
        return control | limits | {"kind": rule["type"]}
    if rule.get("items", {}) and _resolved(rule["items"]).get("type") == "string":
        return control | {"kind": "names"}
    return control | {"kind": "toml"}


@cache
def _schema() -> JsonObject:
    return schema("recipe")


def _resolved(rule: JsonObject) -> JsonObject:
    """A rule with its reference followed, and without the choice of leaving the key out."""
    choices = [choice for choice in rule.get("anyOf", ()) if choice.get("type") != "null"]
    rule = choices[0] if len(choices) == 1 else rule
    name = rule.get("$ref", "").rpartition("/")[2]
    resolved: JsonObject = _schema()["$defs"][name] if name else rule
    return resolved


def changed_toml(overrides: Mapping[str, object]) -> str:
    """Dotted keys as the lines to put in a recipe's tables."""
    tables: dict[str, list[str]] = {}
    for key, value in overrides.items():
        table, _, rest = key.partition(".")
        pairs = value if isinstance(value, dict) and not rest else {rest: value}
        tables.setdefault(table, []).extend(f"{k} = {toml(v)}\n" for k, v in pairs.items())
    return "\n".join(f"[{table}]\n{''.join(lines)}" for table, lines in tables.items())


def toml(value: Any) -> str:
    """A value, inline. JSON's numbers, booleans and strings are TOML's too."""
    if isinstance(value, dict):
        pairs = (f"{_key(key)} = {toml(item)}" for key, item in value.items() if item is not None)
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list | tuple):
        separator = ",\n " if any(isinstance(item, dict) for item in value) else ", "
        return f"[{separator.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml(key)
