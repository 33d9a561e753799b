"""What a designer's names mean: by the recipe's mapping, by its legend, or by common use."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Layer, Object, Properties, Tile, ValueLayer
from latchwork.art.names import gist, spelling
from latchwork.errors import BadInput, Fault
from latchwork.kit import Symbol
from latchwork.kit.legend import BUILT_IN, Legend
from latchwork.mapping.settings import Mapping
from latchwork.movement.terrain import Movement
from latchwork.phrases import NEAR, suggestion
from latchwork.tables import read_table

Table = Literal["layers", "tiles", "values", "objects"]
TABLES: tuple[Table, ...] = ("layers", "tiles", "values", "objects")
OUTSIDE, WALL, FLOOR, DOOR, START, GOAL = (BUILT_IN[char] for char in " #.+@G")
IGNORED = Symbol()
"""Art alone."""
EXIT = Symbol(door=DOOR.door, marker="goal")
ENTRANCE = Symbol(door=DOOR.door, marker="start")
"""These two are doors where they lie on the outline, and markers elsewhere."""

_COMMON = {
    "wall solid collision collider collide col block blocked blocker obstacle": WALL,
    "barrier impassable unwalkable": WALL,
    "floor ground walkable": FLOOR,
    "outside void": OUTSIDE,
    "door doorway connector connection": DOOR,
    "exit": EXIT,
    "entrance entry": ENTRANCE,
    "start player playerstart playerspawn spawn hero": START,
    "goal finish end": GOAL,
    "item loot chest treasure pickup itemspawn": BUILT_IN["$"],
    "mob enemy enemie monster spawner enemyspawn mobspawn monsterspawn": BUILT_IN["m"],
    "ladder": Symbol(terrain="ladder", ladder=True),
    "platform oneway onewayplatform": Symbol(terrain="platform", platform=True),
    "spike": Symbol(terrain="spikes", deadly=True),
    "lava": Symbol(terrain="lava", deadly=True),
    "pit": Symbol(terrain="pit", deadly=True),
    "hazard deadly": Symbol(terrain="hazard", deadly=True),
    "water": Symbol(terrain="water", solid=True),
    "ignore": IGNORED,
}
_FROM_THE_SIDE = {"ground": WALL, "water": Symbol(terrain="water")}
_LAYERS_FROM_THE_SIDE = {"floor": WALL, "platform": WALL}
_NAMING_PROPERTIES = ("type", "class", "kind", "terrain")
_TEXT_KEYS = ("door", "passage", "needs", "way")
_THING_KEYS = ("item", "switch", "marker")
"""On a door these tell the game what opens it, and do not make it a thing."""
_MOST_COMPARED = 500
_FLAG_KEYS = ("solid", "ladder", "platform", "deadly")


class Named(NamedTuple):
    """A thing's names: those that may be common ones, and those that only a mapping can use."""

    names: Sequence[str]
    labels: Sequence[str] = ()
    properties: Properties = ()


class Vocabulary:
    """Remembers the names that it `met`, and the mapping's keys that it has not `used`."""

    def __init__(self, mapping: Mapping, legend: dict[str, Symbol], movement: Movement) -> None:
        self.mapping, self.legend = mapping, BUILT_IN | legend
        self.movement, self.side_view = movement, movement.view == "side"
        self.own = {
            spelling(name): symbol
            for _, symbol in sorted(legend.items(), reverse=True)
            if (
                name := symbol.marker
                or symbol.item
                or symbol.switch
                or symbol.door
                or symbol.terrain
            )
        }
        self.own = {gist(name): symbol for name, symbol in self.own.items()} | self.own
        common = {name: symbol for names, symbol in _COMMON.items() for name in names.split()}
        common |= _FROM_THE_SIDE if self.side_view else {}
        self.common = {name: self._own_kind(symbol) for name, symbol in common.items()}
        self.rules = {table: dict(self._rules(table)) for table in TABLES}
        self.used: set[tuple[Table, str]] = set()
        self.met: dict[Table, dict[str, None]] = {table: {} for table in TABLES}

    def of_layer(self, layer: Layer) -> tuple[Symbol | None, bool]:
        """What a layer, or else a group around it, stands for; and whether the mapping says so."""
        nest = [
            _named([each.name, each.kind], each.properties) for each in (layer, *layer.groups[::-1])
        ]
        for named in nest:
            if symbol := self._mapped("layers", named):
                return symbol, True
        if self.side_view and (symbol := _LAYERS_FROM_THE_SIDE.get(gist(layer.name))):
            return symbol, False
        return next(filter(None, map(self._common, nest)), None), False

    def of_tile(self, drawing: Drawing, gid: int, layer: Layer) -> Symbol | None:
        return self._meaning("tiles", _tile_names(drawing, gid), layer)

    def of_value(self, layer: ValueLayer, value: int) -> Symbol | None:
        name = layer.names.get(value, "")
        labels = [f"{layer.name}:{name}"] * bool(name) + [f"{layer.name}:{value}", str(value)]
        return self._meaning("values", Named([name] * bool(name), labels), layer)

    def of_object(self, drawing: Drawing, thing: Object, layer: Layer) -> Symbol | None:
        named = _named([thing.name, thing.kind], thing.properties)
        if symbol := self._mapped("objects", named):
            return symbol
        tile = _tile_names(drawing, thing.gid) if thing.gid else Named(())
        if symbol := self._mapped("objects", tile) or self._mapped("tiles", tile):
            return symbol
        names = [*named.names, *tile.names]
        symbol = self._meaning(
            "objects", Named(names, (), tile.properties + thing.properties), layer
        )
        if symbol is None and "marker" in (gist(thing.kind), gist(layer.name)) and names:
            return Symbol(marker=names[0][:200])
        return symbol

    def unused(self) -> Iterator[Fault]:
        for table in TABLES:
            for key in getattr(self.mapping, table):
                if (table, spelling(key)) not in self.used:
                    message = f"no room has anything of this name{suggestion(key, self.met[table])}"
                    yield Fault(message, warning=True, key=f"mapping.{table}.{key}")
        yield from self._near_misses()

    def _near_misses(self) -> Iterator[Fault]:
        """Names that mean nothing, beside a like one in the legend that no room uses."""
        met = {spelling(name): name for table in TABLES for name in self.met[table]}
        unmet, mapped = self.own.keys() - met.keys(), {key for _, key in self.used}
        for key, name in islice(met.items(), _MOST_COMPARED if unmet else 0):
            is_art = not (key in mapped or ":" in name or self._common(Named([name])))
            if advice := is_art and suggestion(key, unmet, NEAR):
                yield Fault(f"{name!r} in the rooms is only art{advice}", True, key="legend")

    def _meaning(self, table: Table, named: Named, layer: Layer) -> Symbol | None:
        """The mapping counts before common names, and a thing before its layer.

        A layer that is mapped to plain wall or floor may still hold doors, ladders and the like.
        """
        of_layer, mapped = self.of_layer(layer)
        if symbol := self._mapped(table, named):
            return symbol
        if mapped and of_layer not in (WALL, FLOOR):
            return of_layer
        own = self._common(named)
        spelt = self._spelt_out(named, table, is_door=(own or of_layer) == DOOR)
        own = spelt or own
        return of_layer if own is None or (mapped and own in (WALL, FLOOR)) else own

    def _mapped(self, table: Table, named: Named) -> Symbol | None:
        names = [*named.names, *named.labels]
        self.met[table] |= dict.fromkeys(names)
        keys = [key for key in map(spelling, names) if key in self.rules[table]]
        self.used.update((table, key) for key in keys)
        return self.rules[table][keys[0]] if keys else None

    def _common(self, named: Named) -> Symbol | None:
        found = (
            known.get(form(name))
            for known, form in ((self.own, spelling), (self.own, gist), (self.common, gist))
            for name in named.names
            if form(name)
        )
        return next(filter(None, found), None)

    def _spelt_out(self, named: Named, table: Table, is_door: bool) -> Symbol | None:
        """The legend entry that a thing's properties spell out, as in `item = "bow"`."""
        given = {spelling(each.name): each.value for each in named.properties}
        keys: dict[str, object] = {
            key: value.strip()
            for key in _TEXT_KEYS + _THING_KEYS * (not is_door)
            if isinstance(value := given.get(key), str) and value.strip().lower() not in _NO_NAMES
        }
        if keys.keys() & {"needs", "way"}:
            keys = {key: keys[key] for key in ("needs", "way") if key in keys}
            keys["terrain"] = named.names[0] if named.names else "gate"
            keys |= {key: True for key in _FLAG_KEYS if given.get(key) is True}
            if not self._is_own_terrain(str(keys["terrain"])):
                keys["terrain"] = "gate"
        elif "passage" in keys:
            keys.setdefault("door", DOOR.door)
        elif not keys and given.get("walkable") is False:
            return WALL
        try:
            return _entry(tuple(keys.items())) if keys else None
        except BadInput as error:
            said = ", ".join(f"{key} = {given[key]!r}" for key in keys if key in given)
            name = named.names[0] if named.names else "NAME"
            advice = f'if it means something else, set mapping.{table}."{name}" = "ignore"'
            raise BadInput(f"{said}: {error.faults[0].message}; {advice}") from None

    def _is_own_terrain(self, name: str) -> bool:
        return self.common.get(gist(name)) not in (OUTSIDE, WALL, FLOOR, DOOR)

    def _own_kind(self, symbol: Symbol) -> Symbol:
        """The legend's terrain of the same name, in place of ours."""
        own = self.own.get(gist(symbol.terrain or "")) if symbol.terrain else None
        return replace(own, marker=None, item=None, switch=None) if own and own.terrain else symbol

    def _rules(self, table: Table) -> Iterator[tuple[str, Symbol]]:
        for key, value in getattr(self.mapping, table).items():
            symbol = value
            if isinstance(value, str):
                symbol = self.legend.get(value) or self._common(Named([value]))
            if symbol is None:
                advice = suggestion(value, [*self.own, *self.common])
                message = (
                    f"{value!r} is neither a legend character nor a name that is known{advice}"
                )
                raise BadInput(Fault(message, key=f"mapping.{table}.{key}"))
            yield spelling(key), symbol


_NO_NAMES = ("", "true", "false")


@lru_cache(maxsize=256)
def _entry(keys: tuple[tuple[str, object], ...]) -> Symbol:
    symbol = read_table(dict(keys), Symbol)
    if faults := Legend({"?": symbol}).faults:
        raise BadInput(*faults)
    return symbol


def _named(names: Sequence[str], properties: Properties) -> Named:
    names, labels = list(names), []
    for each in properties:
        text = str(each.value)
        if text.lower() == "true":
            names.append(each.name)
        elif each.type in ("string", "int") and each.name.lower() in _NAMING_PROPERTIES:
            names.append(text)
        if each.type in ("string", "int", "bool"):
            labels.append(f"{each.name}={text}")
    return Named([name for name in names if name], labels, properties)


def _tile_names(drawing: Drawing, gid: int) -> Named:
    tileset, id = drawing.tile(gid)
    tile = tileset.tiles.get(id, Tile())
    named = _named([tile.kind], tile.properties)
    colours = []
    for wang_set in tileset.wang_sets:
        shown = Counter(at for at in wang_set.tiles.get(id, ()) if 0 < at <= len(wang_set.colours))
        colours += [wang_set.colours[at - 1].name for at, _ in shown.most_common(1)]
    labels = [f"{tileset.name}:{id}", *named.labels, *colours, tileset.name]
    return named._replace(labels=labels)
