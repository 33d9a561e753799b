"""What the commands that work through many seeds share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Annotated

import typer

from latchwork.cli.options import tell

INTERRUPTED = 130

WhereOption = Annotated[
    str | None,
    typer.Option(metavar="EXPR", help='Only such seeds, as in "route > 120 and loops >= 2".'),
]
FirstOption = Annotated[
    int | None, typer.Option(metavar="N", help="Stop when so many seeds have been found.")
]
MeasureOption = Annotated[
    list[str] | None,
    typer.Option(
        "--measure",
        metavar="NAME",
        help="A measure to take: a usual one, the costly `clearing`, or FILE.py:FUNCTION.",
    ),
]
JobsOption = Annotated[
    int | None, typer.Option(metavar="N", help="Worker processes. Default: one for each core.")
]


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        tell("interrupted: what is done is kept, and the same command goes on from there")
        raise typer.Exit(INTERRUPTED) from None


@contextmanager
def progress_bar(
    description: str, *, is_wanted: bool = True
) -> Iterator[Callable[[int, int], None]]:
    """A bar, if somebody is watching. It runs no thread, since workers may be forked."""
    if not (is_wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    drawn_at = 0.0

    def advance(done: int, total: int) -> None:
        nonlocal drawn_at
        if not bar.tasks:
            bar.add_task(description, total=total, completed=done)
        bar.update(bar.task_ids[0], completed=done)
        if done == total or bar.get_time() > drawn_at + 0.1:
            drawn_at = bar.get_time()
            bar.refresh()

    with bar:
        yield advance


def telling_of_resume(progress: Callable[[int, int], None]) -> Callable[[int, int], None]:
    """A survey first tells its progress before any work, so what is done by then was kept."""
    calls = count()

    def advance(done: int, total: int) -> None:
        if not next(calls) and done:
            tell(f"resuming: {done:,} of {total:,} seeds were done before")
        progress(done, total)

    return advance
