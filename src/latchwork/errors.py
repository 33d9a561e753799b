"""What can go wrong, in words that help a designer to fix it."""

import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

from msgspec import Struct, structs

from latchwork.phrases import listing, quantity
from latchwork.sentences import sentence

_CAUSES_SHOWN, _DRAWINGS_SHOWN = 20, 4
UNSEEN_LOCK = "mapping.unseen_lock"
"""The code of a warning that each level repeats, since its proof may not hold in the game."""


class Fault(Struct, frozen=True, omit_defaults=True):
    """One thing that is wrong with an input, and where. Lines, rows and columns count from 1."""

    message: str
    warning: bool = False
    file: str | None = None
    line: int | None = None
    key: str | None = None
    room: str | None = None
    row: int | None = None
    column: int | None = None
    drawing: str | None = None
    code: str | None = None

    def in_file(self, file: str | None) -> "Fault":
        """This fault with the file named, unless it names one already."""
        return self if self.file else structs.replace(self, file=file)

    def __str__(self) -> str:
        file = f"{self.file}:{self.line}" if self.file and self.line else self.file
        spot = self.row and f"row {self.row}, column {self.column}"
        parts = [file, self.key, spot, "warning" if self.warning else None, self.message]
        text = ": ".join(part for part in parts if part)
        return f"{text}\n{self.drawing}" if self.drawing else text


def summarized(faults: Iterable[Fault]) -> list[Fault]:
    """Faults for a person to read: a short list, with each cause once and errors first."""
    by_cause: dict[object, list[Fault]] = {}
    for fault in sorted(faults, key=lambda fault: fault.warning):
        by_cause.setdefault(_cause_of(fault), []).append(fault)
    groups = list(by_cause.values())
    shown = [_counted(group) for group in groups[:_CAUSES_SHOWN]]
    shown[_DRAWINGS_SHOWN:] = [structs.replace(f, drawing=None) for f in shown[_DRAWINGS_SHOWN:]]
    if rest := [fault for group in groups[_CAUSES_SHOWN:] for fault in group]:
        rooms = dict.fromkeys(fault.room for fault in rest if fault.room)
        where = f", in {listing(rooms)}" if rooms else ""
        shown.append(Fault(f"and {quantity(len(rest), 'other fault')}{where}", rest[0].warning))
    return shown


def _cause_of(fault: Fault) -> object:
    """Faults have one cause if they differ only in their place, or in a remark in brackets."""
    path = (fault.key or "").rpartition(": ")[2].split(".")
    is_whole_room = fault.room or path[:-1] == ["room"]
    last_key = "" if is_whole_room else path[-1].partition("[")[0]
    return fault.warning, last_key, re.sub(r" \([^()]*\)", "", fault.message)


def _counted(group: Sequence[Fault]) -> Fault:
    """The first fault of one cause, with a count of where it occurs."""
    first = group[0]
    places = dict.fromkeys(fault.room or fault.key or fault.file for fault in group)
    if len(places) > 1:
        count = f"in {quantity(len(places), 'room' if first.room else 'place')}: {listing(places)}"
    elif len(group) > 1:
        count = f"and in at least {quantity(len(group) - 1, 'other place')}"
    else:
        return first
    return structs.replace(first, message=f"{first.message} ({count})")


class Failure:
    """Why something cannot be done: a `code`, the names of the `rooms` at fault, and other facts.

    `str` gives its sentence from `latchwork.sentences`. A fact may be another failure.
    """

    __slots__ = ("code", "facts", "rooms")

    def __init__(self, code: str, rooms: Iterable[str] = (), **facts: object) -> None:
        self.code, self.rooms, self.facts = code, tuple(dict.fromkeys(rooms)), facts

    def __str__(self) -> str:
        return sentence(self.code).format(rooms=listing(self.rooms), **self.facts)

    def __repr__(self) -> str:
        return f"<Failure {self.code}: {self}>"


class LatchworkError(Exception):
    """The base of every error that Latchwork raises on purpose."""

    exit_status: ClassVar[int] = 1


class BadInput(LatchworkError):
    """A recipe, room, plan, level or argument is malformed, or past a limit.

    `faults` lists every fault. `str` gives each cause once, with a count.
    """

    exit_status = 2

    def __init__(self, *faults: Fault | str) -> None:
        super().__init__(*faults)
        self.faults = tuple(Fault(fault) if isinstance(fault, str) else fault for fault in faults)

    def in_file(self, file: str | None) -> "BadInput":
        return BadInput(*(fault.in_file(file) for fault in self.faults))

    def __str__(self) -> str:
        return "\n".join(map(str, summarized(self.faults)))


class Impossible(LatchworkError):
    """No seed can meet the recipe, for a reason that was found without searching.

    `code` names the reason. `stage` is given if the recipe has more than one.
    """

    def __init__(self, failure: Failure | str, *notes: str, stage: int | None = None) -> None:
        super().__init__(failure, *notes)
        self.failure, self.stage = failure, stage
        self.code = failure.code if isinstance(failure, Failure) else None

    def __str__(self) -> str:
        stage = f"stage {self.stage}: " if self.stage else ""
        return f"impossible: {stage}" + "\n".join(map(str, self.args))


class OutOfBudget(LatchworkError):
    """The search for one seed's level did all the work that it may. Another seed might succeed.

    `causes` pairs each reason for which attempts failed with how often, the commonest first.
    `codes` has the code of each cause, or `None` for one that has no code.
    """

    exit_status = 3

    def __init__(
        self, message: str, causes: Sequence[tuple[str, int]] = (), codes: Sequence[str | None] = ()
    ) -> None:
        super().__init__(message, causes, codes)
        self.causes = tuple(causes)
        self.codes = tuple(codes) or (None,) * len(self.causes)

    def __str__(self) -> str:
        return f"out of budget: {self.args[0]}"


class Setback(Exception):
    """One attempt at a step failed. The pipeline tries again, so users never see this.

    The `cause` names the rooms and rules to blame, in the same words each time so that causes can
    be counted. The `detail` is about this attempt alone; the one of most `progress` is shown.
    `room` is the one room at fault, if that is known.
    """

    is_final = False

    def __init__(
        self,
        cause: Failure | str,
        detail: Failure | str = "",
        progress: int = 0,
        *,
        room: str | None = None,
    ) -> None:
        super().__init__(cause)
        self._detail, self.progress, self.room = detail, progress, room
        self.code = cause.code if isinstance(cause, Failure) else None
        if room is None and isinstance(cause, Failure) and len(cause.rooms) == 1:
            [self.room] = cause.rooms

    def final(self) -> "Setback":
        """The same, for a step that would fail again with what it was given."""
        self.is_final = True
        return self

    @property
    def cause(self) -> str:
        return str(self.args[0])

    @property
    def detail(self) -> str:
        return str(self._detail)
