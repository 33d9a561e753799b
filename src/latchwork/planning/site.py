"""The graph that objectives are put on, and what the planner hands back."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from latchwork.logic.network import Arc
from latchwork.logic.requirements import Requirement


class Site(Struct, frozen=True, kw_only=True):
    """Places numbered from 0, with all that a layout knows of them. A room is one place or more.

    `doors` are free both ways, and may be locked; those whose numbers are `wallable` may also be
    walled up. `arcs` are the ways that stay as they are: gated and one-way terrain, drops and
    jumps. Each place `holds` so many things, and those `marked` for an item are preferred. No
    needed item lies in a place that is `aside`, on a special path. `gives` names the items and
    switches that are drawn into the rooms.

    The way on never leads through the goal, so it should be a dead end.
    """

    start: int
    goal: int
    holds: Sequence[int]
    doors: Sequence[tuple[int, int]]
    wallable: Collection[int] = ()
    arcs: Sequence[Arc] = ()
    marked: Collection[int] = ()
    aside: Collection[int] = ()
    gives: Mapping[int, Sequence[str]] = {}


class Lock(NamedTuple):
    """What a door needs from its first place to its second, and back, and what it spends."""

    forward: Requirement
    back: Requirement
    spends: str | None = None


class Objectives(Struct, frozen=True):
    """Locks and walls by the door's number, and the place of each item and switch."""

    locks: Mapping[int, Lock]
    walled: Collection[int]
    items: Sequence[tuple[int, str]]
    switches: Sequence[tuple[int, str]]
