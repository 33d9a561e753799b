"""What a designer's names mean: by the recipe's mapping, by its legend, or by common use."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from latchwork.art.collision import collision_shapes
from latchwork.art.drawing import Drawing, Layer, Object, ValueLayer
from latchwork.art.names import normalised, stemmed
from latchwork.editor_import.mapping_rules import TABLES, MappingRules, MappingTable
from latchwork.editor_import.object_fields import (
    LOCK_KEYS,
    ObjectFields,
    is_door_like,
    is_named_door,
    text_of,
)
from latchwork.editor_import.settings import Mapping
from latchwork.editor_import.thing_names import (
    ThingNames,
    layer_names,
    object_names,
    tile_names,
)
from latchwork.errors import BadInput, Fault
from latchwork.kit import Symbol
from latchwork.kit.legend import Legend
from latchwork.kit.symbol import BUILT_IN
from latchwork.logic.requirements import Off, parse, terms
from latchwork.movement.terrain import Movement
from latchwork.phrases import NEAR, suggestion
from latchwork.tables import read_table

OUTSIDE, WALL, FLOOR, DOOR, START, GOAL = (BUILT_IN[char] for char in " #.+@G")
IGNORED = Symbol()
"""Only art, with no meaning for the proof."""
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
_TEXT_KEYS = ("door", "passage", "needs", "spends", "way")
_THING_KEYS = ("item", "switch", "marker")
"""On a door these tell the game what opens it, and do not make it a thing."""
_MOST_COMPARED = 500
_FLAG_KEYS = ("solid", "ladder", "platform", "deadly", "firm", "liquid", "lift")


class Vocabulary:
    """Mapping `rules` count before the legend's `own` names, and those before `common` ones."""

    def __init__(self, mapping: Mapping, legend: dict[str, Symbol], movement: Movement) -> None:
        # A built-in character that only gains details is read as ever, and gets them in the kit.
        legend = {
            char: BUILT_IN[char] if symbol.without_details() == BUILT_IN.get(char) else symbol
            for char, symbol in legend.items()
        }
        # Two characters for portals may mean the same, and only their labels keep the pairs apart.
        legend |= {c: replace(s, label=s.label or c) for c, s in legend.items() if s.portal}
        self.mapping, self.legend = mapping, BUILT_IN | legend
        self.movement, self.side_view = movement, movement.view == "side"
        symbols = [symbol for _, symbol in sorted(legend.items(), reverse=True)]
        self.own = {normalised(name): symbol for symbol in symbols if (name := _name_of(symbol))}
        self.own = {stemmed(name): symbol for name, symbol in self.own.items()} | self.own
        common = {name: symbol for names, symbol in _COMMON.items() for name in names.split()}
        common |= _FROM_THE_SIDE if self.side_view else {}
        self.common = {name: self._own_kind(symbol) for name, symbol in common.items()}
        self.rules = {
            table: MappingRules(table, getattr(mapping, table), self._symbol_of) for table in TABLES
        }
        self.fields = ObjectFields(mapping)

    def of_layer(self, drawing: Drawing, layer: Layer) -> tuple[Symbol | None, bool]:
        """What a layer, or else a group around it, stands for; and whether the mapping says so."""
        nest = layer_names(drawing, layer)
        for named in nest:
            if symbol := self.rules["layers"].meaning(named):
                return symbol, True
        if self.side_view and (symbol := _LAYERS_FROM_THE_SIDE.get(stemmed(layer.name))):
            return symbol, False
        return next(filter(None, map(self._by_names, nest)), None), False

    def of_tile(self, drawing: Drawing, gid: int, layer: Layer) -> Symbol | None:
        """What a tile's names mean for its own cell."""
        return self._meaning("tiles", tile_names(drawing, gid), drawing, layer)

    def of_tile_shapes(self, drawing: Drawing, gid: int, layer: Layer) -> Symbol | None:
        """What a tile's collision shapes mean for the cells that they take up, if they count."""
        named, meant = tile_names(drawing, gid), self.of_tile(drawing, gid, layer)
        if self.rules["tiles"].meaning(named):
            return WALL if meant == WALL else None
        return self._of_shapes(drawing, gid, layer, named, meant)

    def of_value(self, drawing: Drawing, layer: ValueLayer, value: int) -> Symbol | None:
        name = layer.names.get(value, "")
        names = [name] if name else []
        labels = [f"{layer.name}:{each}" for each in (*names, value)]
        names += (own.name for own in drawing.defaults("value", f"{layer.name}:{value}"))
        return self._meaning("values", ThingNames(names, [*labels, str(value)]), drawing, layer)

    def of_object(self, drawing: Drawing, thing: Object, layer: Layer) -> Symbol | None:
        named = object_names(drawing, thing)
        if symbol := self.rules["objects"].meaning(named):
            return self._completed(symbol, named)
        tile = tile_names(drawing, thing.gid) if thing.gid else ThingNames(())
        if symbol := self.rules["objects"].meaning(tile) or self.rules["tiles"].meaning(tile):
            return self._completed(symbol, named)
        symbol = self._meaning("objects", named, drawing, layer)
        if (
            symbol is None
            and "marker" in (stemmed(thing.kind), stemmed(layer.name))
            and named.names
        ):
            return Symbol(marker=named.names[0][:200])
        return self._of_shapes(drawing, thing.gid, layer, named, symbol) or symbol

    def _of_shapes(
        self, drawing: Drawing, gid: int, layer: Layer, named: ThingNames, meant: Symbol | None
    ) -> Symbol | None:
        """Shapes are wall, unless they all name another terrain, as one-way platforms do.

        They do not count on a ladder, a chest or the like, whose names say what the shape is for.
        """
        shapes = collision_shapes(drawing, gid)
        if not shapes or meant not in (None, FLOOR, WALL):
            return None
        is_backdrop = any(each.parallax != (1, 1) for each in (layer, *layer.groups))
        passable = any(map(self._is_passable, [named, *layer_names(drawing, layer)]))
        if meant != WALL and (is_backdrop or passable or self.of_layer(drawing, layer)[1]):
            return None
        first, *others = (self._by_names(object_names(drawing, shape)) for shape in shapes)
        if first is None or not first.terrain or first in (FLOOR, OUTSIDE):
            return WALL
        # From above, a shape that is passed one way is still in the way.
        bars = first.platform and not self.side_view
        return WALL if bars or any(other != first for other in others) else first

    def chunk_name(self, written: str) -> str:
        """The name as the legend spells it, if it has it. LDtk's enums begin with a capital."""
        own = self.own.get(normalised(written))
        return own.chunk if own and own.chunk else written.strip()

    def unused(self) -> Iterator[Fault]:
        for rules in self.rules.values():
            yield from rules.unused()
        yield from self._near_misses()

    def _near_misses(self) -> Iterator[Fault]:
        """Unknown names that are close to a name in the legend that no room uses."""
        seen = {normalised(name): name for rules in self.rules.values() for name in rules.seen}
        mapped = {key for rules in self.rules.values() for key in rules.used}
        unseen = self.own.keys() - seen.keys()
        for key, name in islice(seen.items(), _MOST_COMPARED if unseen else 0):
            is_art = not (key in mapped or ":" in name or self._common(ThingNames([name])))
            if advice := is_art and suggestion(key, unseen, NEAR):
                yield Fault(f"{name!r} in the rooms is only art{advice}", True, key="legend")

    def _meaning(
        self, table: MappingTable, named: ThingNames, drawing: Drawing, layer: Layer
    ) -> Symbol | None:
        """The mapping counts before common names, and a thing before its layer.

        A layer that is mapped to plain wall or floor may still hold doors, ladders and the like.
        """
        of_layer, mapped = self.of_layer(drawing, layer)
        if symbol := self.rules[table].meaning(named):
            return self._completed(symbol, named)
        if mapped and of_layer and of_layer not in (WALL, FLOOR):
            return self._completed(of_layer, named)
        own, as_drawn, named = self._by_names(named), named, self.fields.read(named)
        if portal := _portal(named, own or of_layer):
            return portal
        meant = own or of_layer
        if any(text_of(named, key) for key in LOCK_KEYS) and not text_of(named, "way"):
            if meant and (meant.door or meant.marker == "item" or meant.item or meant.switch):
                return self._completed(meant, as_drawn)
            if table == "objects" and is_door_like(named):
                return self._completed(DOOR, as_drawn)
        is_door = meant == DOOR or (not meant and table == "objects" and is_named_door(named))
        own = self._from_properties(named, table, is_door=is_door) or own
        return of_layer if own is None or (mapped and own in (WALL, FLOOR)) else own

    def _completed(self, symbol: Symbol, named: ThingNames) -> Symbol:
        """With the lock that its properties give and, for a `$`, with the item that they name."""
        if not (symbol.door or symbol.marker == "item" or symbol.item or symbol.switch):
            return symbol
        named = self.fields.read(named)
        if not symbol.door and symbol.marker == "item" and (item := text_of(named, "item")):
            symbol = replace(symbol, marker=None, item=item)
        if not any(text_of(named, key) for key in LOCK_KEYS):
            return symbol
        if not symbol.door:
            # A locked chest is a lock with its item on it.
            chest = self._from_properties(named, "objects", is_door=False) or symbol
            return replace(chest, item=symbol.item, switch=symbol.switch)
        own = self._from_properties(named, "objects", is_door=True) or symbol
        kind = own if text_of(named, "door") or text_of(named, "passage") else symbol
        lock = {key: getattr(own, key) or getattr(symbol, key) for key in LOCK_KEYS}
        return replace(symbol, door=kind.door, passage=kind.passage, **lock)

    def _by_names(self, named: ThingNames) -> Symbol | None:
        """What a thing's first known name means, unless its properties say more of that."""
        meant = self._common(named)
        flags = [
            self._common(ThingNames([own.name])) for own in named.properties if own.value is True
        ]
        if meant == FLOOR and WALL in flags:
            meant = WALL
        if meant == WALL and self.side_view:
            meant = next((flag for flag in flags if flag and flag.platform), WALL)
        if meant == WALL and self._is_passable(named):
            return FLOOR if FLOOR in flags else None
        if meant and meant.needs and "firm" in map(normalised, named.names):
            return replace(meant, firm=True)
        return meant

    def _is_passable(self, named: ThingNames) -> bool:
        """Whether a thing itself says `solid = false` or `walkable = true`, and not the reverse."""
        said = [
            (self._common(ThingNames([own.name])), str(own.value).lower()) for own in named.explicit
        ]
        denied = (WALL, "false") in said or (FLOOR, "true") in said
        return denied and (WALL, "true") not in said

    def _common(self, named: ThingNames) -> Symbol | None:
        found = (
            known.get(form(name))
            for known, form in ((self.own, normalised), (self.own, stemmed), (self.common, stemmed))
            for name in named.names
            if form(name)
        )
        return next(filter(None, found), None)

    def _from_properties(
        self, named: ThingNames, table: MappingTable, is_door: bool
    ) -> Symbol | None:
        """The legend entry that a thing's properties spell out, as in `item = "bow"`."""
        given = {normalised(each.name): each.value for each in named.properties}
        keys: dict[str, object] = {
            key: value.strip()
            for key in (_TEXT_KEYS if is_door else _TEXT_KEYS + _THING_KEYS)
            if isinstance(value := given.get(key), str) and value.strip().lower() not in _NO_NAMES
        }
        if isinstance(chunk := given.get("chunk"), str) and chunk.strip().lower() not in _NO_NAMES:
            keys = {"chunk": self.chunk_name(chunk)}
        elif keys.keys() & {*LOCK_KEYS} and "way" not in keys and (is_door or "door" in keys):
            keys = {"door": DOOR.door} | {key: keys[key] for key in _TEXT_KEYS if key in keys}
        elif keys.keys() & {*LOCK_KEYS, "way"}:
            keys = {key: keys[key] for key in (*LOCK_KEYS, "way") if key in keys}
            keys["terrain"] = named.names[0] if named.names else "gate"
            keys |= {key: True for key in _FLAG_KEYS if given.get(key) is True}
            if not self._is_own_terrain(str(keys["terrain"])):
                keys["terrain"] = "gate"
        elif "passage" in keys:
            keys.setdefault("door", DOOR.door)
        elif not (keys or is_door) and text_of(named, "mob"):
            keys = {"marker": "mob"}
        elif not keys and given.get("walkable") is False:
            return WALL
        try:
            return _entry(tuple(keys.items())) if keys else None
        except BadInput as error:
            said = ", ".join(f"{key} = {given[key]!r}" for key in keys if key in given)
            name = named.names[0] if named.names else "NAME"
            advice = (
                "[mapping.names] can give an item another name; if it means something else,"
                f' set mapping.{table}."{name}" = "ignore"'
            )
            raise BadInput(f"{said}: {error.faults[0].message}; {advice}") from None

    def _is_own_terrain(self, name: str) -> bool:
        return self.common.get(stemmed(name)) not in (OUTSIDE, WALL, FLOOR, DOOR)

    def _own_kind(self, symbol: Symbol) -> Symbol:
        """The legend's terrain of the same name, in place of ours."""
        own = self.own.get(stemmed(symbol.terrain or "")) if symbol.terrain else None
        if not (own and own.terrain) or own.portal:
            return symbol
        return own.holding(IGNORED) if own.held else own

    def _symbol_of(self, value: str, key: str) -> Symbol:
        """What a value of the mapping means."""
        if symbol := self.legend.get(value) or self._common(ThingNames([value])):
            return symbol
        advice = suggestion(value, [*self.own, *self.common])
        message = f"{value!r} is neither a legend character nor a name that is known{advice}"
        raise BadInput(Fault(message, key=key))


_NO_NAMES = ("", "true", "false")


def _name_of(symbol: Symbol) -> str | None:
    return (
        symbol.marker
        or symbol.item
        or symbol.switch
        or symbol.portal
        or symbol.door
        or symbol.chunk
        or symbol.terrain
    )


def _portal(named: ThingNames, meant: Symbol | None) -> Symbol | None:
    """A thing is a portal by a property such as `portal = "pipe"`, or else by its names."""
    for own in named.properties:
        kind = own.value.strip() if isinstance(own.value, str) else ""
        if normalised(own.name) == "portal" and kind.lower() not in _NO_NAMES:
            return Symbol(portal=kind, label=kind)
    return meant if meant and meant.portal else None


@lru_cache(maxsize=256)
def _entry(keys: tuple[tuple[str, object], ...]) -> Symbol:
    symbol = read_table(dict(keys), Symbol)
    switches = [term.name for term in terms(parse(symbol.needs or "")) if isinstance(term, Off)]
    if faults := Legend({"?": symbol}, switches).faults:
        raise BadInput(*faults)
    return symbol
