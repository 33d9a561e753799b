"""Recipes in TOML, and the files of rooms that they include."""

import glob
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import structs

from latchwork.errors import BadInput, Fault
from latchwork.formats import editors, recipe_art
from latchwork.formats.files import parse_toml, read_text, refusal
from latchwork.kit import Source
from latchwork.kit.chunks import chunk_key, source_key
from latchwork.kit.kit import MAX_ROOMS
from latchwork.phrases import listing
from latchwork.recipe import Recipe
from latchwork.recipe.included_patterns import BUNDLED, with_included_patterns
from latchwork.recipe.merge import with_overrides
from latchwork.recipe.origin import Included, Origin
from latchwork.recipe.settings import Settings
from latchwork.tables import Table, TableReader, read_table

MAX_INCLUDE_DEPTH = 16
_ROOM_HEADER = re.compile(r"""^[ \t]*\[\s*room\s*\.\s*["']?(.+?)["']?\s*\]""", re.M | re.I)

_MAP = re.compile(r"""\bmap[ \t]*=[ \t]*('{3}|"{3}|'|")\n?(.*?)\1""", re.S | re.I)


def read_recipe(path: Path, overrides: Mapping[str, object] | None = None) -> Recipe:
    text = read_text(path)
    table = parse_toml(text, path)
    # The recipe will report faulty keys; here it only matters what it includes.
    tidied = TableReader().tidy(with_overrides(table, overrides or {}), Settings)
    stages = tidied.get("stage") if isinstance(tidied.get("stage"), list) else []
    parts = [tidied, *(TableReader().tidy(stage, Settings) for stage in stages)]
    library = _Library(path)
    includes = {p: library.matching(p, path, 0) for part in parts for p in _patterns(part)}
    folder = path.parent.resolve()
    if library.faults:
        place = Origin(str(path), folder=str(folder))
        raise BadInput(*map(place.with_relative_paths, library.faults))
    art_files = frozenset(map(str, recipe_art.art_files(includes, parts, folder)))
    sources = _sources(text, tidied, path)
    for part in parts:
        sources |= _chunk_sources(text, part, path)
    origin = Origin(str(path), sources, includes, str(folder), art_files)
    recipe = Recipe(table, origin=origin, overrides=[overrides] if overrides else [])
    recipe_art.check_art(recipe)
    recipe_art.refuse_unused_keys(recipe)
    return recipe


def read_override(text: str) -> tuple[str, object]:
    """The dotted key and the value of `KEY=VALUE`."""
    match = re.fullmatch(r"""((?:"[^"]*"|'[^']*'|[^="'])+)=(.*)""", text, re.S)
    if not match:
        raise BadInput(f"--set takes KEY=VALUE, as in grow.core_rooms=40, and not {text!r}")
    key, value = match[1].strip(), match[2].strip()
    if value.lower() in ("true", "false"):
        return key, value.lower() == "true"
    # Shells remove quotes, so a bare word is text.
    if re.fullmatch(r"[^\W\d][\w -]*", value):
        return key, value
    try:
        return key, parse_toml(f"value = {value}", f"--set {key}")["value"]
    except BadInput as error:
        advice = (
            """Text goes in quotes, and the whole in others for the shell: --set 'has=["lamp"]'"""
        )
        raise BadInput(f"{error}\n{advice}") from None


def read_settings(path: Path) -> Settings:
    """A recipe's keys, with no need for rooms or a layout: enough for its legend and movement."""
    return read_table(parse_toml(read_text(path), path), Settings, str(path))


def patterns_of(table: Table, path: Path) -> Table:
    """The patterns that a plan's file writes or includes. The table must be valid."""
    library, includes = _Library(path), _patterns(table)
    parts = [part for pattern in includes for part in library.matching(pattern, path, 0)]
    if library.faults:
        raise BadInput(*library.faults)
    return with_included_patterns(table.get("pattern", {}), includes, parts)


class _Library:
    """Reads each included file once, however many patterns match it."""

    def __init__(self, recipe: Path) -> None:
        self._read: dict[Path, list[Included]] = {recipe.resolve(): []}
        self.faults: list[Fault] = []

    def matching(self, pattern: str, beside: Path, depth: int) -> list[Included]:
        if depth > MAX_INCLUDE_DEPTH:
            raise refusal(beside, f"includes are nested past the limit of {MAX_INCLUDE_DEPTH}")
        if pattern == BUNDLED:
            return []
        found = sorted(_glob(pattern, beside))
        if not found:
            message = f"{pattern!r} matches no file"
            if os.path.isdir(beside.parent / pattern):  # noqa: PTH112
                message += f"; for a folder's rooms, write {pattern.rstrip('/')}/*.toml or the like"
            elif pattern.lower().startswith("latchwork:"):
                message += f"; the bundled patterns are {BUNDLED!r}"
            self.faults.append(Fault(message, file=str(beside), key="include"))
        parts = [part for path in found for part in self._parts(path, depth)]
        # A level that was saved among its rooms must not become one of them on the next run.
        parts = [part for part in parts if not editors.is_output(part)] or parts
        return list({part.file: part for part in parts}.values())

    def _parts(self, path: Path, depth: int) -> list[Included]:
        real = path.resolve()
        if real not in self._read:
            self._read[real] = []  # So that files which include each other come to an end.
            try:
                self._read[real] = self._included(path, depth)
            except BadInput as error:
                self.faults += error.faults
        return self._read[real]

    def _included(self, path: Path, depth: int) -> list[Included]:
        ending, name = path.suffix.lower(), path.stem
        if ending == ".toml":
            return self._toml_rooms(path, depth)
        if ending == ".txt":
            rooms, sources = {name: {"map": read_text(path)}}, {name: Source(str(path), 1)}
            return [Included(str(path), rooms, sources=sources)]
        if ending in editors.ENDINGS:
            return [editors.included(path.absolute())]
        endings = listing([".toml", ".txt", *editors.ENDINGS], 20)
        raise refusal(path, f"only {endings} files can be included")

    def _toml_rooms(self, path: Path, depth: int) -> list[Included]:
        """A file's rooms and all that goes with them. So a recipe can include another."""
        text, reader = read_text(path), TableReader(str(path))
        table = reader.tidy(parse_toml(text, path), Settings)
        reader.convert(table, Settings)
        if reader.faults:
            raise BadInput(*reader.faults)
        defaults = table.get("room_defaults", {})
        rooms = {name: defaults | room for name, room in table.get("room", {}).items()}
        legend, mapping = table.get("legend", {}), table.get("mapping", {})
        found = _sources(text, table, path)
        sources = {
            name: structs.replace(
                found.get(name, Source(str(path))), defaults=frozenset(defaults.keys() - room)
            )
            for name, room in table.get("room", {}).items()
        }
        patterns = with_included_patterns(table.get("pattern", {}), _patterns(table), ())
        sources |= _chunk_sources(text, table, path)
        chunks = table.get("chunk", {})
        own = Included(str(path), rooms, legend, sources, mapping, patterns=patterns, chunks=chunks)
        nested = (self.matching(pattern, path, depth + 1) for pattern in _patterns(table))
        return [own, *(part for parts in nested for part in parts)]


def _patterns(table: object) -> list[str]:
    patterns = table.get("include") if isinstance(table, dict) else None
    return [p for p in patterns if isinstance(p, str)] if isinstance(patterns, list) else []


def _glob(pattern: str, beside: Path) -> Iterator[Path]:
    """The files that a pattern matches. The letter case of their names does not count."""
    pattern = pattern.replace("\\", "/").replace("\0", "")
    folder, name = os.path.split(pattern)
    if (beside.parent / pattern).is_file():
        yield beside.parent / pattern
        return
    any_case = str(Path(folder, re.sub(r"\[[^]]*\]|[A-Za-z]", _either_case, name)))
    # Unlike Path.glob, this takes absolute patterns and skips hidden files.
    matches = glob.iglob(any_case, root_dir=beside.parent, recursive=True)  # noqa: PTH207
    for number, match in enumerate(matches):
        if number >= MAX_ROOMS:
            raise refusal(beside, f"{pattern!r} matches more than the limit of {MAX_ROOMS} files")
        if (path := beside.parent / match).is_file():
            yield path


def _either_case(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) > 1 else f"[{match[0].lower()}{match[0].upper()}]"


def _chunk_sources(text: str, table: object, path: Path) -> dict[str, Source]:
    """Each chunk's key in its own file, and the line on which its map begins."""
    named = table.get("chunk") if isinstance(table, dict) else None
    if not isinstance(named, dict):
        return {}
    lines, line, position = dict[str, int](), 1, 0
    for match in _MAP.finditer(text):
        line, position = line + text.count("\n", position, match.start(2)), match.start(2)
        lines.setdefault(match[2], line)
    return {
        source_key(name, drawn): Source(str(path), lines.get(drawn), key=chunk_key(name, number))
        for name, chunks in named.items()
        for number, chunk in enumerate(chunks if isinstance(chunks, list) else ())
        if isinstance(chunk, dict) and isinstance(drawn := chunk.get("map"), str)
    }


def _sources(text: str, table: Table, path: Path) -> dict[str, Source]:
    """The line on which each room's map begins, where it stands in the file just as it reads."""
    rooms = table.get("room")
    headers = list(_ROOM_HEADER.finditer(text))
    ends = [*(header.start() for header in headers[1:]), len(text)]
    sources, line, position = {}, 1, 0
    for header, end in zip(headers, ends, strict=False):
        room = rooms.get(header[1]) if isinstance(rooms, dict) else None
        drawing = room.get("map") if isinstance(room, dict) else None
        if isinstance(drawing, str) and (found := text.find(drawing, header.end(), end)) >= 0:
            line, position = line + text.count("\n", position, found), found
            sources[header[1]] = Source(str(path), line)
    return sources
