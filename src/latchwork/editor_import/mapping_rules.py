"""One table of the recipe's `[mapping]`: which of its keys names a thing."""

from collections.abc import Callable, Iterator
from typing import Literal

from latchwork.art.names import normalised
from latchwork.editor_import.id_ranges import id_ranges
from latchwork.editor_import.settings import NameRules
from latchwork.editor_import.thing_names import ThingNames, same_name
from latchwork.errors import BadInput, Fault
from latchwork.kit import Symbol
from latchwork.phrases import suggestion

MappingTable = Literal["layers", "tiles", "values", "objects"]
TABLES: tuple[MappingTable, ...] = ("layers", "tiles", "values", "objects")


class MappingRules:
    """Remembers the names that it has `seen`, and the keys that it has `used`.

    `symbol_of` gives the meaning of a value that is text. It is also told where that stands.
    """

    def __init__(
        self, table: MappingTable, written: NameRules, symbol_of: Callable[[str, str], Symbol]
    ) -> None:
        self._place = f"mapping.{table}"
        ranges = [each for key in written for each in id_ranges(table, key)]
        # The narrowest comes first, since it is an exception to the wider ones.
        self._ranges = sorted(ranges, key=lambda each: len(each.ids))
        # A range keeps its dashes, or else "1-2" would be 12.
        self._keys = {key: normalised(key) for key in written} | {r.key: r.key for r in ranges}
        self.symbols: dict[str, Symbol] = {}
        self.used: set[str] = set()
        self.seen: dict[str, None] = {}
        for key, value in written.items():
            place, name = f"{self._place}.{key}", self._keys[key]
            symbol = symbol_of(value, place) if isinstance(value, str) else value
            if self.symbols.setdefault(name, symbol) != symbol:
                first = next(other for other in written if self._keys[other] == name)
                raise BadInput(same_name(first, place))

    def meaning(self, named: ThingNames) -> Symbol | None:
        names = [*named.names, *named.labels]
        self.seen |= dict.fromkeys(names)
        keys = [key for name in names for key in self._keys_for(name)] if self.symbols else []
        self.used.update(keys)
        return self.symbols[keys[0]] if keys else None

    def unused(self) -> Iterator[Fault]:
        for key, name in self._keys.items():
            if name not in self.used:
                message = f"no room has anything of this name{suggestion(key, self.seen)}"
                yield Fault(message, warning=True, key=f"{self._place}.{key}")

    def _keys_for(self, name: str) -> Iterator[str]:
        """The key for a name, and then each range that holds it."""
        if normalised(name) in self.symbols:
            yield normalised(name)
        yield from (each.key for each in self._ranges if each.holds(name))
