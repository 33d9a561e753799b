"""The default properties of a map's classes: in a `.tiled-project`, or in `objecttypes.xml`."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from latchwork.art.drawing import ClassDefaults, Property
from latchwork.art.references import linked_path
from latchwork.formats.files import read_text, time_and_size
from latchwork.formats.tiled.documents import faults_of
from latchwork.formats.tiled.from_xml import object_types
from latchwork.formats.tiled.properties import read_properties
from latchwork.formats.tiled.schema import Owner, PropertyEntry, checked


class _Type(Struct, rename="camel"):
    """A class or an enum. An enum has `values`, and no members."""

    name: str
    members: list[PropertyEntry] = []
    values: list[str] = []
    use_as: tuple[str, ...] = ("map", "layer", "object", "tile")


class _ObjectType(Owner):
    name: str = ""


class _ProjectFile(Struct, rename="camel"):
    folders: list[str] = []
    property_types: list[_Type] = []
    object_types_file: str = ""


class _Project(NamedTuple):
    folders: list[Path]
    classes: ClassDefaults
    object_types: Path | None


def project_classes(folder: Path) -> tuple[list[Path], ClassDefaults]:
    """The project files of the maps in a folder, and the defaults that they give.

    A map does not name its project, so that is the nearest one at or above its folder. Of several
    side by side, those that list the folder count, and they must agree.
    """
    nearest = (_projects_in(each, time_and_size(each)) for each in (folder, *folder.parents))
    projects = {path: _parsed(path, read_text(path)) for path in next(filter(None, nearest), ())}
    listing = [path for path, own in projects.items() if _holds(own.folders, folder)]
    files = listing or list(projects)
    classes: ClassDefaults = {}
    for path in files:
        for (use, name), members in projects[path].classes.items():
            if classes.setdefault((use, name), members) != members:
                names = " and ".join(file.name for file in files)
                raise ValueError(
                    f"{names} give the class {name!r} different members;"
                    " list this map's folder in only one of these projects"
                )
    # Before Tiled 1.9, classes were "object types" in a file of their own.
    named = [projects[path].object_types for path in files]
    usual = (each / "objecttypes.xml" for each in (folder, *folder.parents))
    for path in filter(os.path.isfile, filter(None, named) if files else usual):
        return [*files, path], _object_types(path, read_text(path)) | classes
    return files, classes


def _holds(folders: list[Path], folder: Path) -> bool:
    return any(map(folder.is_relative_to, folders))


@lru_cache(maxsize=64)
def _projects_in(folder: Path, _stamp: object) -> list[Path]:
    """Kept until the folder changes, since a kit may have thousands of rooms in it."""
    # macOS leaves a hidden "._" file beside each file on a shared drive.
    return sorted(filter(Path.is_file, folder.glob("[!.]*.tiled-project")))


@lru_cache(maxsize=16)
def _parsed(path: Path, content: str) -> _Project:
    with faults_of(path):
        project = msgspec.json.decode(content, type=_ProjectFile)
        classes = {
            (use, own.name): read_properties(Owner(properties=own.members), path.parent)
            for own in project.property_types
            for use in own.use_as
            if not own.values
        }
        for own in (own for own in project.property_types if own.values):
            classes["enum", own.name] = tuple(Property("", "string", text) for text in own.values)
    folders = [linked_path(path.parent, folder) for folder in project.folders]
    file = project.object_types_file
    return _Project(folders, classes, linked_path(path.parent, file) if file else None)


@lru_cache(maxsize=16)
def _object_types(path: Path, content: str) -> ClassDefaults:
    with faults_of(path):
        is_json = path.suffix.lower() == ".json"
        listed = msgspec.json.decode(content) if is_json else object_types(content.lstrip())
        return {
            (use, own.name): read_properties(own, path.parent)
            for own in checked(listed, list[_ObjectType])
            if own.name  # Or else it would be the type of all that has none.
            for use in ("object", "tile")
        }
