"""What the commands that work through many seeds share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count

import click

from latchwork.cli.options import tell

INTERRUPTED = 130

seeds_option = partial(click.option, "--seeds", metavar="A..B", help="Every seed from A to B.")
where_option = click.option(
    "--where", metavar="EXPR", help='Only seeds that match, as in "route > 120 and loops >= 2".'
)
first_option = click.option(
    "--first", type=int, metavar="N", help="Stop when N seeds have been found."
)
measure_option = click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="NAME",
    help="A measure to take: a usual one, the expensive `clearing`, or FILE.py:FUNCTION.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Worker processes. Default: one for each core.",
)


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        tell("interrupted: what is done is kept, and the same command goes on from there")
        raise


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """A bar, if the output is a terminal. It runs no thread, since workers may be forked."""
    if not sys.stderr.isatty():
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


def reporting_resume(progress: Callable[[int, int], None]) -> Callable[[int, int], None]:
    """A survey first reports its progress before any work, so what is done by then was kept."""
    calls = count()

    def advance(done: int, total: int) -> None:
        if not next(calls) and done:
            tell(f"resuming: {done:,} of {total:,} seeds were done before")
        progress(done, total)

    return advance
