"""Every move of one body from many starting points, followed all at once."""

from collections.abc import Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from latchwork.geometry import STEP
from latchwork.logic.network import KeyCost
from latchwork.movement.side.already_covered import AlreadyCovered, Pruning
from latchwork.movement.side.flight import AT_WALL, DASHING, MovesUsed
from latchwork.movement.side.lanes import LaneRow, Lanes
from latchwork.movement.side.moves import DOWN, IN_PLACE, RIGHT, SIDEWAYS, UP
from latchwork.movement.side.phases import JUMP_START, STANDING, Phase, Phases, is_waiting
from latchwork.movement.side.requirement_masks import RequirementMask
from latchwork.movement.side.space import (
    AIR,
    COSTLY,
    EASTWARD,
    FITS,
    GROUND,
    LADDER,
    NORTHWARD,
    OUTLET,
    SOUTHWARD,
    TOUCH_RISKY,
    TOUCH_SAFE,
    WEST_EDGE,
    WESTWARD,
    Space,
)

MAX_MASKS = 256

PhaseRows = dict[int, int]
"""For each phase of a move, positions in the row that the body is in during that phase."""
DropRows = dict[RequirementMask, dict[int, int]]
"""For each mask and each drop, a row of lanes."""
LegRows = dict[tuple[RequirementMask, MovesUsed], dict[int, int]]
"""The same, for each mask and the moves that have been used."""
_Front = tuple[RequirementMask, int, int]
"""Moves that are followed together: their mask, their leg, and how far above the lane's own row
that leg began."""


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
    phase of each leg. A position is not followed again in a phase that can do less. A landing
    may be left out if the body also gets there by falling on from another landing.
    """

    def __init__(
        self,
        space: Space,
        phases: Phases,
        lanes: Lanes,
        starts: Mapping[int, PhaseRows],
        pruning: Pruning,
    ) -> None:
        self.lanes, self._space, self.phases = lanes, space, phases
        self._pruning = pruning
        self.landings: LegRows = {}
        self.departures: LegRows = {}
        """Where moves end because they touch an outlet."""
        self.safe_touches: LegRows = {}
        """Where the body touches a query tile, and can then land without meeting anything."""
        self.risky_touches: list[RiskyTouch] = []
        self.interruptions: list[Interruption] = []
        self.walls: dict[int, LegRows] = {}
        """For each phase that holds a wall, where moves end in it."""
        self._pending = self._packed(starts)
        self._starts = {front: rows.copy() for front, rows in self._pending.items()}
        self._slower: dict[object, int] = {}
        masks = set()
        while self._pending:
            # A mask only gains bits, so in this order each front is complete when it is followed.
            front = min(self._pending)
            masks.add(front[0])
            if len(masks) > MAX_MASKS:
                raise TooManyMasksError
            self._follow(front)
            del self._pending[front]

    def _packed(self, starts: Mapping[int, PhaseRows]) -> dict[_Front, PhaseRows]:
        by_phase: dict[int, dict[int, int]] = {}
        for lane, rows in starts.items():
            for phase, row in rows.items():
                by_phase.setdefault(phase, {})[lane] = row
        fronts: dict[_Front, PhaseRows] = {}
        for phase, rows in by_phase.items():
            fronts.setdefault((0, self.phases[phase].leg, 0), {})[phase] = self.lanes.pack(rows)
        return fronts

    def _follow(self, front: _Front) -> None:
        """Follow the pending moves of one front, a group of phases at a time."""
        (mask, leg, rise), phases, todo = front, self.phases, sorted(self._pending[front])
        covered = AlreadyCovered(self.lanes, phases, self._pruning.wide)
        used = phases[todo[0]].state.leg
        landings = self.landings.setdefault((mask, used), {})
        sooner = [rows for (m, u), rows in self.landings.items() if m == mask and u.is_within(used)]
        while todo:
            drop = phases[todo[0]].drop - rise
            wanted = self.lanes.row(drop)[FITS] ^ covered.at(drop)
            if leg:
                wanted &= ~self._slower_falls(front, todo[0], drop)
            if landed := self._follow_group(front, todo, wanted):
                add_row(landings, drop, landed)
            if drop > self._pruning.below and todo and phases[todo[0]].drop - rise > drop:
                for rows in sooner:
                    landed |= rows.get(drop, 0)
                covered.leave_row(drop, landed)

    def _slower_falls(self, front: _Front, phase: int, drop: int) -> int:
        """The positions at which a like fall, from a leg that began lower, was already ready.

        That body is slower, so it can do all that this one can. Without this, the work would grow
        with the square of a shaft's height.
        """
        state = self.phases[phase].state
        if state.row >= 0:
            return 0
        fall = *front[:2], state.apex, state.top, drop
        known = self._slower.get(fall, 0)
        if is_waiting(phase):
            self._slower[fall] = known | self._pending[front][phase]
        return known

    def _follow_group(self, front: _Front, todo: list[int], wanted: int) -> int:
        """Take the steps from the first group of phases in the heap `todo`, at `wanted` positions.

        Returns the positions that were landed on.
        """
        pending, phases, first = self._pending[front], self.phases, self.phases[todo[0]]
        drop, group = first.drop - front[2], first.group
        row, above, below = map(self.lanes.row, (drop, drop - 1, drop + 1))
        is_standing = todo[0] == STANDING
        moving = row[FITS if is_standing else AIR]
        safe, risky = self._touches(first, row)
        outlets = row[OUTLET] if self._space.collision.outlets else 0
        special, unseen = row[COSTLY] | risky | outlets, wanted
        while todo and (entry := phases[todo[0]]).group == group:
            phase = heappop(todo)
            if not (arrived := pending.pop(phase) & unseen):
                continue
            unseen ^= arrived
            bits = arrived & (moving | row[LADDER] if phase == JUMP_START else moving)
            if special and arrived & special:
                bits ^= bits & outlets & ~self._starts.get(front, {}).get(phase, 0)
                if arrived & risky:
                    self._note_risky(front[0], phase, drop, arrived & risky)
                if leaving := bits & row[COSTLY]:
                    self._take_costly_steps(front, phase, leaving, todo)
            sideways = None
            for kind, after, clearance in entry.steps if bits else ():
                if kind == DOWN:
                    moved = bits & below[SOUTHWARD]
                elif kind == UP:
                    moved = bits & above[NORTHWARD]
                elif kind != SIDEWAYS:
                    moved = self._level_steps(kind, bits, row)
                elif sideways is None:
                    moved = sideways = self._level_steps(kind, bits, row) & unseen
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
            if entry.branches and bits:
                self._branch(front, entry, bits, todo)
        passed = wanted ^ unseen
        for found, where in (self.safe_touches, safe), (self.departures, outlets):
            if touching := passed & where:
                add_row(found.setdefault((front[0], first.state.leg), {}), drop, touching)
        if is_standing:
            return 0
        # A player who cannot stand on a hazard is still in the air, so the move also goes on.
        for required, layer in self._space.hazard_tops.items():
            if landed := passed & row[layer]:
                key = front[0] | required, first.state.leg
                add_row(self.landings.setdefault(key, {}), drop, landed)
        return passed & row[GROUND]

    def _level_steps(self, kind: int, bits: int, row: LaneRow) -> int:
        """Where free steps to the left or right arrive."""
        east, west = bits << 1, bits >> 1
        if self._space.collision.wrap:
            across = self._space.collision.width - 1
            east |= (bits >> across) & row[WEST_EDGE]
            west |= (bits & row[WEST_EDGE]) << across
        if kind == SIDEWAYS:
            return east & row[EASTWARD] | west & row[WESTWARD]
        return east & row[EASTWARD] if kind == RIGHT else west & row[WESTWARD]

    def _branch(self, front: _Front, entry: Phase, bits: int, todo: list[int]) -> None:
        """Take the free steps that begin a new leg, or end on a wall."""
        drop = entry.drop - front[2]
        row = self.lanes.row(drop)
        for kind, after, clearance in entry.branches:
            if kind in (UP, DOWN):
                moved = bits & self.lanes.row(drop + kind)[NORTHWARD if kind == UP else SOUTHWARD]
            else:
                moved = bits if kind == IN_PLACE else self._level_steps(kind, bits, row)
            if moved := moved & row[clearance]:
                arrival = drop + kind if kind in (UP, DOWN) else drop
                self._arrive(front, front[0], after, arrival, moved, todo)

    def _arrive(
        self,
        front: _Front,
        mask: RequirementMask,
        phase: int,
        drop: int,
        bits: int,
        todo: list[int],
    ) -> None:
        """Hand some positions to the front that they now belong to."""
        entry = self.phases[phase]
        if entry.state.apex == AT_WALL:
            holds = self.walls.setdefault(phase, {})
            add_row(holds.setdefault((mask, entry.state.leg), {}), drop, bits)
            return
        target = mask, entry.leg, entry.drop - drop
        pending = self._pending.setdefault(target, {})
        if target == front and phase not in pending:
            heappush(todo, phase)
        pending[phase] = pending.get(phase, 0) | bits

    def _touches(self, entry: Phase, row: LaneRow) -> tuple[int, int]:
        """Where touching a query tile is safe, and where it is risky."""
        if not self._space.has_queries:
            return 0, 0
        state, max_fall = entry.state, self.phases.body.max_fall
        if state.apex == DASHING:
            safe = row[self._space.safe_within(0)]
        elif max_fall:
            safe = row[self._space.safe_within(max_fall - max(state.top - state.row, 0))]
        else:
            return row[TOUCH_SAFE], row[TOUCH_RISKY]
        return safe, row[TOUCH_RISKY] | (row[TOUCH_SAFE] ^ safe)

    def _note_risky(self, mask: RequirementMask, phase: int, drop: int, touching: int) -> None:
        for lane, bits in self.lanes.unpack(touching):
            y = self.lanes.ys[lane] + drop
            self.risky_touches.append(RiskyTouch(lane, mask, y, bits, phase))

    def _take_costly_steps(self, front: _Front, phase: int, leaving: int, todo: list[int]) -> None:
        """Take the steps that are not free, a lane at a time. Note those that interrupt a move."""
        found: dict[tuple[RequirementMask, int, int], dict[int, int]] = {}
        space, entry = self._space, self.phases[phase]
        drop, steps = entry.drop - front[2], entry.steps + entry.branches
        for lane, row in self.lanes.unpack(leaving):
            y = self.lanes.ys[lane] + drop
            for direction, crossing, origins in space.costly_steps[y]:
                if not row & origins:
                    continue
                (dx, dy), total = STEP[direction], front[0] | crossing.mask
                for after, able in space.steps(y, steps, direction):
                    if not (moved := space.collision.slid(row & origins & able, dx)):
                        continue
                    if crossing.interrupts:
                        event = Interruption(lane, total, crossing.key_costs, y + dy, moved, after)
                        self.interruptions.append(event)
                    else:
                        rows = found.setdefault((total, after, drop + dy), {})
                        rows[lane] = rows.get(lane, 0) | moved
        for arrival, rows in found.items():
            self._arrive(front, *arrival, self.lanes.pack(rows), todo)


def add_row(rows: dict[int, int], drop: int, bits: int) -> None:
    rows[drop] = rows.get(drop, 0) | bits
