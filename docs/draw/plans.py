"""Redraw the manual's plans, and the bundled patterns: `python docs/draw/plans.py`."""

import tomllib
from pathlib import Path

from latchwork import Plan, Recipe
from latchwork.formats.plan_file import plan_for_seed
from latchwork.formats.plan_svg import plan_svg
from latchwork.logic.plan_template import PlanTemplate
from latchwork.logic.written_plan import WrittenPlan
from latchwork.recipe.included_patterns import bundled_patterns
from latchwork.tables import Table, read_table

DOCS = Path(__file__).parents[1]


def example(page: str, name: str) -> Table:
    text = (DOCS / page).read_text("utf-8")
    return tomllib.loads(text.split(f"```toml {name}")[1].split("```")[0])


def drawn(table: Table) -> Plan:
    return plan_for_seed(PlanTemplate(read_table(table, WrittenPlan)), 1)


def save(plan: Plan, name: str) -> None:
    (DOCS / "pictures" / f"{name}.svg").write_bytes(plan_svg(plan).encode())


if __name__ == "__main__":
    save(drawn(example("plans.md", "harbour.toml")["plan"]), "plan")
    for seed in 1, 2:
        save(Recipe(example("varying-plans.md", "keep.toml")).plan(seed), f"keep_{seed}")
    for name, pattern in bundled_patterns().items():
        keys = {key: value for key, value in pattern.items() if key != "local"}
        save(drawn({"edges": [], **keys}), f"pattern_{name}")
