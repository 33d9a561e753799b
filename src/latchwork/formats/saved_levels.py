"""Finding a saved level: in a file of its own, or in either kind of pack."""

import os
from pathlib import Path

from msgspec import Struct

from latchwork.chance import Seed, as_seed
from latchwork.formats.compact_pack import CompactPack, no_such_seed
from latchwork.formats.files import COMPACT_ENDING, parse_json, read_text, refusal
from latchwork.formats.level_json import MAX_LEVEL_BYTES, read_level
from latchwork.level import Level

INDEX = "index.json"
ONLY_JSON = "only a level that was saved as JSON can be read back"


class _ListedFile(Struct):
    seed: int
    file: str


class _ListedFiles(Struct):
    levels: list[_ListedFile]


def saved_level(path: Path, seed: Seed | None) -> Level:
    seed = None if seed is None else as_seed(seed)
    if path.suffix.lower() == COMPACT_ENDING:
        return CompactPack(path).level(seed)
    if os.path.isdir(path):  # noqa: PTH112
        return _listed_level(path / INDEX, seed)
    if path.name == INDEX and seed is not None:
        return _listed_level(path, seed)
    level = read_level(path)
    if seed not in (None, level.seed):
        raise refusal(path, f"this is the level of seed {level.seed!r}, and not a pack")
    return level


def _listed_level(index: Path, seed: Seed | None) -> Level:
    listed = parse_json(read_text(index, MAX_LEVEL_BYTES), index, _ListedFiles).levels
    for entry in listed:
        if entry.seed == seed:
            if not entry.file.lower().endswith(".json"):
                raise refusal(index.parent / entry.file, ONLY_JSON)
            return read_level(index.parent / entry.file)
    raise refusal(index.parent, no_such_seed(seed, [entry.seed for entry in listed]))
