"""A level drawn in the terminal, as large as its width allows."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from latchwork.formats.pictures import palette
from latchwork.formats.pictures.looks import Looks, printable
from latchwork.formats.pictures.marks import Colour
from latchwork.formats.pictures.room_groups import (
    area_tiles,
    door_label,
    door_tiles,
    floor_colour,
    wall_colour,
)
from latchwork.formats.pictures.signs import Sign
from latchwork.formats.pictures.surfaces import describe
from latchwork.formats.text_map import characters, portal_character
from latchwork.level.model import Level
from latchwork.movement.terrain import OUTSIDE, WALL

MAX_ENTRIES = 24
_PLAIN_LEGEND = {"@": "start", "G": "goal", "+": "door", "$": "item", "m": "mob"}


def show(level: Level, console: Console | None = None) -> None:
    """Print a level's map. Piped, it is the level's plain text, however wide."""
    (console or Console()).print(TerminalMap(level), crop=False)


class TerminalMap:
    """A level's map and a short legend, for `rich` to print."""

    def __init__(self, level: Level) -> None:
        self.level = level

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        level, width = self.level, max(options.max_width, 1)
        columns = min(level.width, width) if console.is_terminal else level.width
        # With sixteen colours, floors would look alike, and walls would look like the outside.
        colourful = console.color_system in ("256", "truecolor") and not console.no_color
        view = _View.of(level, columns)
        if colourful and not options.ascii_only:
            yield from _in_colour(level, view, width)
        else:
            yield from _plain(level, view, console.is_terminal)
        if columns < level.width:
            yield Text("Shrunk to fit. Save a .png or a .txt to see every tile.", "dim")


class _View(NamedTuple):
    """The tiles that are shown: `picks[row, column]` is a tile's place in reading order."""

    picks: NDArray[np.int64]
    columns: int
    width: int

    @classmethod
    def of(cls, level: Level, columns: int) -> "_View":
        """Where several tiles share a place, a door or a wall is shown, so rooms stay whole."""
        tiles = level.tiles
        rank = (tiles != OUTSIDE) + 2 * door_tiles(level).astype(np.int8)
        if level.width <= 3 * columns:
            rank += tiles == WALL
        else:  # Any smaller, and the walls would be all that is left.
            rank = (tiles != OUTSIDE).astype(np.int8) + (tiles > WALL)
        best = rank.astype(np.int64) * tiles.size + np.arange(tiles.size).reshape(tiles.shape)
        for axis, length in enumerate(tiles.shape):
            places = np.arange(length) * columns // level.width
            best = np.maximum.reduceat(best, np.unique(places, return_index=True)[1], axis)
        return cls(best % tiles.size, columns, level.width)

    def place(self, coordinate: float) -> int:
        return int(coordinate + 0.5) * self.columns // self.width


def _plain(level: Level, view: _View, with_legend: bool) -> RenderResult:
    whole = characters(level)
    grid = whole.take(view.picks)
    ends = [tile for portal in level.portals for tile in portal.tiles]
    for x, y in (*ends, *((entity.x, entity.y) for entity in (level.goal, level.start))):
        grid[view.place(y), view.place(x)] = whole[y, x]
    if with_legend:
        yield from _floor_names(level, view, 1)
    yield from (Segment(row.tobytes().decode() + "\n") for row in grid)
    if with_legend:
        shown = grid.tobytes().decode()
        portals = [f"{portal_character(p)} {printable(p.kind)}" for p in level.portals]
        entries = [f"{c} {label}" for c, label in _PLAIN_LEGEND.items() if c in shown]
        yield Text("  ".join([*entries, *portals[:MAX_ENTRIES]]))


def _floor_names(level: Level, view: _View, characters_a_tile: int) -> RenderResult:
    line = ""
    for number, floor in enumerate(level.floors):
        column = view.place(floor.x) * characters_a_tile
        line = line[:column].ljust(column) + f"Floor {number}"
    if line:
        yield Text(line, "bold", no_wrap=True, overflow="crop")


class _Cell(NamedTuple):
    """Characters on a background. Outside the level there is no background."""

    text: str = "  "
    back: Colour | None = None
    ink: Colour | None = None
    bold: bool = False

    @property
    def style(self) -> Style:
        ink, back = (colour.hex if colour else None for colour in (self.ink, self.back))
        return Style(color=ink, bgcolor=back, bold=self.bold or None)


def _in_colour(level: Level, view: _View, width: int) -> RenderResult:
    """Two characters to a tile if they fit, or else two tiles to a character. Both are square."""
    roomy = 2 * level.width <= width
    looks = Looks.of(level) if roomy else Looks.of(level).coarse()
    rows = _ground(level, looks, view)
    if not roomy:
        rows += [[_Cell()] * view.columns] * (len(rows) % 2)
        rows = [list(map(_halves, *pair)) for pair in zip(rows[::2], rows[1::2], strict=True)]
    for sign, cell in reversed(_signs(looks)):
        for x, y in sign.spots:
            row, column = rows[view.place(y) // (1 if roomy else 2)], view.place(x)
            text, back, *_ = row[column]
            row[column] = cell._replace(text=cell.text.ljust(len(text)), back=cell.back or back)
    yield from _floor_names(level, view, 1 + roomy)
    for row in rows:
        yield from (Segment(cell.text * len(list(run)), cell.style) for cell, run in groupby(row))
        yield Segment.line()
    yield Segment.line()
    yield _legend(dict(_entries(level, looks, roomy)), width)


def _ground(level: Level, looks: Looks, view: _View) -> list[list[_Cell]]:
    floors = {room: _Cell(back=group.colour) for group in looks.room_groups for room in group.rooms}
    terrain = {OUTSIDE: _Cell(), WALL: _Cell(back=wall_colour(level))} | {
        index: _Cell(look.characters, look.colour, look.colour.toward(palette.INK, 0.6))
        for index, look in looks.surfaces.items()
    }
    kinds = {sign.label: _Cell("++", sign.colour, palette.INK) for sign in looks.doors}
    doors = {
        y * level.width + x: kinds[door_label(door.kind)]
        for door in level.doors
        for x, y in door.tiles
    }
    tiles = level.tiles.astype(np.int64)
    for number, area in enumerate(looks.areas, len(level.terrain)):
        tiles[area_tiles(level, area)[1] & (level.tiles == WALL)] = number
        terrain[number] = _Cell(back=area.wall)
    grids = view.picks, tiles.take(view.picks), looks.owners.take(view.picks)
    bare = _Cell(back=floor_colour(level))
    return [
        [doors.get(pick) or terrain.get(tile) or floors.get(room, bare) for pick, tile, room in row]
        for row in np.stack(grids, axis=-1).tolist()
    ]


def _halves(upper: _Cell, lower: _Cell) -> _Cell:
    if upper.back == lower.back:
        return _Cell(" ", upper.back)
    return _Cell("▀", lower.back, upper.back) if upper.back else _Cell("▄", None, lower.back)


def _signs(looks: Looks) -> list[tuple[Sign, _Cell]]:
    """Each sign with its cell, the most important first. A lock has its key's colours, reversed."""
    things = [
        (sign, _Cell(sign.character, palette.INK if sign.landmark else None, sign.colour, True))
        for sign in looks.entities
    ]
    locks = [
        (sign, _Cell(sign.character, sign.colour, palette.INK, True))
        for sign in looks.locks + looks.portals
    ]
    return sorted(things + locks, key=lambda pair: not pair[0].landmark)


def _entries(level: Level, looks: Looks, roomy: bool) -> Iterator[tuple[str, _Cell]]:
    for sign, cell in _signs(looks):
        yield sign.label, cell._replace(text=cell.text + " ", back=cell.back or palette.FLOOR)
    for area in looks.areas:
        yield f"{area.name} area", _Cell("▐▌", area.wall, area.floor)
    for group in (group for group in looks.room_groups if not group.is_area):
        label = f"{group.label} room" if group.label in ("start", "goal", "loot") else group.label
        yield label, _Cell(back=group.colour)
    for sign in looks.doors:
        yield sign.label, _Cell("++" if roomy else "  ", sign.colour, palette.INK)
    for index, look in looks.surfaces.items():
        text = look.characters if roomy else "  "
        yield describe(level.terrain[index]), _Cell(text, look.colour, palette.INK)


def _legend(cells: dict[str, _Cell], width: int) -> Text:
    """Entries in lines that are never broken between a sample and its label."""
    entries = list(cells.items())
    if len(entries) > MAX_ENTRIES:
        entries[MAX_ENTRIES:] = [(f"and {len(entries) - MAX_ENTRIES} more", _Cell(""))]
    lines = [Text()]
    for label, cell in entries:
        entry = Text.assemble((cell.text, cell.style), f" {printable(label)}  ")
        if lines[-1].cell_len + entry.cell_len > width:
            lines.append(Text())
        lines[-1].append(entry)
    return Text("\n").join(lines)
