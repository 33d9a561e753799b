"""Paints a picture's marks as SVG: tiles merged into outlines, and each icon defined once."""

from functools import lru_cache
from html import escape

from latchwork.formats.pictures.marks import Colour, Icon, Label, Picture, Stamp, Texture, TileFill
from latchwork.geometry import EAST, NORTH, SOUTH, WEST, Mask, edge_loops

FONTS = "Inter, 'Segoe UI', Helvetica, Arial, sans-serif"


def paint(picture: Picture) -> str:
    on_map = f'transform="translate{picture.origin} scale({picture.tile:.6g})"'
    names: dict[tuple[Icon, float], str] = {}
    body = []
    for mark in picture.marks:
        match mark:
            case TileFill(mask, colour, left, top, right, bottom) if mask.any():
                outline = path_data(mask, left, top, right, bottom)
                body.append(f'<path {on_map} {_ink("fill", colour)} d="{outline}"/>')
            case Texture(mask, icon) if mask.any():
                name = f"t{len(body)}"
                body.append(
                    f'<pattern id="{name}" width="1" height="1" patternUnits="userSpaceOnUse">'
                    f'<g transform="translate(.5 .5)">{_figures(icon, 1)}</g></pattern>'
                    f'<path {on_map} fill="url(#{name})" d="{path_data(mask)}"/>'
                )
            case Stamp(icon, x, y, size):
                name = names.setdefault((icon, size), f"i{len(names)}")
                body.append(f'<use href="#{name}" x="{_number(x)}" y="{_number(y)}"/>')
            case Label(text, x, y, size, colour, centred):
                place = f'x="{x}" y="{y}" font-size="{size}"' + ' text-anchor="middle"' * centred
                body.append(f"<text {place} {_ink('fill', colour)}>{escape(text)}</text>")
    size_of_page = f'width="{picture.width}" height="{picture.height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size_of_page}'
        f' viewBox="0 0 {picture.width} {picture.height}" role="img" font-family="{FONTS}"'
        ' stroke-linejoin="round" stroke-linecap="round">',
        f"<title>{escape(picture.title)}</title>",
        "<defs>",
        *(f'<g id="{name}">{_figures(*icon)}</g>' for icon, name in names.items()),
        "</defs>",
        f"<rect {size_of_page} {_ink('fill', picture.background)}/>",
        *body,
        "</svg>\n",
    ]
    return "\n".join(lines)


@lru_cache(maxsize=4096)
def _number(value: float) -> str:
    return f"{round(value, 2) + 0:.7g}"


def _ink(part: str, colour: Colour) -> str:
    opacity = f' {part}-opacity="{_number(colour.alpha / 255)}"' if colour.alpha < 255 else ""
    return f'{part}="{colour.hex}"{opacity}'


def _figures(icon: Icon, size: float) -> str:
    elements = []
    for points, fill, stroke, width in icon:
        spots = " ".join(f"{_number(x * size)},{_number(y * size)}" for x, y in points)
        shape = f"polygon {_ink('fill', fill)}" if fill else 'polyline fill="none"'
        line = f' {_ink("stroke", stroke)} stroke-width="{_number(width * size)}"' if stroke else ""
        elements.append(f'<{shape}{line} points="{spots}"/>')
    return "".join(elements)


def path_data(
    mask: Mask, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0
) -> str:
    """Path data for the edge of some tiles, moved as a `TileFill` says."""
    move = {EAST: top, SOUTH: right, WEST: bottom, NORTH: left}
    words = []
    for loop in edge_loops(mask):
        # Sides run across and down by turns, so each is known by its one fixed coordinate.
        fixed = [corner[way in (EAST, WEST)] + move[way] for corner, way in loop]
        words.append(f"M{_number(fixed[-1])} {_number(fixed[0])}")
        for n, (before, after) in enumerate(zip([fixed[-1], *fixed], fixed[1:], strict=False)):
            words.append("hv"[n % 2] + _number(after - before))
        words.append("z")
    return "".join(words)
