"""All of a recipe's rooms, read and checked once."""

from collections.abc import Mapping, Sequence
from threading import RLock

from latchwork.errors import BadInput, Fault
from latchwork.geometry import Bitboard
from latchwork.kit.chunks import Chunk, ChunkLibrary
from latchwork.kit.doors import is_short
from latchwork.kit.drawing import TextMap
from latchwork.kit.room import ORDINARY, Room, Source
from latchwork.kit.rules import Rules
from latchwork.kit.template import Template
from latchwork.logic.requirements import named_in
from latchwork.phrases import suggestion

MAX_ROOMS = 10_000
_SUGGESTIONS = 10


class Kit:
    """The templates, in order of name so that the order of files never matters.

    Making a kit gathers its `faults` and does not raise them, so that all are reported at once.
    """

    def __init__(
        self,
        rooms: Mapping[str, Room],
        rules: Rules,
        sources: Mapping[str, Source],
        chunks: Mapping[str, Sequence[Chunk]] = {},
    ) -> None:
        if len(rooms) > MAX_ROOMS:
            message = f"{len(rooms)} rooms are past the limit of {MAX_ROOMS}"
            raise BadInput(Fault(message, key="room"))
        self.rules, self.legend, self.movement = rules, rules.legend, rules.movement
        self.lock = RLock()
        """Held while a level is made. Seeds share what is known of the rooms, and add to it."""
        self.faults = list(rules.legend.faults)
        drawings: dict[str, TextMap] = {}
        for name in sorted(rooms):
            text, source = rooms[name].map, sources.get(name, Source())
            if text is None:
                drawn = (other for other, room in rooms.items() if room.map)
                advice = suggestion(name, drawn) if len(self.faults) < _SUGGESTIONS else ""
                message = f"it has no `map`, and no included room has this name{advice}"
                self.faults.append(Fault(message, file=source.file, key=f"room.{name}", room=name))
                continue
            try:
                drawings[name] = TextMap(text, rules.legend, source, name)
            except BadInput as error:
                self.faults += error.faults
        sides = sorted(max(drawing.width, drawing.height) for drawing in drawings.values()) or [1]
        self.usual_side = sides[len(sides) * 9 // 10]
        """A size that few rooms exceed."""
        # Twice the longest side, so that two rooms can lie side by side on one bitboard.
        board = Bitboard(2 * sides[-1])
        self.chunks = library = ChunkLibrary(chunks, rules.legend, sources)
        self.templates = tuple(
            Template(rooms[name], drawing, library.patches(drawing), rules, board)
            for name, drawing in drawings.items()
        )
        self.faults += dict.fromkeys([*library.faults, *library.legend_faults()])
        self.has_chunks = any(template.has_chunks for template in self.templates)
        self.has_room_data = any(room.data for room in rooms.values())
        self._of_role: dict[str, tuple[Template, ...]] = {}
        self.faults += (fault for template in self.templates for fault in template.faults)
        meanings = [each for drawing in drawings.values() for each in drawing.meanings.values()]
        options = [option for meaning in meanings for option in meaning.options]
        self.has_random_tiles = any(template.patches for template in self.templates)
        self.random_pickups = frozenset(option.pickup for option in options if option.pickup)
        """The items and switches that a random tile or a chunk may give."""
        self.has_pickups = bool(self.random_pickups) or any(meaning.pickup for meaning in meanings)
        """Whether any room has an item or a switch of its own."""
        self.has_short_rooms = any(is_short(drawing.mask) for drawing in drawings.values())
        self.has_door_locks = any(door.lock for t in self.templates for door in t.doors)
        self.gate_keys = frozenset(
            name for kind in rules.legend.terrain for name in named_in(kind.needs or "")
        )
        """The items and switches that some terrain needs."""

    def of_role(self, role: str) -> tuple[Template, ...]:
        """The rooms that have a role and are not turned off."""
        if (rooms := self._of_role.get(role)) is None:
            rooms = tuple(t for t in self.templates if t.role == role and t.weight)
            self._of_role[role] = rooms
        return rooms

    def serving(self, role: str) -> tuple[Template, ...]:
        """The rooms that have a role, or the ordinary rooms if none has."""
        return self.of_role(role) or self.of_role(ORDINARY)

    def fixtures(self) -> list[str]:
        """The items and switches drawn in rooms that open some terrain."""
        meanings = (m for t in self.templates if t.weight for m in t.drawing.meanings.values())
        return sorted(self.gate_keys.intersection(meaning.pickup for meaning in meanings))
