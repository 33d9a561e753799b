"""The arguments that several commands share."""

import re
import sys
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from latchwork.chance import MAX_SEEDS, Seed
from latchwork.errors import BadInput

if TYPE_CHECKING:
    from latchwork.recipe import Recipe


RecipeName = Annotated[
    str, typer.Argument(metavar="RECIPE", help="A recipe's file, or a bundled example's name.")
]
SeedOption = Annotated[
    str | None, typer.Option(metavar="S", help="An integer or any text. Default: a fresh one.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Set a key of the recipe to a TOML value."),
]
StageOption = Annotated[int, typer.Option(metavar="N", help="Which [[stage]], counting from 1.")]


def open_recipe(name: str, settings: Sequence[str] | None = None) -> "Recipe":
    from latchwork.formats import editors, find_recipe
    from latchwork.formats.recipe_file import read_override, read_recipe

    path = find_recipe(name)
    if path.suffix.lower() in (".json", *editors.ENDINGS):
        raise BadInput(
            f"{name}: a recipe is a .toml file. Rooms go in a recipe's `include`;"
            " a level or a map opens with `latchwork check` or `latchwork studio`"
        )
    return read_recipe(path, dict(map(read_override, settings or ())))


def seed_range(text: str) -> range:
    """The seeds of `A..B`, with both ends."""
    match = re.fullmatch(r"\s*(-?[0-9]{1,15})\s*\.\.\s*(-?[0-9]{1,15})\s*", text)
    if not match or int(match[1]) > int(match[2]):
        raise BadInput(f"--seeds takes A..B with A at most B, as in 1..100, and not {text!r}")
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


def output_files(context: typer.Context, outputs: Sequence[str] | None) -> list[str]:
    """The files of `-o a b c`, of which the parser takes only the first."""
    for word in context.args:
        if re.match(r"\w+(\.\w+)+=", word):
            raise BadInput(f"unexpected {word!r}; each KEY=VALUE needs a --set of its own")
    if context.args and not outputs:
        raise BadInput(f"unexpected {context.args[0]!r}; files to write come after -o")
    return [*(outputs or ()), *context.args]


def tell(message: object) -> None:
    print(message, file=sys.stderr)
