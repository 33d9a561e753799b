"""Opening the page in a browser, without showing its token to the machine's other users."""

import os
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def opened_in_browser(url: str) -> Iterator[None]:
    """On Linux anyone can read a command line, so the browser gets a private file's name."""
    with TemporaryDirectory(prefix="latchwork-") as folder:
        if sys.platform in ("darwin", "win32"):
            webbrowser.open(url)
        elif _is_browser_confined():
            webbrowser.open(url.partition("#")[0])  # To save, the page asks for the full address.
        else:
            redirect = Path(folder, "studio.html")
            redirect.write_text(f'<meta http-equiv="refresh" content="0;url={url}">', "utf-8")
            webbrowser.open(redirect.as_uri())
        yield


def _is_browser_confined() -> bool:
    """A snap has a temporary folder of its own, and from WSL the browser is that of Windows."""
    snaps = (Path("/snap/bin", name) for name in ("firefox", "chromium"))
    return "WSL_DISTRO_NAME" in os.environ or any(map(Path.exists, snaps))
