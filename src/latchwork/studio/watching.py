"""Noticing that the designer has saved a file."""

import os
import re
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from pathlib import Path

import anyio
from watchfiles import Change, awatch

_ENDINGS = (
    r"|\.(toml|txt|json|xml|tm[xj]|ts[xj]|t[xj]|tiled-project|ldtkl?|tscn|tres"
    r"|png|jpe?g|bmp|gif|webp|ase|aseprite)"
)
"""The endings of the files that a recipe can depend on. A folder has none."""
_QUIET_MILLISECONDS, _MOST_MILLISECONDS = 25, 200
"""An editor saves in several steps, so a change counts after a pause, or after the maximum."""
_SECONDS_FOR_THE_PAGE = 0.5
"""After a change, the page's own requests get the workers first."""


class Watch:
    """Counts changes to the folders that a recipe is read from.

    Folders are watched and not files, because editors save by renaming, and new files may match.
    """

    def __init__(self, opened: Path) -> None:
        self.revision = 0
        self._home = str(opened.resolve().parent)
        self._endings = re.compile(f"{_ENDINGS}|{re.escape(opened.suffix)}", re.I)
        self._changed, self._closed = anyio.Event(), False

    async def run(self, folders: Callable[[], Awaitable[list[str]]]) -> None:
        """Watch until cancelled. `folders` is asked again after each change."""
        watched = set(await folders())
        while not self._closed:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._watch, watched | {self._home})
                async for _ in self.revisions():
                    await anyio.sleep(_SECONDS_FOR_THE_PAGE)
                    now = {*await folders(), *filter(os.path.isdir, watched)}
                    if now != watched:
                        watched = now
                        break
                tasks.cancel_scope.cancel()

    async def revisions(self) -> AsyncIterator[int]:
        """The current revision, and then each later one."""
        while not self._closed:
            changed = self._changed
            yield self.revision
            await changed.wait()

    def close(self) -> None:
        self._closed = True
        self._changed.set()

    async def _watch(self, folders: set[str]) -> None:
        while True:
            try:
                await self._watch_until_replaced(folders)
            except FileNotFoundError:
                await anyio.sleep(_SECONDS_FOR_THE_PAGE)
            except OSError as error:
                print(f"files cannot be watched, so reload after saving: {error}", file=sys.stderr)
                return

    async def _watch_until_replaced(self, folders: set[str]) -> None:
        """A folder that is removed and made again, as by a checkout, needs a new watch."""
        changes = awatch(
            *filter(os.path.isdir, folders),
            watch_filter=self._matters,
            step=_QUIET_MILLISECONDS,
            debounce=_MOST_MILLISECONDS,
            rust_timeout=_MOST_MILLISECONDS,
            yield_on_timeout=True,
            recursive=False,
        )
        is_first = True  # A file may have changed just before the watch began.
        async with aclosing(changes):
            async for changed in changes:
                if changed or is_first:
                    self._announce()
                if any(kind != Change.modified and file in folders for kind, file in changed):
                    return
                is_first = False

    def _matters(self, change: Change, file: str) -> bool:
        path = Path(file)
        return not path.name.startswith(".") and bool(self._endings.fullmatch(path.suffix))

    def _announce(self) -> None:
        self.revision += 1
        self._changed.set()
        self._changed = anyio.Event()
