"""What a drawing's `origin` may be able to do, where its editor knows more than the drawing."""

from typing import Protocol, runtime_checkable

from msgspec import Struct

from latchwork.art.changes import Changes
from latchwork.art.drawing import Drawing, Object, ObjectLayer
from latchwork.art.object_models import FieldValues
from latchwork.art.references import RoomArt
from latchwork.geometry import Point


@runtime_checkable
class Redrawable(Protocol):
    """An origin that redraws its room when walls change, as LDtk's auto-layer rules do."""

    def model(self, cell: Point, kind: str, art: RoomArt) -> Point:
        """The cell of a kind, `SOLID` or `OPEN`, whose tiles a changed cell copies."""

    def redraw(self, changes: Changes, art: RoomArt) -> Drawing:
        """The drawing with the changes made to its grids."""


class ObjectField(Struct, frozen=True):
    """A property that a class of objects has. `choices` are the values of its enum."""

    name: str
    type: str
    choices: tuple[str, ...] | None = None


@runtime_checkable
class ObjectMaker(Protocol):
    """An origin whose objects must be made from its own definitions, as LDtk's entities are."""

    def object_classes(self) -> dict[str, list[ObjectField]]: ...

    def made(self, name: str, values: FieldValues) -> tuple[Object, ObjectLayer]:
        """A new object of a class on the first cell, and the layer that it belongs on."""
