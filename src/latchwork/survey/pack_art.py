"""The designer's art in a pack: named where it lies, or else copied with the levels."""

import os
from hashlib import sha256
from pathlib import Path

from msgspec import structs

from latchwork.errors import BadInput
from latchwork.formats.art_paths import relative_path, with_paths
from latchwork.formats.files import read_bytes
from latchwork.formats.side_files import write_with_side_files
from latchwork.level import Level
from latchwork.recipe.digest import digest_of
from latchwork.recipe.origin import Origin


class PackArt:
    """The art of the levels in `folder`. With `copies`, they use its copies in that folder."""

    def __init__(self, origin: Origin, folder: Path, copies: Path | None) -> None:
        self._origin, self._folder, self._copies = origin, folder, copies
        self._places = _places(origin, copies) if copies and origin.art_files else {}

    def identity(self) -> dict[str, object]:
        """The recipe's hash covers tiles, but neither their looks nor the paths to them."""
        paths = (Path(file) for file in self._origin.files())
        contents = (p.read_bytes() for p in paths if p.suffix.lower() != ".toml" and p.is_file())
        digests = sorted(sha256(each).digest() for each in contents)
        found: dict[str, object] = {"art": digest_of(b"".join(digests))}
        if self._copies:
            return found | {"art_folder": self._copies.name}
        recipe_folder = Path(self._origin.folder or "")
        return found | {"path_to_recipe": relative_path(recipe_folder, self._folder)}

    def copy(self) -> list[str]:
        """Write the copies that are missing. Gives a notice for each that differs or cannot be."""
        contents = {source: read_bytes(Path(source)) for source in self._places}
        files = {self._places[name]: data for name, data in contents.items() if data is not None}
        absent = [name for name, data in contents.items() if data is None]
        notices = write_with_side_files(files, (), self._origin.paths)
        return [*notices, *(f"{name} is missing, so the pack lacks it" for name in absent)]

    def relinked(self, level: Level) -> Level:
        if not (self._places and level.art):
            return level
        art = with_paths(level.art, lambda file: str(self._places[os.path.realpath(file)]))
        return structs.replace(level, art=art)


def _places(origin: Origin, copies: Path) -> dict[str, Path]:
    """Files keep their places relative to each other, so the links between them still hold."""
    if any(file.lower().endswith(".tscn") for file in origin.art_files):
        raise BadInput(
            "--with-art does not copy Godot scenes, since levels use those of your project;"
            " make the pack inside the project, without it"
        )
    rooms = {Path(part.file).absolute() for parts in origin.includes.values() for part in parts}
    # Another file may name one through a symbolic link, and then it is needed under that name too.
    linked = {
        str(path) for file in origin.art_files if (path := Path(file).absolute()) not in rooms
    }
    files = sorted({*map(os.path.normpath, linked), *map(os.path.realpath, origin.art_files)})
    try:
        root = os.path.commonpath([Path(file).parent for file in files])
    except ValueError:
        raise BadInput("--with-art needs all of the art to be on one drive") from None
    return {file: copies / Path(file).relative_to(root) for file in files}
