"""The names of areas and special rooms, written on the map."""

from collections.abc import Iterator

from latchwork.formats.pictures import palette
from latchwork.formats.pictures.legend import text_width
from latchwork.formats.pictures.looks import Looks, printable
from latchwork.formats.pictures.marks import Colour, Figure, Label, Stamp
from latchwork.formats.pictures.shapes import path
from latchwork.geometry import Point
from latchwork.level.model import Level
from latchwork.level.parts import PlacedRoom

MOST_OF_A_ROLE = 4
"""A role with more rooms than this is no landmark, and its tags would hide the map."""
_TEXT, _HEIGHT = 13, 18


def name_tags(level: Level, looks: Looks, tile: float, origin: Point) -> Iterator[Stamp | Label]:
    """A tag on the top wall of each special room, and on that of each area's highest plain room."""
    tags: dict[int, tuple[str, Colour]] = {}
    for group in looks.room_groups:
        rooms = [place for place in group.rooms if level.rooms[place].role == group.label]
        if not (group.is_area or group.label in palette.ROLES) and len(rooms) <= MOST_OF_A_ROLE:
            tags |= dict.fromkeys(rooms, (group.label, group.colour))
    for area in looks.areas:
        rooms = [n for n in area.rooms if level.rooms[n].role == "room"] or area.rooms
        highest = min(rooms, key=lambda n: (n in tags, level.rooms[n].y, level.rooms[n].x))
        tags.setdefault(highest, (area.name.upper(), area.colour))
    doors = {tile for door in level.doors for tile in door.tiles}
    for place, (name, colour) in tags.items():
        text = printable(name)
        width = text_width(text.lower(), _TEXT) * (1.2 if text.isupper() else 1) + 12
        x, y = _free_spot(level.rooms[place], doors, width / tile)
        yield from _tag(
            text, colour, width, round(origin[0] + x * tile), round(origin[1] + y * tile)
        )


def _free_spot(room: PlacedRoom, doors: set[Point], width: float) -> tuple[float, float]:
    """The middle of a tag on the top or bottom wall, as far as may be from the locks on doors."""
    left, right = (
        (room.outline[0][0], room.outline[1][0]) if room.outline else (room.x, room.x + room.width)
    )
    width = min(width, right - left)
    columns = (left + right) / 2, left + width / 2, right - width / 2
    rows = [room.y] if room.outline else [room.y, room.y + room.height - 1]

    def clear_space(spot: tuple[float, int]) -> float:
        gaps = (
            abs(x + 0.5 - spot[0]) - width / 2 for x in range(left, right) if (x, spot[1]) in doors
        )
        return min([1.5, *gaps])

    x, y = max(((x, y) for y in rows for x in columns), key=clear_space)
    # In a narrow room a door would hide the tag wherever it is, so it goes inside the top wall.
    return (x, y + 0.5) if clear_space((x, y)) > 0 else (columns[0], room.y + 2)


def _tag(text: str, colour: Colour, width: float, x: int, y: int) -> Iterator[Stamp | Label]:
    half = max(width / _HEIGHT - 0.8, 0) / 2
    line = path(-half, 0, half, 0)
    yield Stamp(
        (Figure(line, None, palette.INK, 1.18), Figure(line, None, colour, 1)), x, y, _HEIGHT
    )
    is_dark = 0.3 * colour.red + 0.6 * colour.green + 0.1 * colour.blue < 135
    yield Label(text, x, y + 4, _TEXT, palette.WHITE if is_dark else palette.INK, centred=True)
