"""Plans in JSON and TOML files."""

from contextlib import suppress
from pathlib import Path

import msgspec

from latchwork.chance import Chance, Seed
from latchwork.errors import BadInput
from latchwork.formats.files import json_by_lines, parse_json, parse_toml, read_text, refusal
from latchwork.logic.plan import MAX_FAULTS, Plan
from latchwork.logic.plan_template import PlanTemplate
from latchwork.logic.written_plan import WrittenPatterns, WrittenPlan, WrittenPlans, written
from latchwork.tables import Table, TableReader, read_table

_BESIDE_A_PLAN = {"has", "pattern", "include"}


def read_plan(path: Path, seed: Seed = 1) -> Plan:
    """The plan in a file. If it varies, the one that a seed draws."""
    return plan_for_seed(read_template(path), seed)


def plan_for_seed(template: PlanTemplate, seed: Seed) -> Plan:
    chance = Chance(f"plan/{seed}")
    return template.fixed or template.draw(template.choose(chance), chance).plan


def read_template(path: Path) -> PlanTemplate:
    """The plans in a JSON file, or in a TOML file: at its top, or under `[plan]` or `[[plan]]`."""
    text = read_text(path)
    is_toml = path.suffix.lower() == ".toml"
    table = parse_toml(text, path) if is_toml else parse_json(text, path, object)
    if isinstance(table, dict) and "format" in table:
        raise refusal(path, f"this is a {table['format']!r:.40} file, and no plan; name the recipe")
    try:
        template = _template_from(table, path)
        if template.faults:
            raise BadInput(*template.faults)
    except BadInput as error:
        raise BadInput(*error.faults[:MAX_FAULTS]).in_file(str(path)) from None
    return template


def is_plan(path: Path) -> bool:
    """Whether a file is for `read_plan`: JSON, or TOML that holds plans and nothing more."""
    if (ending := path.suffix.lower()) != ".toml":
        return ending == ".json"
    keys = {key.lower() for key in parse_toml(read_text(path), path)}
    return bool(keys & {"nodes", "edges"}) or keys - _BESIDE_A_PLAN == {"plan"}


class _Wrapped(msgspec.Struct):
    plan: WrittenPlans
    has: tuple[str, ...] = ()


class _PatternKeys(msgspec.Struct):
    pattern: WrittenPatterns = {}
    include: tuple[str, ...] = ()


def _template_from(table: object, path: Path) -> PlanTemplate:
    if not isinstance(table, dict):
        return PlanTemplate(read_table(table, WrittenPlan))
    keys = {key: value for key, value in table.items() if key.lower() in ("pattern", "include")}
    patterns = _patterns(keys, path) if keys else {}
    if "plan" in map(str.lower, table):
        ours = {key: value for key, value in table.items() if key.lower() in ("plan", "has")}
        wrapped = read_table(ours, _Wrapped)
        return PlanTemplate(wrapped.plan, patterns, wrapped.has)
    table = {key: value for key, value in table.items() if key not in keys}
    with suppress(msgspec.ValidationError):  # Tidying a large plan costs as much as its proof.
        return PlanTemplate(msgspec.convert(table, WrittenPlan), patterns, under="")
    return PlanTemplate(read_table(table, WrittenPlan), patterns, under="")


def _patterns(keys: Table, path: Path) -> WrittenPatterns:
    from latchwork.formats.recipe_file import patterns_of

    read_table(keys, _PatternKeys)
    patterns = patterns_of(TableReader().tidy(keys, _PatternKeys), path)
    return read_table({"pattern": patterns}, _PatternKeys).pattern


def plan_json(plan: Plan) -> str:
    def line(value: object) -> bytes:
        return msgspec.json.format(msgspec.json.encode(value), indent=0)

    table = msgspec.to_builtins(written(plan))
    return b"".join(json_by_lines(table, ("nodes", "edges"), line)).decode()
