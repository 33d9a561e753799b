"""The `latchwork` command. A command imports what it needs when it runs, so that all start fast."""

import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from latchwork.cli.check import check
from latchwork.cli.generate import generate
from latchwork.cli.new import new
from latchwork.cli.plan import plan
from latchwork.cli.schema import schema
from latchwork.cli.studio import studio
from latchwork.cli.survey import survey
from latchwork.errors import LatchworkError
from latchwork.release import RELEASE

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (new, generate, plan, check, survey, studio, schema):
    takes_many_files = command in (generate, plan, survey)
    # Left to itself, the list of commands cuts each summary short.
    app.command(
        short_help=command.__doc__, context_settings={"allow_extra_args": takes_many_files}
    )(command)


def _show_release(wanted: bool) -> None:
    if wanted:
        print(f"latchwork {RELEASE}")
        raise typer.Exit


@app.callback()
def latchwork(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_release, help="Show the release.")
    ] = False,
) -> None:
    """Hand-made rooms in, proven levels out.

    Exit status: 0 good; 1 unsound or impossible; 2 bad input; 3 out of budget or undecided.
    """


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # A pipe's encoding may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="latchwork")
    except LatchworkError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
