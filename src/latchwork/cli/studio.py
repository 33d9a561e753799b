"""`latchwork studio`."""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from latchwork.errors import BadInput

_EXTRA = ("anyio", "starlette", "uvicorn", "watchfiles")


def studio(
    name: Annotated[
        str,
        typer.Argument(
            metavar="RECIPE", help="A recipe or a bundled example; or a level or a hand-made map."
        ),
    ],
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Default: 8717, or else a free one."),
    ] = None,
    legend: Annotated[
        str | None, typer.Option(metavar="RECIPE", help="The recipe by which to read a map.")
    ] = None,
    browser: Annotated[
        bool, typer.Option(help="Open the page in a browser, when run from a terminal.")
    ] = True,
) -> None:
    """Serve a page on which to see, replay and play levels while their files are edited."""
    if not all(map(find_spec, _EXTRA)):
        raise BadInput('the studio needs its extra: pip install "latchwork[studio]"')
    import webbrowser

    from latchwork.formats import find_recipe
    from latchwork.studio.desk import Source
    from latchwork.studio.server import HOST, Server, Studio, listen

    # Workers must not take a game's own `random.py`, say, for Python's.
    os.environ["PYTHONSAFEPATH"] = "1"
    source = Source(find_recipe(name), find_recipe(legend) if legend else None)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        url = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(f"The studio for {source.path.name} is at {url} (Ctrl+C ends it)", flush=True)
        if browser and sys.stdout.isatty():
            webbrowser.open(url)
        Server(Studio(source)).run([listener])
