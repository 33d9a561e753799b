"""The recipe's `[populate]`."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from latchwork.errors import Fault
from latchwork.kit.template import UNLIMITED
from latchwork.phrases import BACKWARDS, suggestion
from latchwork.tables import Count, Name, Share, Table, TableReader, Weight

MAX_CLEARANCE = 1000
NameOrNames = Name | Annotated[tuple[Name, ...], Meta(min_length=1)] | None
Tables = dict[str, Any] | Annotated[list[dict[str, Any]], Meta(max_length=200)]


class Where(Struct, frozen=True, kw_only=True):
    """Which markers a table may fill. A list of names means any one of them."""

    role: NameOrNames = None
    path: NameOrNames = None
    tags: NameOrNames = None
    area: NameOrNames = None
    depth: tuple[Count, Count] | None = None
    marker: Name | None = None


class Weighted(Where, frozen=True, kw_only=True):
    """Names drawn by weight, for an exact `count` of markers or else for a share of them."""

    weights: dict[Name, Weight] = {}
    count: Count | None = None
    fill: Share | None = None


class PopulateTable(Struct, frozen=True):
    """One table of mobs or loot, under its dotted `key`.

    `amounts` are weights if it is `weighted`, and else exact counts. It takes `count` markers,
    or with no count the share `fill` of them. Each room that it allows gets from the least to the
    most of `per_room`.
    """

    key: str
    kind: Literal["mob", "item"]
    where: Where
    amounts: dict[str, float]
    weighted: bool
    count: int | None
    fill: float | None = None
    per_room: tuple[int, int] | None = None

    @property
    def marker(self) -> str:
        return self.where.marker or self.kind

    @property
    def least_per_room(self) -> int:
        return self.per_room[0] if self.per_room else 0

    @property
    def most_per_room(self) -> int:
        return self.per_room[1] if self.per_room else UNLIMITED

    @property
    def has_filter(self) -> bool:
        """Whether only some rooms will do."""
        return structs.replace(self.where, marker=None) != Where()


class Populate(Struct, frozen=True, kw_only=True):
    """Put mobs and loot on the rooms' markers."""

    mobs: Annotated[
        Tables,
        Meta(
            description="What goes on `m`: exact counts by name, or `weights` with `fill` or"
            " `count`; or a list of such tables. `role`, `path`, `tags`, `area`, `depth` and"
            " `marker` say where, and `per_room = [least, most]` how many in each room.",
            examples=[{"rat": 6}, [{"rat": 6}, {"ogre": 1, "role": "goal"}]],
        ),
    ] = {}
    loot: Annotated[
        Tables,
        Meta(
            description="What goes on `$`, written as `mobs` is.",
            examples=[{"weights": {"herb": 3, "truffle": 1}, "fill": 0.5}],
        ),
    ] = {}
    clearance: Annotated[
        int, Meta(ge=0, le=MAX_CLEARANCE, description="A mob's least steps from the start.")
    ] = 0

    def tables(self, reader: TableReader) -> Iterator[PopulateTable]:
        """The tables that place something. What is wrong with them is added to the reader."""
        kinds: dict[str, Literal["mob", "item"]] = {"loot": "item", "mobs": "mob"}
        for name, kind in kinds.items():
            given = getattr(self, name)
            for number, written in enumerate(given if isinstance(given, list) else [given]):
                key = f"populate.{name}" + (f"[{number}]" if isinstance(given, list) else "")
                known = len(reader.faults)
                table = _read_table(written, kind, key, reader)
                if table and table.count != 0 and len(reader.faults) == known:
                    yield table


_WHERE_KEYS = Where.__struct_fields__
_WEIGHTED_KEYS = ("weights", "count", "fill")
_PER_ROOM = "per_room"


def _read_table(
    written: Table, kind: Literal["mob", "item"], key: str, reader: TableReader
) -> PopulateTable | None:
    given = [name for name in written if name.lower() == _PER_ROOM]
    rest = {name: value for name, value in written.items() if name not in given[:1]}
    table = _without_per_room(rest, kind, key, reader)
    if not (given and table):
        return table
    key, bounds = f"{key}.{_PER_ROOM}", written[given[0]]
    if isinstance(bounds, int):
        bounds = bounds, bounds
    least, most = reader.convert(bounds, tuple[Count, Count], key)
    if least > most:
        problem = BACKWARDS
    elif not table.amounts and not any(name not in _WHERE_KEYS for name in rest):
        problem = "say what to place, as in weights = { rat = 3, bat = 1 }"
    elif table.count is not None and table.count < least:
        problem = f"each room needs {least}, but the table places {table.count} in all"
    else:
        return structs.replace(table, per_room=(least, most))
    reader.faults.append(Fault(problem, file=reader.file, key=key))
    return None


def _without_per_room(
    written: Table, kind: Literal["mob", "item"], key: str, reader: TableReader
) -> PopulateTable | None:
    def refuse(message: str, part: str) -> None:
        reader.faults.append(Fault(message, file=reader.file, key=f"{key}.{part}"))

    place = {name: value for name, value in written.items() if _says_where(name, value)}
    rest = {name: value for name, value in written.items() if name not in place}
    where = reader.convert(reader.tidy(place, Where, key), Where, key)
    if where.depth and where.depth[0] > where.depth[1]:
        refuse(BACKWARDS, "depth")
    keywords = [name for name in rest if name.lower() in _WEIGHTED_KEYS]
    for name, value in rest.items():
        advice = suggestion(name, [*_WHERE_KEYS, _PER_ROOM])
        if isinstance(value, list | str) and advice:
            refuse(f"unknown key{advice}", name)
            return None
        is_count = isinstance(value, int) and name not in keywords
        if keywords and is_count and not suggestion(name, _WEIGHTED_KEYS):
            refuse(f"beside `{keywords[0]}`, names go in weights = {{ {name} = {value} }}", name)
            return None
    if not (keywords or any(isinstance(value, dict) for value in rest.values())):
        counts = reader.convert(rest, dict[Name, Count], key)
        return PopulateTable(key, kind, where, _given(counts), False, sum(counts.values()))

    known = len(reader.faults)
    drawn = reader.convert(reader.tidy(rest, Weighted, key), Weighted, key)
    if len(reader.faults) > known:
        return None
    if not any(drawn.weights.values()):
        refuse("some name needs a weight above 0, as in weights = { rat = 3, bat = 1 }", "weights")
    if drawn.count is not None and drawn.fill is not None:
        refuse("give `count` or `fill`, not both", "fill")
    return PopulateTable(key, kind, where, _given(drawn.weights), True, drawn.count, drawn.fill)


def _says_where(name: str, value: object) -> bool:
    """With a count, `area` is the name of a mob or an item, as it was before there were areas."""
    return name.lower() in _WHERE_KEYS and not (name.lower() == "area" and isinstance(value, int))


def _given(amounts: dict[str, int] | dict[str, float]) -> dict[str, float]:
    """In order of name, so that the order of writing never matters."""
    return {name: amount for name, amount in sorted(amounts.items()) if amount}
