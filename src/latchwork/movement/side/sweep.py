"""Every move of one body from many starting points, followed all at once."""

from collections.abc import Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from latchwork.bitsets import slid
from latchwork.geometry import STEP
from latchwork.logic.network import KeyCost
from latchwork.movement.side.already_covered import AlreadyCovered, Pruning
from latchwork.movement.side.lanes import LaneRow, Lanes
from latchwork.movement.side.phases import DOWN, JUMP_START, SIDEWAYS, STANDING, Phases
from latchwork.movement.side.requirement_masks import RequirementMask
from latchwork.movement.side.space import (
    AIR,
    COSTLY,
    EASTWARD,
    FITS,
    GROUND,
    LADDER,
    NORTHWARD,
    SOUTHWARD,
    SPECIAL,
    TOUCH_RISKY,
    TOUCH_SAFE,
    WESTWARD,
    Space,
)

MAX_MASKS = 256

PhaseRows = dict[int, int]
"""For each phase of a move, positions in the row that the body is in during that phase."""
DropRows = dict[RequirementMask, dict[int, int]]
"""For each mask and each drop, a row of lanes."""


class Interruption(NamedTuple):
    """Positions in a row at which moves touch an event tile or enter a door that takes a key."""

    lane: int
    mask: RequirementMask
    key_costs: tuple[KeyCost, ...]
    y: int
    row: int
    phase: int


class RiskyTouch(NamedTuple):
    """Positions in a row at which a body touches a query tile, and may be unable to land."""

    lane: int
    mask: RequirementMask
    y: int
    row: int
    phase: int


class TooManyMasksError(Exception):
    """The moves of a sweep cross gated terrain in more than `MAX_MASKS` combinations."""


class Sweep:
    """Follows moves until they land or are interrupted. A move that does neither is deadly.

    Moves that have met the same requirements are followed together, as one row of lanes for each
    phase. A position is not followed again in a phase that can do less. A landing may be left
    out if the body also gets there by falling on from another landing.
    """

    def __init__(
        self,
        space: Space,
        phases: Phases,
        lanes: Lanes,
        starts: Mapping[int, PhaseRows],
        pruning: Pruning,
    ) -> None:
        self.lanes, self._space, self._phases = lanes, space, phases
        self._pruning = pruning
        self.landings: DropRows = {}
        self.safe_touches: DropRows = {}
        """Where the body touches a query tile, and can then land without meeting anything."""
        self.risky_touches: list[RiskyTouch] = []
        self.interruptions: list[Interruption] = []
        self._pending = {0: self._packed(starts)}
        for _ in range(MAX_MASKS):
            # A mask only gains bits, so in this order each is complete before it is followed.
            mask = min(self._pending)
            self._follow(mask)
            del self._pending[mask]
            if not self._pending:
                return
        raise TooManyMasksError

    def _packed(self, starts: Mapping[int, PhaseRows]) -> PhaseRows:
        by_phase: dict[int, dict[int, int]] = {}
        for lane, rows in starts.items():
            for phase, row in rows.items():
                by_phase.setdefault(phase, {})[lane] = row
        return {phase: self.lanes.pack(rows) for phase, rows in by_phase.items()}

    def _follow(self, mask: RequirementMask) -> None:
        """Follow the pending moves of one mask, a group of phases at a time."""
        todo = sorted(self._pending[mask])
        covered = AlreadyCovered(self.lanes, self._phases, self._pruning.wide)
        landings = self.landings.setdefault(mask, {})
        while todo:
            drop = self._phases[todo[0]].drop
            row = self.lanes.row(drop)
            passed, landed = self._follow_group(mask, todo, row[FITS] ^ covered.at(drop))
            if landed:
                landings[drop] = landings.get(drop, 0) | landed
            if self._space.has_queries and (touching := passed & row[TOUCH_SAFE]):
                _add(self.safe_touches, mask, drop, touching)
            if drop > self._pruning.below and todo and self._phases[todo[0]].drop > drop:
                covered.leave_row(drop, landings.get(drop, 0))

    def _follow_group(self, mask: RequirementMask, todo: list[int], wanted: int) -> tuple[int, int]:
        """Take the steps from the first group of phases in the heap `todo`.

        Returns which of the `wanted` positions were passed, and which were landed on.
        """
        pending, phases = self._pending[mask], self._phases
        drop, group, _ = phases[todo[0]]
        row, above, below = map(self.lanes.row, (drop, drop - 1, drop + 1))
        is_standing = todo[0] == STANDING
        moving = row[FITS if is_standing else AIR]
        special, unseen = row[SPECIAL], wanted
        while todo and (entry := phases[todo[0]]).group == group:
            phase = heappop(todo)
            if not (arrived := pending.pop(phase) & unseen):
                continue
            unseen ^= arrived
            bits = arrived & (moving | row[LADDER] if phase == JUMP_START else moving)
            if special and arrived & special:
                self._note_special(mask, phase, arrived, bits, row, todo)
            sideways = None
            for kind, after, clearance in entry.steps if bits else ():
                if kind != SIDEWAYS:
                    moved = bits & (below[SOUTHWARD] if kind == DOWN else above[NORTHWARD])
                elif sideways is None:
                    sideways = (bits << 1) & row[EASTWARD] | (bits >> 1) & row[WESTWARD]
                    moved = sideways = sideways & unseen
                else:
                    moved = sideways
                if clearance:
                    moved &= row[clearance]
                if not moved:
                    continue
                if after in pending:
                    pending[after] |= moved
                else:
                    pending[after] = moved
                    heappush(todo, after)
        passed = wanted ^ unseen
        if is_standing:
            return passed, 0
        self._land_on_hazards(mask, drop, passed, row)
        return passed, passed & row[GROUND]

    def _land_on_hazards(self, mask: RequirementMask, drop: int, passed: int, row: LaneRow) -> None:
        """A player who cannot stand on a hazard is still in the air, so the move also goes on."""
        for required, layer in self._space.hazard_tops.items():
            if landed := passed & row[layer]:
                _add(self.landings, mask | required, drop, landed)

    def _note_special(
        self,
        mask: RequirementMask,
        phase: int,
        arrived: int,
        moving: int,
        row: LaneRow,
        todo: list[int],
    ) -> None:
        """Handle the few positions that must be looked at one lane at a time."""
        drop = self._phases[phase].drop
        if touching := arrived & row[TOUCH_RISKY]:
            for lane, bits in self.lanes.unpack(touching):
                y = self.lanes.ys[lane] + drop
                self.risky_touches.append(RiskyTouch(lane, mask, y, bits, phase))
        if not (leaving := moving & row[COSTLY]):
            return
        for (total, after), rows in self._costly_steps(mask, phase, leaving).items():
            pending = self._pending.setdefault(total, {})
            if total == mask and after not in pending:
                heappush(todo, after)
            pending[after] = pending.get(after, 0) | self.lanes.pack(rows)

    def _costly_steps(
        self, mask: RequirementMask, phase: int, leaving: int
    ) -> dict[tuple[RequirementMask, int], dict[int, int]]:
        """Take the steps that are not free, and note those that interrupt the move.

        Returns the others: for each new mask and phase, the row that each lane arrives in.
        """
        found: dict[tuple[RequirementMask, int], dict[int, int]] = {}
        drop, _, steps = self._phases[phase]
        for lane, row in self.lanes.unpack(leaving):
            y = self.lanes.ys[lane] + drop
            for direction, crossing, origins in self._space.costly_steps[y]:
                if not row & origins:
                    continue
                (dx, dy), total = STEP[direction], mask | crossing.mask
                for after, able in self._space.steps(y, steps, direction):
                    if not (moved := slid(row & origins & able, dx)):
                        continue
                    if crossing.interrupts:
                        event = Interruption(lane, total, crossing.key_costs, y + dy, moved, after)
                        self.interruptions.append(event)
                    else:
                        rows = found.setdefault((total, after), {})
                        rows[lane] = rows.get(lane, 0) | moved
        return found


def _add(rows: DropRows, mask: RequirementMask, drop: int, bits: int) -> None:
    drops = rows.setdefault(mask, {})
    drops[drop] = drops.get(drop, 0) | bits
