"""What can go wrong, told so that a designer can mend it."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from msgspec import Struct, structs

from latchwork.phrases import listing
from latchwork.sentences import sentence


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
    """A recipe, room, plan, level or argument is malformed, or past a limit."""

    exit_status = 2

    def __init__(self, *faults: Fault | str) -> None:
        super().__init__(*faults)
        self.faults = tuple(Fault(fault) if isinstance(fault, str) else fault for fault in faults)

    def in_file(self, file: str | None) -> "BadInput":
        return BadInput(*(fault.in_file(file) for fault in self.faults))

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class Impossible(LatchworkError):
    """No seed can meet the recipe, for a reason that was found without searching."""

    def __init__(self, failure: Failure | str, *notes: str) -> None:
        super().__init__(failure, *notes)
        self.code = failure.code if isinstance(failure, Failure) else None

    def __str__(self) -> str:
        return "impossible: " + "\n".join(map(str, self.args))


class OutOfBudget(LatchworkError):
    """The search for one seed's level did all the work that it may. Another seed might succeed.

    `causes` pairs each reason for which attempts failed with how often, the commonest first.
    """

    exit_status = 3

    def __init__(self, message: str, causes: Sequence[tuple[str, int]] = ()) -> None:
        super().__init__(message, causes)
        self.causes = tuple(causes)

    def __str__(self) -> str:
        return f"out of budget: {self.args[0]}"


class Setback(Exception):
    """One attempt at a step failed. The pipeline tries again, so users never see this.

    The `cause` names the rooms and rules to blame, in the same words each time so that causes can
    be counted. The `detail` is about this attempt alone; the one of most `progress` is shown.
    `room` is the one room at fault, if that is known.
    """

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

    @property
    def cause(self) -> str:
        return str(self.args[0])

    @property
    def detail(self) -> str:
        return str(self._detail)
