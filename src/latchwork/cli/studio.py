"""`latchwork studio`."""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec

import click

from latchwork.cli import options
from latchwork.errors import BadInput

_EXTRA = ("anyio", "starlette", "tomlkit", "uvicorn", "watchfiles")


@click.command(epilog=f"{options.ABOUT_RECIPES} A level or a hand-made map will do too.")
@options.recipe_argument
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8717, or else a free one."
)
@options.legend_option
@click.option(
    "--browser/--no-browser",
    default=True,
    help="Open the page in a browser, when run from a terminal.",
)
def studio(name: str, port: int | None, legend: str | None, browser: bool) -> None:
    """See, replay and play levels while their files are edited."""
    if not all(map(find_spec, _EXTRA)):
        raise BadInput('the studio needs its extra: pip install "latchwork[studio]"')
    import webbrowser

    from latchwork.formats import find_recipe
    from latchwork.studio.server import HOST, Server, Studio, listen
    from latchwork.studio.workspace import OpenedFile

    # Workers must not take a game's own `random.py`, say, for Python's.
    os.environ["PYTHONSAFEPATH"] = "1"
    source = OpenedFile(find_recipe(name), find_recipe(legend) if legend else None)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        application = Studio(source)
        # A browser sends the part after the `#` to no server, so it gets into no log.
        url = f"http://{HOST}:{listener.getsockname()[1]}/#token={application.token.text}"
        print(f"The studio for {source.path.name} is at {url} (Ctrl+C ends it)", flush=True)
        if browser and sys.stdout.isatty():
            webbrowser.open(url)
        Server(application).run([listener])
