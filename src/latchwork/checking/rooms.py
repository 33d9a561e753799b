"""What each side-view room asks of the player, as a table and a picture."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

from msgspec import Struct

from latchwork.geometry import Point, points, shifted
from latchwork.kit import Kit, Template
from latchwork.kit.room_graph.needs import Needs
from latchwork.logic.requirements import ALWAYS, NEVER
from latchwork.movement.terrain import solid_in

_SIGNS = "_%&?!;/"


class RoomEnd(Struct, frozen=True):
    """A door, or a marker for an item or the goal, by its label in the picture."""

    label: str
    what: str
    at: Point


class RoomNeeds(Struct, frozen=True, omit_defaults=True):
    """`needs[a][b]` is what it takes to get from the door labelled a to the door or marker b.

    `ground` lists, by what it takes, the floor that the first door does not lead to freely.
    """

    room: str
    doors: list[RoomEnd]
    slots: list[RoomEnd]
    needs: dict[str, dict[str, str]]
    ground: dict[str, list[Point]]
    map: Sequence[str]
    key: list[str] = []

    def lines(self) -> Iterator[str]:
        yield f"{self.room}:"
        yield from (f"    {line}".rstrip() for line in (*self._picture(), *self._table()))

    def _picture(self) -> Iterator[str]:
        rows = [list(row) for row in self.map]
        unused = (sign for sign in _SIGNS if not any(sign in row for row in self.map))
        signs = dict(zip(self.ground, unused, strict=False))
        for need, sign in signs.items():
            for x, y in self.ground[need]:
                rows[y][x] = sign if rows[y][x] == "." else rows[y][x]
        for end in (*self.doors, *self.slots):
            rows[end.at[1]][end.at[0]] = end.label[-1]
        yield from (*map("".join, rows), *self.key)
        yield from (f"{sign} from {self.doors[0].label}, {need}" for need, sign in signs.items())

    def _table(self) -> Iterator[str]:
        ends = [*self.doors, *self.slots]
        table = [["from \\ to", *(f"{end.label} {end.what}" for end in ends)]]
        for door in self.doors:
            cells = (self.needs[door.label].get(end.label, "-") for end in ends)
            table.append([f"{door.label} {door.what}", *map(in_words, cells)])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return ("   ".join(map(str.ljust, row, widths)) for row in table)


def in_words(needs: str) -> str:
    return {str(ALWAYS): "free", str(NEVER): "no way"}.get(needs, needs)


def room_needs(kit: Kit) -> list[RoomNeeds]:
    """The rooms of a side-view kit that have doors and are not turned off."""
    side_view = kit.movement.view == "side"
    return [_room(t) for t in kit.templates if side_view and t.weight and t.doors]


def _room(template: Template) -> RoomNeeds:
    variant = template.drawn
    needs = Needs(variant)
    letters = ("".join(word) for size in count(1) for word in product(ascii_uppercase, repeat=size))
    doors = [RoomEnd(next(letters), f"{d.side} door", (d.x, d.y)) for d in variant.doors]
    marks = [spot for spot in variant.markers if spot.name in ("item", "goal")]
    slots = [
        RoomEnd(str(number), f"{spot.name} slot" if spot in marks else spot.name, (spot.x, spot.y))
        for number, spot in enumerate([*marks, *variant.fixtures], 1)
    ]
    table = {
        door.label: {
            **{d.label: str(needs.between(a, b)) for b, d in enumerate(doors) if b != a},
            **{slot.label: str(needs.to_tile(a, slot.at)) for slot in slots},
        }
        for a, door in enumerate(doors)
    }
    ground: dict[str, list[Point]] = {}
    solid = solid_in(variant.tiles, template.rules.legend.terrain)
    for tile in points(~solid & shifted(solid, 0, 1)):
        if (need := needs.to_tile(0, tile)) not in (ALWAYS, NEVER):
            ground.setdefault(str(need), []).append(tile)
    rows = template.drawing.rows
    return RoomNeeds(template.name, doors, slots, table, ground, rows, template.drawing.key(rows))
