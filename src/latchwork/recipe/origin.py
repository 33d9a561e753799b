"""What was read from files on a recipe's behalf, so that the recipe itself need read none."""

from msgspec import Struct

from latchwork.kit import Source
from latchwork.tables import Table


class Included(Struct, frozen=True):
    """The rooms and legend entries of one file that an `include` matched."""

    file: str
    rooms: Table
    legend: Table = {}
    sources: dict[str, Source] = {}


class Origin(Struct, frozen=True):
    """The recipe's `file`, where its own rooms stand in it, and what each pattern `includes`."""

    file: str | None = None
    sources: dict[str, Source] = {}
    includes: dict[str, list[Included]] = {}

    def files(self) -> set[str]:
        """Every file that the recipe was read from."""
        found = {part.file for parts in self.includes.values() for part in parts}
        return found | {self.file} if self.file else found
