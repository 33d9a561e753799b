"""The arguments that several commands share."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from latchwork.chance import MAX_SEED_DIGITS, MAX_SEEDS, Seed
from latchwork.errors import BadInput
from latchwork.phrases import listing

if TYPE_CHECKING:
    from latchwork.recipe import Recipe


CAUSES_SHOWN = 10
TYPED = "latchwork.typed"
"""The key in Click's `meta` for the arguments in their order, which its parser does not keep."""
TAKES_MANY_FILES = {"allow_extra_args": True}
ABOUT_RECIPES = "RECIPE is a recipe's file or folder, or a bundled example's name."

recipe_argument = click.argument("name", metavar="RECIPE")
seed_option = click.option(
    "--seed", metavar="S", help="An integer or any text. Default: a fresh one."
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set a key of the recipe to a TOML value.",
)
stage_option = click.option(
    "--stage", default=1, metavar="N", help="Which [[stage]], counting from 1."
)
legend_option = click.option(
    "--legend", metavar="RECIPE", help="The [legend] and [movement] of hand-made maps."
)
outputs_option = partial(
    click.option, "-o", "--output", "outputs", multiple=True, metavar="FILE..."
)


def open_recipe(name: str, settings: Sequence[str]) -> "Recipe":
    from latchwork.formats.recipe_file import read_recipe

    return read_recipe(recipe_path(name), overrides_of(settings))


def recipe_path(name: str) -> Path:
    from latchwork.formats import editors, find_recipe
    from latchwork.formats.files import COMPACT_ENDING

    path = find_recipe(name)
    if path.suffix.lower() in (".json", COMPACT_ENDING, *editors.ENDINGS):
        raise BadInput(
            f"{name}: a recipe is a .toml file. Rooms go in a recipe's `include`;"
            " a level or a map opens with `latchwork check` or `latchwork studio`"
        )
    return path


def overrides_of(settings: Sequence[str]) -> dict[str, object]:
    from latchwork.formats.recipe_file import read_override

    return dict(read_override(_quoted(each)) for each in settings)


def _quoted(setting: str) -> str:
    """The shell removes the quotes from `require="route > 40"`, and a filter is always text."""
    key, _, value = setting.partition("=")
    if key.strip().lower() != "require" or value.lstrip().startswith(("'", '"')):
        return setting
    return f"require={json.dumps(value, ensure_ascii=False)}"


def seed_range(text: str) -> range:
    """The seeds of `A..B`, with both ends."""
    match = re.fullmatch(r"\s*(-?[0-9]{1,99})\s*\.\.\s*(-?[0-9]{1,99})\s*", text)
    if not match or int(match[1]) > int(match[2]):
        raise BadInput(f"--seeds takes A..B with A at most B, as in 1..100, and not {text!r}")
    if max(abs(int(end)) for end in match.groups()) >= 10**MAX_SEED_DIGITS:
        raise BadInput(f"--seeds {text} is past the limit of {MAX_SEED_DIGITS} digits")
    seeds = range(int(match[1]), int(match[2]) + 1)
    if len(seeds) > MAX_SEEDS:
        raise BadInput(f"--seeds {text} is past the limit of {MAX_SEEDS:,} seeds")
    return seeds


def output_path(pattern: str, seed: Seed, stage: int = 1) -> Path:
    """Fill in `{seed}` and `{stage}`. A seed made safe gets a digest, so that no two collide."""
    name = str(seed)
    if not re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[\w-]{1,60}", name, re.A | re.I):
        safe = re.sub(r"[^\w-]+", "_", name, flags=re.A)[:40]
        name = f"{safe}-{sha256(name.encode()).hexdigest()[:8]}"
    return Path(pattern.replace("{stage}", str(stage)).replace("{seed}", name))


def recipe_and_outputs(name: str, outputs: Sequence[str]) -> tuple[str, list[str]]:
    """Of `-o a b c` the parser takes only the first, and may take the second for the recipe."""
    context = click.get_current_context()
    for value in context.params.values():
        if isinstance(value, str) and value in _options_of(context):
            raise BadInput(f"the option before {value} needs a value")
    for setting in context.params.get("settings", ()):
        if "=" not in setting:
            raise BadInput(f"--set takes KEY=VALUE with no space, as in {setting}=40")
    for word in context.args:
        if re.match(r"\w+(\.\w+)+=", word):
            raise BadInput(f"unexpected {word!r}; each KEY=VALUE needs a --set of its own")
    if context.args and not outputs:
        raise BadInput(f"unexpected {context.args[0]!r}; files to write come after -o")
    words = [name, *context.args]
    recipes = [word for word in words if Path(word).suffix.lower() in ("", ".toml")]
    if not recipes and context.args and name not in _before_outputs(context):
        # A wrong guess would write over the file that was to be read.
        raise BadInput(f"put the file to read before -o, as it may be any of {listing(words)}")
    name = recipes[0] if recipes else name
    words.remove(name)
    return name, [*outputs, *words]


def _before_outputs(context: click.Context) -> Iterator[str]:
    return takewhile(lambda word: not word.startswith(("-o", "--output")), context.meta[TYPED])


def _options_of(context: click.Context) -> list[str]:
    return [word for each in context.command.params for word in each.opts if word.startswith("-")]


def tell(message: object) -> None:
    print(message, file=sys.stderr)
