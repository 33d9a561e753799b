"""The `latchwork` command. A command imports what it needs when it runs, so that all start fast."""

import sys
from io import TextIOWrapper

import click

from latchwork.cli.check import check
from latchwork.cli.convert import convert
from latchwork.cli.generate import generate
from latchwork.cli.many import INTERRUPTED
from latchwork.cli.new import new
from latchwork.cli.options import TYPED
from latchwork.cli.plan import plan
from latchwork.cli.schema import schema
from latchwork.cli.serve import serve
from latchwork.cli.studio import studio
from latchwork.cli.survey import survey
from latchwork.errors import LatchworkError
from latchwork.release import RELEASE


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[TYPED] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except LatchworkError as error:
            print(error, file=sys.stderr)
            sys.exit(error.exit_status)
        except KeyboardInterrupt:  # Click would exit with 1, which here means unsound.
            sys.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[new, generate, plan, check, survey, studio, convert, serve, schema],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(RELEASE, message="%(prog)s %(version)s", help="Show the release.")
def latchwork() -> None:
    """Hand-made rooms in, proven levels out.

    Exit status: 0 good; 1 unsound or impossible; 2 bad input; 3 out of budget or undecided.
    """


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # A pipe's encoding may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    latchwork(arguments, prog_name="latchwork")
