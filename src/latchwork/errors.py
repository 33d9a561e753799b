"""What can go wrong, told so that a designer can mend it."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct, structs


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

    def in_file(self, file: str | None) -> "Fault":
        """This fault with the file named, unless it names one already."""
        return self if self.file else structs.replace(self, file=file)

    def __str__(self) -> str:
        file = f"{self.file}:{self.line}" if self.file and self.line else self.file
        spot = self.row and f"row {self.row}, column {self.column}"
        parts = [file, self.key, spot, "warning" if self.warning else None, self.message]
        text = ": ".join(part for part in parts if part)
        return f"{text}\n{self.drawing}" if self.drawing else text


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

    def __str__(self) -> str:
        return f"impossible: {super().__str__()}"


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

    `cause` names the rooms and rules to blame, in the same words each time so that causes can
    be counted. `detail` tells of this attempt alone; the one of most `progress` is shown.
    `room` is the one room at fault, if that is known.
    """

    def __init__(
        self, cause: str, detail: str = "", progress: int = 0, *, room: str | None = None
    ) -> None:
        super().__init__(cause)
        self.cause, self.detail, self.progress, self.room = cause, detail, progress, room
