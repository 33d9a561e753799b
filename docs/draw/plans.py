"""Redraw the plan that docs/plans.md writes out: `python docs/draw/plans.py`."""

import tomllib
from pathlib import Path

from latchwork.formats.plan_file import plan_from
from latchwork.formats.plan_svg import plan_svg

PAGE = Path(__file__).parents[1] / "plans.md"

if __name__ == "__main__":
    example = PAGE.read_text("utf-8").split("```toml harbour.toml")[1].split("```")[0]
    picture = plan_svg(plan_from(tomllib.loads(example), PAGE))
    (PAGE.parent / "pictures" / "plan.svg").write_bytes(picture.encode())
