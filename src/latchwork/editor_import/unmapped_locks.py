"""Finds objects that look like locks and are not read as locks, and guesses their mapping."""

import json
from collections.abc import Iterable, Iterator

from latchwork.art.drawing import FAR_REFERENCE, Property
from latchwork.art.names import key_words, normalised
from latchwork.editor_import.lock_objects import objects_of
from latchwork.editor_import.object_fields import FIELD_KEYS, is_door_like, is_named_door, items_of
from latchwork.editor_import.symbol_grid import SymbolGrid
from latchwork.editor_import.thing_names import ThingNames, object_names
from latchwork.editor_import.vocabulary import IGNORED, Vocabulary
from latchwork.errors import UNSEEN_LOCK, Fault
from latchwork.kit import Symbol
from latchwork.phrases import listing

_LOCK_WORDS = {"lock", "locked", "unlock"}
_KEY_WORDS = {"key", "keycard"}
_NEED_WORDS = {"need", "needed", "require", "required", "requirement"}
_OPENED_BY = ("item", "switch")
"""On a door, these keys of ours may be the game's words for what opens it."""
_BARRED_DOORS = {"lock", "gate", "portcullis"}
_BUTTON_WORDS = {"button", "lever", "switch", "plate"}
_UNSET = ("", "none", "null", "false", "no", "0", "-1", "unlocked", "open")


def unseen_locks(grids: Iterable[SymbolGrid], vocabulary: Vocabulary) -> Iterator[Fault]:
    guess = _MappingGuess(vocabulary)
    for grid in grids:
        guess.add(grid)
        for cause in grid.lost_locks:
            message = f"in {grid.drawing.name!r}, {cause}, so its lock is not in the proof"
            yield Fault(message, warning=True, key="mapping", code=UNSEEN_LOCK)
        for thing in grid.links.elsewhere:
            message = (
                f"a {thing.kind or thing.name!r} in {grid.drawing.name!r} refers to another room,"
                " so that lock is not in the proof; join the two by the name of a `switch`"
            )
            yield Fault(message, warning=True, key="mapping", code=UNSEEN_LOCK)
    if guess.rooms:
        message = (
            f"{listing(sorted(guess.locks))} in {listing(sorted(guess.rooms))} may be"
            ' locked, but the proof sees no lock. Add this, with "needs" for a key that is kept,'
            f' or "ignore" for what is no lock:\n\n{guess.text()}'
        )
        yield Fault(message, warning=True, key="mapping", code=UNSEEN_LOCK)


class _MappingGuess:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.locks: set[str] = set()
        self.rooms: set[str] = set()
        self._objects: dict[str, str] = {}
        self._properties: dict[str, str] = {}
        self._wanted: set[str] = set()
        """The values that the locks have."""
        self._others: list[tuple[str, list[Property]]] = []
        """The objects that may be keys, with their fields."""

    def add(self, grid: SymbolGrid) -> None:
        drawing = grid.drawing
        read = {
            thing.id: (thing.kind or next(iter(named.names), ""), named, grid.meanings[thing.id])
            for thing, _ in objects_of(drawing)
            if thing.id in grid.meanings
            for named in [object_names(drawing, thing)]
        }
        doors = {id for id, (_, named, meant) in read.items() if _may_be_door(named, meant)}
        for id, (name, named, meant) in read.items():
            if meant == IGNORED or (meant and meant.portal):
                continue
            fields = [own for own in named.properties if self._is_unmapped(named, own)]
            may_be_locked = id in doors or any(_says_locked(own.name) for own in fields)
            found = self._locks(name, named, meant, fields, id in doors) if may_be_locked else []
            for own in fields:
                targets = _referred(own)
                is_button = targets and _has_word(named.names, _BUTTON_WORDS)
                if id not in doors and (is_button or doors.intersection(targets)):
                    self._properties[_field_key(name, own.name)] = "opens"
                    found += [read[to][0] for to in targets if to in read] or [name]
            if found:
                self.locks.update(repr(own) if own else "an object" for own in found)
                self.rooms.add(drawing.name)
            elif id not in doors and not (meant and (meant.item or meant.switch)):
                self._others.append((name, fields))

    def text(self) -> str:
        objects, properties = dict(self._objects), dict(self._properties)
        for name, fields in self._others:
            keyed = [own.name for own in fields if self._wanted.intersection(_values(own))]
            if keyed:
                properties[_field_key(name, keyed[0])] = "item"
            elif key_words(name) == ("key",):
                objects[name] = '{ item = "key" }'
        tables = {"objects": objects, "properties": {k: f'"{v}"' for k, v in properties.items()}}
        lines = []
        for table, entries in tables.items():
            lines += [f"[mapping.{table}]"] * bool(entries)
            lines += (f"{_quoted(name)} = {entries[name]}" for name in sorted(entries))
        return "\n".join(f"  {line}" for line in lines)

    def _locks(
        self,
        name: str,
        named: ThingNames,
        meant: Symbol | None,
        fields: list[Property],
        is_door: bool,
    ) -> list[str]:
        """Notes the field that locks a door, or else its class; and returns its name if it did."""
        if meant and (meant.needs or meant.spends):
            return []
        words = _LOCK_WORDS | _KEY_WORDS | _NEED_WORDS
        locking = [own for own in fields if _has_word([own.name], words)]
        locking += (
            own
            for own in named.properties
            if is_door and normalised(own.name) in _OPENED_BY
            if not self._vocabulary.fields.mapped_key(named, own.name)
        )
        # Beside `locked = true`, a field that names the key says more.
        if filled := sorted(filter(_values, locking), key=lambda own: own.type == "bool"):
            own = filled[0]
            is_paid = not (own.type == "list" or _referred(own) or normalised(own.name) == "switch")
            self._properties[_field_key(name, own.name)] = "spends" if is_paid else "needs"
            self._wanted.update(_values(own) if own.type != "bool" else ())
            return [name]
        if locking or len(fields) < len(named.properties) or (meant and not meant.door):
            return []
        found = [own for own in named.names if _names_a_lock(own, is_known=bool(meant))][:1]
        self._objects |= dict.fromkeys(found, '{ door = "plain", spends = "key" }')
        return found

    def _is_unmapped(self, named: ThingNames, own: Property) -> bool:
        return self._vocabulary.fields.key_of(named, own.name) not in (*FIELD_KEYS, "ignore")


def _may_be_door(named: ThingNames, meant: Symbol | None) -> bool:
    if meant and (meant.door or meant.held):
        return bool(meant.door)
    return is_door_like(named) or _has_word((own.name for own in named.properties), _LOCK_WORDS)


def _says_locked(field: str) -> bool:
    """On a chest, `locked` and `requireKey` are locks. `key` or `unlocks` may be what it holds."""
    words = set(key_words(field))
    return "locked" in words or bool(words & _NEED_WORDS and words & _KEY_WORDS)


def _names_a_lock(name: str, is_known: bool) -> bool:
    """`LockedDoor` and `KeyDoor` do, and so does `IronGate` unless it is known as a plain door."""
    words = key_words(name)
    has_key = is_named_door(ThingNames([name])) and _has_word([name], _LOCK_WORDS | _KEY_WORDS)
    return "locked" in words or has_key or (not is_known and bool(_BARRED_DOORS & {*words[-1:]}))


def _field_key(name: str, field: str) -> str:
    return f"{name}.{field}" if name else field


def _has_word(names: Iterable[str], words: set[str]) -> bool:
    return any(words.intersection(key_words(name)) for name in names)


def _values(own: Property) -> list[str]:
    texts = (str(item.value).strip() for item in items_of(own))
    return [normalised(text) for text in texts if text.lower() not in _UNSET]


def _referred(own: Property) -> list[object]:
    items = (item for item in items_of(own) if item.value)
    return [i.value for i in items if i.type == "object" or i.custom_type == FAR_REFERENCE]


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
