"""Where changed settings go in a recipe's file.

The level on the page and the saved file are made from the same edits, so they cannot differ.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from latchwork.errors import BadInput, Fault
from latchwork.layouts.built_in import LAYOUTS
from latchwork.recipe.merge import with_overrides, with_stage
from latchwork.studio.shapes import shape_of_key
from latchwork.tables import Table

AREA = "area"
"""The one setting that is a list of tables, and is set as a whole."""
SETTABLE = (*LAYOUTS, AREA, "progression", "populate", "movement")
"""What a request may set. None of these keys names a file."""


class KeyEdit(NamedTuple):
    """A key's new value, or `None` to remove it. `path` leads from the top of the file."""

    path: tuple[str | int, ...]
    value: object


class WrittenRecipe:
    """The table of a valid recipe's file."""

    def __init__(self, table: Table) -> None:
        self.table = _lowered(table)
        self._stages: list[Table] = [_lowered(stage) for stage in self.table.get("stage", ())]
        if self._stages:
            self.table["stage"] = self._stages

    def of_stage(self, number: int) -> Table:
        """The keys that a stage has: its own, and those that it inherits."""
        return with_stage(self.table, self._stages[number - 1] if self._stages else {})

    def changed(self, number: int, overrides: Mapping[str, object]) -> Table:
        """The same with some keys set. Those of another stage's layout are not for this one."""
        layouts = {key for table in (self.table, *self._stages) for key in table} & {*LAYOUTS}
        return with_overrides(self.of_stage(number), overrides, layouts)

    def edits(self, number: int, overrides: Mapping[str, object]) -> Iterator[KeyEdit]:
        """What changes one stage, and no other."""
        before = by_key(self.of_stage(number))
        for path, value in by_key(self.changed(number, overrides)).items():
            if value == before.get(path) and type(value) is type(before.get(path)):
                continue
            if not self._stages:
                yield KeyEdit(path, value)
            elif value is None and path in by_key(self.table):
                yield from self._disinherited(number, path)
            else:
                yield KeyEdit(("stage", number - 1, *path), value)

    def edited(self, number: int, overrides: Mapping[str, object]) -> Table:
        table = deepcopy(self.table)
        for (*above, key), value in self.edits(number, overrides):
            holder: Any = table
            for part in above:
                holder = holder[part] if isinstance(part, int) else holder.setdefault(part, {})
            if value is None:
                holder.pop(key, None)
            else:
                holder[key] = value
        return table

    def _disinherited(self, number: int, path: tuple[str, ...]) -> Iterator[KeyEdit]:
        """TOML cannot say "not set". So a key with no default moves to the stages that keep it."""
        default, inherited = shape_of_key(path).get("default"), by_key(self.table)[path]
        if default is not None or path in by_key(self._stages[number - 1]):
            yield KeyEdit(("stage", number - 1, *path), default)
        if default is None:
            yield KeyEdit(path, None)
            for index, stage in enumerate(self._stages):
                inherits = path in by_key(self.of_stage(index + 1)).keys() - by_key(stage)
                if inherits and index != number - 1:
                    yield KeyEdit(("stage", index, *path), inherited)


def by_key(table: Table) -> dict[tuple[str, ...], Any]:
    """The settings in a table, each under its path."""
    found: dict[tuple[str, ...], Any] = {}
    for name in filter(table.__contains__, SETTABLE):
        if name == AREA:
            found[name,] = table[name]
        elif isinstance(table[name], dict):
            found |= {(name, key.lower()): value for key, value in table[name].items()}
        else:
            raise BadInput(Fault("this is a table, so set one of its keys", key=name))
    return found


def _lowered(table: Table) -> Table:
    """The names of the tables and of the settings in lower case. Values stay as they are typed."""
    lowered = {name.lower(): value for name, value in table.items()}
    for name in SETTABLE:
        if isinstance(keys := lowered.get(name), dict):
            lowered[name] = {key.lower(): value for key, value in keys.items()}
    return lowered
