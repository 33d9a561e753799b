"""A level drawn in the terminal, as large as its width allows."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from latchwork.formats.pictures import palette
from latchwork.formats.pictures.looks import Looks, printable
from latchwork.formats.pictures.marks import Colour
from latchwork.formats.pictures.signs import Sign, door_label
from latchwork.formats.pictures.surfaces import describe
from latchwork.formats.text_map import characters
from latchwork.level.model import Level
from latchwork.movement.terrain import OUTSIDE, WALL

MAX_ENTRIES = 24
_PLAIN_LEGEND = {"@": "start", "G": "goal", "+": "door", "$": "item", "m": "mob"}


class Cell(NamedTuple):
    """Characters on a background. Outside the level there is no background."""

    text: str = "  "
    back: Colour | None = None
    ink: Colour | None = None
    bold: bool = False

    @property
    def style(self) -> Style:
        ink, back = (colour and colour.hex for colour in (self.ink, self.back))
        return Style(color=ink or None, bgcolor=back or None, bold=self.bold or None)


def show(level: Level, console: Console | None = None) -> None:
    """Print a level's map. Piped, it is the level's plain text, however wide."""
    (console or Console()).print(TerminalMap(level), crop=False)


class TerminalMap:
    """A level's map and a short legend, for `rich` to print."""

    def __init__(self, level: Level) -> None:
        self.level = level

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        level, width = self.level, options.max_width
        step = ceil(level.width / width) if console.is_terminal else 1
        # Sixteen colours are too few to tell floors from each other, or walls from the dark.
        if console.color_system in ("256", "truecolor") and not (
            console.no_color or options.ascii_only
        ):
            looks = Looks.of(level)
            roomy = 2 * level.width <= width
            rows = _square_cells(level, looks) if roomy else _half_cells(level, looks, step)
            for row in rows:
                for cell, run in groupby(row):
                    yield Segment(cell.text * len(list(run)), cell.style)
                yield Segment.line()
            yield _legend(level, looks, roomy, width)
        else:
            lines = _plain_lines(level, step)
            yield from (Segment(line + "\n") for line in lines)
            if console.is_terminal:
                shown = (
                    pair for pair in _PLAIN_LEGEND.items() if any(pair[0] in row for row in lines)
                )
                yield Text("  ".join(map(" ".join, shown)))
        if step > 1:
            yield Text(f"Shrunk {step} times to fit; save a .png or .txt to see every tile.", "dim")


def _plain_lines(level: Level, step: int) -> list[str]:
    whole = characters(level)
    grid = whole[::step, ::step].copy()
    for entity in level.goal, level.start:
        grid[entity.y // step, entity.x // step] = whole[entity.y, entity.x]
    return [row.tobytes().decode().rstrip() for row in grid]


def _ground(level: Level, looks: Looks, step: int) -> list[list[Cell]]:
    """The cell of every `step`th tile."""
    floors = [Cell(back=palette.FLOOR)] * (len(level.rooms) + 1)
    for zone in looks.zones:
        for room in zone.rooms:
            floors[room] = Cell(back=zone.colour)
    cells = {OUTSIDE: Cell(), WALL: Cell(back=palette.WALL)} | {
        index: Cell(look.characters, look.colour, look.colour.toward(palette.INK, 0.6))
        for index, look in looks.surfaces.items()
    }
    tiles, owners = (grid[::step, ::step].tolist() for grid in (level.tiles, looks.owners))
    rows = [
        [cells.get(tile) or floors[owner] for tile, owner in zip(*pair, strict=True)]
        for pair in zip(tiles, owners, strict=True)
    ]
    colours = {sign.label: sign.colour for sign in looks.doors}
    for door in level.doors:
        for x, y in door.tiles:
            if x % step == y % step == 0:
                rows[y // step][x // step] = Cell(back=colours[door_label(door.kind)])
    return rows


def _signs(looks: Looks, landmarks_only: bool) -> list[tuple[Sign, Cell]]:
    """Each sign with its cell, the weightiest first. A lock is its key's colours, reversed."""
    things = [
        (sign, Cell(sign.character, palette.INK if sign.landmark else None, sign.colour, True))
        for sign in looks.entities
        if sign.landmark or not landmarks_only
    ]
    locks = [(sign, Cell(sign.character, sign.colour, palette.INK, True)) for sign in looks.locks]
    return sorted(things + locks, key=lambda pair: not pair[0].landmark)


def _place(rows: list[list[Cell]], signs: list[tuple[Sign, Cell]], across: int, down: int) -> None:
    for sign, cell in reversed(signs):
        for x, y in sign.spots:
            row = rows[min(round(y) // down, len(rows) - 1)]
            column = min(round(x) // across, len(row) - 1)
            under = row[column]
            row[column] = cell._replace(
                text=cell.text.ljust(len(under.text)), back=cell.back or under.back
            )


def _square_cells(level: Level, looks: Looks) -> list[list[Cell]]:
    """Two characters to a tile, which makes it square."""
    rows = _ground(level, looks, 1)
    _place(rows, _signs(looks, landmarks_only=False), 1, 1)
    return rows


def _half_cells(level: Level, looks: Looks, step: int) -> list[list[Cell]]:
    """Two tiles to a character, one above the other. Only landmarks are worth hiding one for."""
    ground = _ground(level, looks, step)
    ground += [[Cell()] * len(ground[0])] * (len(ground) % 2)
    rows = [
        [_halves(upper.back, lower.back) for upper, lower in zip(*pair, strict=True)]
        for pair in zip(ground[::2], ground[1::2], strict=True)
    ]
    _place(rows, _signs(looks, landmarks_only=True), step, 2 * step)
    return rows


def _halves(upper: Colour | None, lower: Colour | None) -> Cell:
    if upper == lower:
        return Cell(" ", upper)
    return Cell("▀", lower, upper) if upper else Cell("▄", None, lower)


def _entries(level: Level, looks: Looks, roomy: bool) -> Iterator[tuple[str, Cell]]:
    for sign, cell in _signs(looks, landmarks_only=not roomy):
        yield sign.label, cell._replace(text=cell.text + " ", back=cell.back or palette.FLOOR)
    for zone in looks.zones:
        yield (
            f"{zone.label} room" if zone.label in ("start", "goal") else zone.label,
            Cell(back=zone.colour),
        )
    for sign in looks.doors:
        yield sign.label, Cell(back=sign.colour)
    for index, look in looks.surfaces.items():
        text = look.characters if roomy else "  "
        yield describe(level.terrain[index]), Cell(text, look.colour, palette.INK)


def _legend(level: Level, looks: Looks, roomy: bool, width: int) -> Text:
    """Entries in lines that are never broken between a sample and its label."""
    entries = list(dict(_entries(level, looks, roomy)).items())
    if len(entries) > MAX_ENTRIES:
        entries[MAX_ENTRIES:] = [(f"and {len(entries) - MAX_ENTRIES} more", Cell(""))]
    lines = [Text()]
    for label, cell in entries:
        entry = Text.assemble((cell.text, cell.style), f" {printable(label)}  ")
        if lines[-1].cell_len + entry.cell_len > width:
            lines.append(Text())
        lines[-1].append(entry)
    return Text("\n").join(lines)
