"""Which of the designer's objects stands for each thing that a level places."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from latchwork.logic.requirements import Requirement, all_of, parts_of

ModelKind = Literal["start", "goal", "item", "switch", "mob", "portal", "needs", "spends", "opened"]
"""The last three are doors: locked by a name, or opened by a switch that refers to them."""
FieldValues = dict[str, str | bool | int]
"""An empty text stands for a field that is left empty."""


class ObjectModel(Struct, frozen=True, omit_defaults=True):
    """An object that reads as the thing of this `kind` and `name`, once its fields have `values`.

    It is a copy of the object `object_id` of a `room`; or else a new one of `class_name`, which
    may show the tile `gid`. One with no `name` serves for any, which it holds in `name_field`.
    `link_field` refers to a portal's other end, or to the doors that a switch opens.
    """

    kind: ModelKind
    name: str | None
    room: str
    layer: str = ""
    object_id: int = 0
    class_name: str = ""
    gid: int = 0
    values: FieldValues = {}
    name_field: str | None = None
    link_field: str | None = None

    def values_for(self, name: str) -> FieldValues:
        return self.values | ({self.name_field: name} if self.name_field else {})


def model_for(models: Sequence[ObjectModel], kind: str, name: str) -> ObjectModel | None:
    """One for this very name comes before one for any."""
    fitting = (own for own in models if own.kind == kind and own.name in (name, None))
    return min(fitting, key=lambda own: own.name is None, default=None)


def lock_models(
    models: Sequence[ObjectModel],
    needs: Sequence[Requirement],
    spends: str | None,
    switches: Collection[str],
) -> Iterator[tuple[str, ObjectModel | None]]:
    """The locks that make up a door: one for all that it needs if that can be, else one a part."""
    if spends:
        yield spends, model_for(models, "spends", spends)
    whole = str(all_of(*needs))
    if len(needs) > 1 and (model := model_for(models, "needs", whole)):
        yield whole, model
        return
    for part in needs:
        name = str(part)
        switch = model_for(models, "switch", name) if name in switches else None
        opened = model_for(models, "opened", name) if switch and switch.link_field else None
        yield name, opened or model_for(models, "needs", name)


def shared_parts(forward: Requirement, back: Requirement) -> list[Requirement]:
    """What a door needs in both directions. An object cannot say more."""
    return [part for part in parts_of(forward) if part in parts_of(back)]
