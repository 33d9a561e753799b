"""Plans in JSON and TOML files."""

from contextlib import suppress
from pathlib import Path

import msgspec

from latchwork.errors import BadInput
from latchwork.formats.files import json_by_lines, parse_json, parse_toml, read_text, refusal
from latchwork.logic.plan import MAX_FAULTS, Plan
from latchwork.logic.written_plan import WrittenPlan, written
from latchwork.tables import read_table


def read_plan(path: Path) -> Plan:
    """The plan in a JSON file, or in a TOML file: at its top, or under `[plan]`."""
    text = read_text(path)
    is_toml = path.suffix.lower() == ".toml"
    return plan_from(parse_toml(text, path) if is_toml else parse_json(text, path, object), path)


def is_plan(path: Path) -> bool:
    """Whether a file is for `read_plan`: JSON, or TOML that holds a plan and nothing more."""
    if (ending := path.suffix.lower()) != ".toml":
        return ending == ".json"
    keys = {key.lower() for key in parse_toml(read_text(path), path)}
    return bool(keys & {"nodes", "edges"}) or keys - {"has"} == {"plan"}


class _Wrapped(msgspec.Struct):
    plan: WrittenPlan
    has: tuple[str, ...] = ()


def plan_from(table: object, path: Path) -> Plan:
    """The plan that a file's table holds."""
    if isinstance(table, dict) and "format" in table:
        raise refusal(path, f"this is a {table['format']!r:.40} file, and no plan; name the recipe")
    try:
        if isinstance(table, dict) and "plan" in map(str.lower, table):
            ours = {key: value for key, value in table.items() if key.lower() in ("plan", "has")}
            wrapped = read_table(ours, _Wrapped)
            return wrapped.plan.spelled_out(wrapped.has, under="plan.")
        with suppress(msgspec.ValidationError):  # Tidying a large plan costs as much as its proof.
            return msgspec.convert(table, WrittenPlan).spelled_out()
        return read_table(table, WrittenPlan).spelled_out()
    except BadInput as error:
        raise BadInput(*error.faults[:MAX_FAULTS]).in_file(str(path)) from None


def plan_json(plan: Plan) -> str:
    def line(value: object) -> bytes:
        return msgspec.json.format(msgspec.json.encode(value), indent=0)

    table = msgspec.to_builtins(written(plan))
    return b"".join(json_by_lines(table, ("nodes", "edges"), line)).decode()
