"""Redraw the plans of docs/plans.md, and the bundled patterns: `python docs/draw/plans.py`."""

import tomllib
from pathlib import Path

from latchwork.chance import Chance
from latchwork.formats.plan_svg import plan_svg
from latchwork.logic.plan_template import PlanTemplate
from latchwork.logic.written_plan import WrittenPlan
from latchwork.recipe.included_patterns import bundled_patterns
from latchwork.tables import read_table

PAGE = Path(__file__).parents[1] / "plans.md"


def draw(table: dict[str, object], name: str) -> None:
    template = PlanTemplate(read_table(table, WrittenPlan))
    picture = plan_svg(template.draw(template.choices[0], Chance("picture/1")).plan)
    (PAGE.parent / "pictures" / f"{name}.svg").write_bytes(picture.encode())


if __name__ == "__main__":
    example = PAGE.read_text("utf-8").split("```toml harbour.toml")[1].split("```")[0]
    draw(tomllib.loads(example)["plan"], "plan")
    for name, pattern in bundled_patterns().items():
        draw(
            {key: pattern[key] for key in pattern if key != "local"}
            | {"edges": pattern.get("edges", [])},
            f"pattern_{name}",
        )
