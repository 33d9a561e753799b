"""What a legend entry says that changes no rule: its data, its colour and its facing."""

from typing import NamedTuple

import msgspec

from latchwork.geometry import Direction, Transform
from latchwork.tables import Data


class Details(NamedTuple):
    """The data is kept as JSON, so that no level can change it."""

    data_text: str | None = None
    colour: str | None = None
    facing: Direction | None = None

    def data(self) -> Data:
        """A new copy of the data."""
        data: Data = msgspec.json.decode(self.data_text) if self.data_text else {}
        return data

    def transformed(self, transform: Transform) -> "Details":
        return self._replace(facing=transform.direction(self.facing)) if self.facing else self


NO_DETAILS = Details()
