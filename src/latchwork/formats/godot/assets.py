"""The images that a scene uses, and the designer's properties in Godot's types."""

from functools import cache
from pathlib import Path

from latchwork.art.drawing import Image, Properties, Property, rgba
from latchwork.art.image_files import pixels, png_bytes
from latchwork.formats.art_paths import image_file, picture_file, relative_path
from latchwork.formats.godot.resource_file import project_folder
from latchwork.formats.godot.scene import GodotScene, GodotValue, call, vector

_IMPORTED = {".bmp", ".jpeg", ".jpg", ".png", ".svg", ".tga", ".webp"}


class Assets:
    """For a scene in `folder`. `files` gathers the images that must be written beside it.

    `nodes` holds the path of each object's node, by its id.
    """

    def __init__(self, scene: GodotScene, folder: Path) -> None:
        self.scene, self.folder = scene, folder
        self.files: dict[Path, bytes] = {}
        self.nodes: dict[int, str] = {}
        self._project = project_folder(folder)
        self.texture = cache(self._texture)

    def dictionary(self, properties: Properties) -> dict[str, object] | None:
        return {own.name: self._value(own) for own in properties} or None

    def _texture(self, image: Image) -> GodotValue:
        return self.scene.file(
            "Texture2D", relative_path(self._usable(image) or self._copy(image), self.folder)
        )

    def _usable(self, image: Image) -> Path | None:
        """An image's own file. Godot sees nothing outside its project, and knows no colour key."""
        path = image.path
        if path is None or image.transparent or path.suffix.lower() not in _IMPORTED:
            return None
        return (
            path if self._project is None or path.resolve().is_relative_to(self._project) else None
        )

    def _copy(self, image: Image) -> Path:
        if image.data:
            path, content = image_file(image, self.folder), image.data
        else:
            picture = pixels(image)
            name, content = image.path.stem if image.path else "", png_bytes(picture)
            path = picture_file(self.folder, name, picture)
        self.files[path] = content
        return path

    def _value(self, own: Property) -> object:
        match own.type:
            case "class":
                return self.dictionary(own.value) or {}
            case "list":
                return [self._value(item) for item in own.value]
            case "object":
                return call("NodePath", self.nodes.get(own.value, ""))
            case "point":
                return vector(*own.value)
            case "float":
                return float(own.value)
            case "color" if own.value:
                return call("Color", *(part / 255 for part in rgba(own.value)))
            case "file" if own.value:
                return relative_path(Path(own.value), self.folder)
        return own.value
