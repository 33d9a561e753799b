"""The markers that `[populate]` needs of rooms whose chunks bring some of them."""

from collections.abc import Iterator, Mapping, Sequence

from latchwork.chance import Chance
from latchwork.furnish.room_roller import RoomRoller
from latchwork.furnish.table_filler import TableFiller
from latchwork.layouts import Thing
from latchwork.layouts.arrangement import Placed


class ChunkMarkers:
    def __init__(
        self,
        fillers: Sequence[TableFiller],
        rooms: Sequence[Placed],
        things: Mapping[int, Sequence[Thing]],
    ) -> None:
        self._fillers, self._rooms, self._things = fillers, rooms, things
        self.needed = any(filler.table.count or filler.table.least_per_room for filler in fillers)

    def least_in(self, number: int) -> dict[str, int]:
        """What `per_room` needs of a room. It asks nothing of one that has no chunks."""
        least: dict[str, int] = {}
        if self._rooms[number].variant.template.has_chunks:
            for filler in self._suiting(self._fillers, number):
                marker = filler.table.marker
                least[marker] = least.get(marker, 0) + filler.table.least_per_room
        return least

    def enrich(self, rollers: Mapping[int, RoomRoller], chance: Chance) -> None:
        """Change chunks for ones with more markers, while the level has too few for a count."""
        chunked = [n for n in rollers if self._rooms[n].variant.template.has_chunks]
        for marker, fillers in self._exact_counts() if chunked else ():
            usable = {
                number: sum(filler.table.most_per_room for filler in own)
                for number in range(len(self._rooms))
                if (own := self._suiting(fillers, number))
            }
            found = {n: min(self._count(n, marker, rollers), most) for n, most in usable.items()}
            lacking = sum(filler.table.count or 0 for filler in fillers) - sum(found.values())
            for number in chance.shuffled(chunked) if lacking > 0 else ():
                room = rollers[number]
                possible = len(room.ways.variant.template.most_marked.get(marker, ()))
                goal = min(found.get(number, 0) + lacking, usable.get(number, 0), possible)
                if goal > found.get(number, 0):
                    # What the room has of other markers may be needed too.
                    room.roll_by_patch({**room.best.markers, marker: goal}, until_enough=True)
                    lacking -= min(room.best.markers.get(marker, 0), goal) - found[number]

    def _exact_counts(self) -> Iterator[tuple[str, list[TableFiller]]]:
        """Each table with a count alone, and then those that share a marker together."""
        by_marker: dict[str, list[TableFiller]] = {}
        for filler in (each for each in self._fillers if each.table.count):
            by_marker.setdefault(filler.table.marker, []).append(filler)
            yield filler.table.marker, [filler]
        yield from ((marker, fillers) for marker, fillers in by_marker.items() if fillers[1:])

    def _suiting(self, fillers: Sequence[TableFiller], number: int) -> list[TableFiller]:
        room = self._rooms[number]
        kind = room.role, room.path, room.variant.template.tags, room.depth, room.area
        return [filler for filler in fillers if filler.suits(kind) and not room.sealed]

    def _count(self, number: int, marker: str, rollers: Mapping[int, RoomRoller]) -> int:
        variant = self._rooms[number].variant
        if variant.template.has_chunks:
            return rollers[number].best.markers.get(marker, 0)
        taken = {(thing.x, thing.y) for thing in self._things.get(number, ())}
        return len(set(variant.marked(marker)) - taken)
