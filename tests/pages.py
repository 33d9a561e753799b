"""Runs the examples on a page of the manual."""

import re
import shlex
import tomllib
from pathlib import Path

from latchwork import Recipe
from latchwork.formats.plan_file import read_plan
from latchwork.layouts.built_in import LAYOUTS
from latchwork.recipe.settings import Settings
from latchwork.tables import read_table

BLOCK = re.compile(r"^```(\w*)(?: (\S+))?\n(.*?)^```$", re.M | re.S)


def check_toml(text):
    """A whole recipe must make a level; a part of one must have sound keys."""
    table = tomllib.loads(text)
    if "nodes" in table:
        Path("plan.toml").write_text(text, "utf-8")
        read_plan(Path("plan.toml"))
    elif table.keys() & set(LAYOUTS) and "room" in table and "include" not in table:
        Recipe(table).generate(1)
    else:
        read_table(table, Settings)


def run_examples(page, command):
    """A block that has a file's name after its language is saved, for later blocks to use."""
    names = {"__name__": "__docs__"}
    for language, name, text in BLOCK.findall(page.read_text("utf-8")):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, "utf-8")
        if language == "python":
            exec(compile(text, str(page), "exec"), names)
        elif language == "toml":
            check_toml(text)
        elif language == "sh":
            for line in re.findall(r"^latchwork (?!studio)(.*)", text, re.M):
                stated = re.search(r"# exit (\d)", line)
                status, _, message = command(*shlex.split(line, comments=True))
                assert status == int(stated[1] if stated else 0), f"{line}\n{message}"
