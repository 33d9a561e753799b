"""Reads Godot's text files, `.tscn` and `.tres`: sections, each with its values."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from latchwork.art.references import linked_path
from latchwork.errors import BadInput
from latchwork.formats.files import read_text, refusal

T = TypeVar("T")

MAX_NUMBER = 10**7
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_SPACE = re.compile(r"(?:\s++|;[^\n]*+)*+")
_KEY = re.compile(rf'({_STRING}|[^\s="\[\]]++)\s*+=', re.DOTALL)
_TOKEN = re.compile(
    rf"[&^]?(?P<text>{_STRING})|(?P<number>-?\d++(?P<fraction>\.\d*+)?(?P<power>[eE][-+]?\d++)?)"
    r"|(?P<call>\w++)(?:\[[^\]\n]*+\])?\s*+\(|(?P<word>-?\w++)|[\[{]",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U0[0-9a-fA-F]{5}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
_WORDS = {"true": True, "false": False}


class Constructor(NamedTuple):
    """A value such as `Vector2(1, 2)`."""

    type: str
    arguments: list[Any]


class ResourceLink(NamedTuple):
    """An `ExtResource` or a `SubResource`, with the file in which its id has a meaning."""

    file: "ResourceFile"
    tag: str
    id: str


class Section:
    """A node or a resource. `values` has the keys of its heading and those below it."""

    def __init__(self, path: Path, line: int, tag: str) -> None:
        self.path, self.line, self.tag = path, line, tag
        self.heading: dict[str, Any] = {}
        self.values: dict[str, Any] = {}

    def refusal(self, message: str) -> BadInput:
        return refusal(self.path, message, self.line)

    def said(self, key: str) -> str:
        """A text in its heading."""
        return str(self.heading.get(key, ""))

    def get(self, key: str, default: T) -> T:
        """A value, which must be of its default's type."""
        value: T = self.values.get(key, default)
        if type(value) is not type(default):
            raise self.refusal(f"`{key}` must be of the type {type(default).__name__}")
        return value

    def number(self, key: str, default: float) -> float:
        return self._checked(key, [self.values.get(key, default)])[0]

    def numbers(self, key: str, *default: float) -> list[float]:
        """Those of a vector, which has as many as the default; or of a packed array."""
        value = self.values.get(key, Constructor("", list(default)))
        if not isinstance(value, Constructor) or len(default) not in (0, len(value.arguments)):
            raise self.refusal(f"`{key}` must hold {len(default) or 'some'} numbers")
        return self._checked(key, value.arguments)

    def pair(self, key: str, default: int) -> tuple[int, int]:
        x, y = self.numbers(key, default, default)
        return int(x), int(y)

    def spots(self, key: str) -> list[tuple[float, float]]:
        numbers = self.numbers(key)
        return list(zip(numbers[::2], numbers[1::2], strict=False))

    def _checked(self, key: str, values: list[Any]) -> list[float]:
        if not all(isinstance(each, int | float) and abs(each) <= MAX_NUMBER for each in values):
            raise self.refusal(f"`{key}` must hold numbers within the limit of {MAX_NUMBER:,}")
        return values


class ResourceFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._text, self._at = read_text(path), 0
        try:
            self.sections = list(self._sections())
        except RecursionError:
            raise self._fault("its values are nested past the limit") from None
        if not self.sections or self.sections[0].tag not in ("gd_scene", "gd_resource"):
            raise refusal(path, "this is not a scene or resource of Godot")
        if self.sections[0].said("format") in ("1", "2"):
            raise refusal(path, "this file is of Godot 3; open and save it in Godot 4.3 or later")
        self.by_id = {(each.tag, each.said("id")): each for each in self.sections}

    def _sections(self) -> Iterator[Section]:
        line, counted = 1, 0
        while self._skip() < len(self._text):
            line, counted = line + self._text.count("\n", counted, self._at), self._at
            if not (self._take("[") and (tag := self._match(_TOKEN))):
                raise self._fault("expected `[a heading]` or `key = value`")
            section = Section(self.path, line, tag[0])
            section.heading = dict(self._pairs())
            if not self._take("]"):
                raise self._fault("this heading does not end with `]`")
            section.values = dict(self._pairs())
            yield section

    def _pairs(self) -> Iterator[tuple[str, Any]]:
        while key := self._match(_KEY):
            yield _unquoted(key[1]) if key[1][0] == '"' else key[1], self._value()

    def _value(self) -> Any:
        if not (token := self._match(_TOKEN)):
            raise self._fault("expected a value")
        if token["text"]:
            return _unquoted(token["text"])
        if number := token["number"]:
            is_whole = not (token["fraction"] or token["power"]) and len(number) <= 20
            return int(number) if is_whole else float(number)
        if word := token["word"]:
            return _WORDS.get(word)
        items = self._items({"[": "]", "{": "}"}.get(token[0], ")"))
        match token["call"], items:
            case None, _:
                # No key of a room is a dictionary, so none is kept.
                return items if token[0] == "[" else None
            case "ExtResource" | "SubResource" as name, [id]:
                return ResourceLink(self, f"{name[:3].lower()}_resource", str(id))
            case "Array", [list() as typed]:
                return typed
        return Constructor(token["call"], items)

    def _items(self, end: str) -> list[Any]:
        items = []
        while not self._take(end):
            items.append(self._value())
            if not (self._take(",") or self._take(":") or self._text.startswith(end, self._at)):
                raise self._fault(f"expected `,` or `{end}`")
        return items

    def _skip(self) -> int:
        if space := _SPACE.match(self._text, self._at):
            self._at = space.end()
        return self._at

    def _take(self, mark: str) -> bool:
        found = self._text.startswith(mark, self._skip())
        self._at += found
        return found

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._skip()):
            self._at = found.end()
        return found

    def _fault(self, message: str) -> BadInput:
        return refusal(self.path, message, self._text.count("\n", 0, self._at) + 1)


class GodotProject:
    """The files that one scene leads to. Each is read once, and all are noted in `linked`."""

    def __init__(self, scene: Path) -> None:
        self.folder = project_folder(scene.parent)
        self.linked: dict[Path, None] = {self.folder / "project.godot": None} if self.folder else {}
        self._files: dict[Path, ResourceFile] = {}

    def file(self, path: Path) -> ResourceFile:
        if path not in self._files:
            self._files[path], self.linked[path] = ResourceFile(path), None
        return self._files[path]

    def path(self, link: object) -> Path | None:
        """The file that a value names, if it is an `ExtResource`."""
        if not (isinstance(link, ResourceLink) and link.tag == "ext_resource"):
            return None
        written, beside = _declared(link).said("path"), link.file.path.parent
        if not written.startswith("res://"):
            return linked_path(beside, written)
        # With no project.godot, the nearest folder that has the file stands in for the project.
        folders = [self.folder] if self.folder else [beside, *beside.parents]
        paths = [linked_path(folder, written.removeprefix("res://")) for folder in folders]
        return next(filter(os.path.isfile, paths), paths[0])

    def resource(self, owner: Section, key: str) -> tuple[str, Section] | None:
        """The type and the values of a resource that a section names, in any file."""
        if not isinstance(link := owner.values.get(key), ResourceLink):
            return None
        if (path := self.path(link)) is None:
            return _declared(link).said("type"), _declared(link)
        if not os.path.isfile(path):  # noqa: PTH113
            raise owner.refusal(f"`{key}` names {path}, which is missing")
        if path.suffix.lower() != ".tres":
            raise owner.refusal(f"`{key}` names {path.name}, which is not text; save it as .tres")
        sections = self.file(path).sections
        return sections[0].said("type"), sections[-1]


def project_folder(folder: Path) -> Path | None:
    """Where `res://` is, for a file in a folder."""
    above = (folder, *folder.parents)
    return next((path for path in above if (path / "project.godot").is_file()), None)


def _declared(link: ResourceLink) -> Section:
    if (section := link.file.by_id.get((link.tag, link.id))) is None:
        raise refusal(link.file.path, f"it has no {link.tag} with the id {link.id!r:.80}")
    return section


def _unquoted(text: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if code[1:] else _ESCAPED.get(code, code)

    # Escapes are UTF-16, so two of them may be one character.
    units = _ESCAPE.sub(meant, text[1:-1]).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace")
