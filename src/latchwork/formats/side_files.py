"""Saving levels with their side files: the tilesets and images that the user did not name.

A side file's name holds a digest of its intended content. So a file of that name is the right
one for a new map, and if it differs, it is the designer's version of the same tiles.
"""

from collections.abc import Collection, Mapping
from pathlib import Path

from latchwork.formats.file_state import FileState, state_of
from latchwork.formats.files import refuse_to_overwrite, write_whole

NOTICES = {
    FileState.EDITED: "has changed since it was written, and is kept; delete it to remake it",
    FileState.DAMAGED: "is damaged, and the maps beside it use it; delete it to remake it",
}


def write_with_side_files(
    files: Mapping[Path, bytes], named: Collection[Path], sources: Collection[str]
) -> list[str]:
    """Write the `named` files, and any of the others that is missing. No other is replaced.

    Gives a notice for each side file that differs. `sources` are the files of the input.
    """
    refuse_to_overwrite(sources, named)
    states = {path: state_of(path, files[path]) for path in files if path not in named}
    missing = [path for path, state in states.items() if state is FileState.MISSING]
    # Side files go first, so that no map is ever there without them.
    wanted = {path: files[path] for path in (*missing, *named)}
    write_whole(wanted, never_replace=missing, durable=bool(missing))
    return [f"{path} {NOTICES[state]}" for path, state in states.items() if state in NOTICES]
