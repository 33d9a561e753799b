"""A plan as an SVG picture, with the start at the top.

Each node is a `<g class="node" data-node="ID">`, and each passage a `<g class="edge">` with
`data-from` and `data-to`, so that a web page can pick them out.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from latchwork.formats.pictures import palette
from latchwork.formats.pictures.emblems import Emblem
from latchwork.formats.pictures.shapes import EMBLEMS
from latchwork.formats.pictures.svg import FONTS
from latchwork.formats.plan_passages import PassageLine, holdings, passages, plan_emblems, role
from latchwork.formats.plan_rows import rows_of
from latchwork.logic.plan import Node, Plan
from latchwork.phrases import legible

# All in pixels.
MARGIN, GAP, ROW_GAP, LOCKED_ROW_GAP = 40, 22, 40, 84
NAME_HEIGHT, LINE, EMBLEM, LANE = 30, 18, 15, 16
MOST_LETTERS = 36

Curve = Sequence[tuple[float, float]]
"""The four points of a Bézier curve."""


class CentredBox(NamedTuple):
    """A rectangle, by its middle and its size."""

    x: float
    y: float
    width: int
    height: int

    def touches(self, other: "CentredBox") -> bool:
        across = 2 * abs(self.x - other.x) < self.width + other.width + 4
        return across and 2 * abs(self.y - other.y) < self.height + other.height + 4

    def rect(self, looks: str) -> str:
        corner = f'x="{self.x - self.width / 2:.1f}" y="{self.y - self.height / 2:.1f}"'
        return f'<rect {corner} width="{self.width}" height="{self.height}" rx="9" {looks}/>'


def plan_svg(plan: Plan) -> str:
    ways, emblems = passages(plan), plan_emblems(plan)
    boxes = _boxes(plan, ways)
    curves = _curves(ways, boxes)
    tags = _tags(ways, curves)
    extents = [*boxes.values(), *filter(None, tags)]
    extents += (CentredBox(*_along(curve, 0.5), 0, 0) for curve in curves)
    left = round(min(box.x - box.width / 2 for box in extents)) - MARGIN
    top = round(min(box.y - box.height / 2 for box in extents)) - MARGIN
    width = round(max(box.x + box.width / 2 for box in extents)) + MARGIN - left
    height = round(max(box.y + box.height / 2 for box in extents)) + MARGIN - top
    size = f'width="{width}" height="{height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{left} {top} {width} {height}"'
        f' role="img" font-family="{FONTS}" font-size="12" stroke-linejoin="round">',
        f"<title>A plan of {len(plan.nodes)} nodes</title>",
        f'<rect x="{left}" y="{top}" {size} fill="{palette.NIGHT.hex}"/>',
        *(_edge(way, curve, emblems) for way, curve in zip(ways, curves, strict=True)),
        *(_lock(way, tag, emblems) for way, tag in zip(ways, tags, strict=True) if tag),
        *(_node(plan, node, boxes[node.id], emblems) for node in plan.nodes),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _boxes(plan: Plan, ways: Sequence[PassageLine]) -> dict[str, CentredBox]:
    sizes = {}
    for node in plan.nodes:
        captions = [_width(caption) + EMBLEM for _, caption in holdings(node)]
        width = max(24, _width(_title(plan, node)) * 7 // 6, *captions) + 22
        sizes[node.id] = width, NAME_HEIGHT + LINE * len(captions) + (4 if captions else 0)
    slots = {name: width + GAP for name, (width, _) in sizes.items()}
    locked = set()
    for way in filter(lambda way: way.label, ways):
        for name in (way.source, way.target):
            slots[name] = max(slots[name], _tag_width(way) + GAP)
            locked.add(name)
    rows, middles = rows_of(plan, slots)
    boxes, top = dict[str, CentredBox](), 0
    for row in rows:
        top += ROW_GAP if locked.isdisjoint(row) else LOCKED_ROW_GAP
        tallest = max(sizes[name][1] for name in row)
        boxes |= {name: CentredBox(middles[name], top + tallest // 2, *sizes[name]) for name in row}
        top += tallest
    return boxes


def _curves(ways: Sequence[PassageLine], boxes: Mapping[str, CentredBox]) -> list[Curve]:
    """A curve for each passage. Those at one side of a node fan out, so that they stay distinct."""
    ports = defaultdict(list)
    for number, way in enumerate(ways):
        for end, (here, there) in enumerate([(way.source, way.target), (way.target, way.source)]):
            side = -1 if boxes[there].y < boxes[here].y else 1
            ports[here, side].append((boxes[there].x, number, end))
    ends = {}
    for (name, side), users in ports.items():
        box = boxes[name]
        lane = min(LANE, (box.width - 16) / len(users))
        for place, (_, number, end) in enumerate(sorted(users)):
            x = box.x + lane * (place - (len(users) - 1) / 2)
            ends[number, end] = x, box.y + side * box.height / 2
    curves: list[Curve] = []
    for number, way in enumerate(ways):
        (ax, ay), (bx, by) = ends[number, 0], ends[number, 1]
        if boxes[way.source].y == boxes[way.target].y:
            dip, swell = max(ay, by) + 34, 24 * (way.source == way.target)
            curves.append([(ax, ay), (ax - swell, dip), (bx + swell, dip), (bx, by)])
        else:
            pull = (by - ay) * 0.6
            curves.append([(ax, ay), (ax, ay + pull), (bx, by - pull), (bx, by)])
    return curves


def _tags(ways: Sequence[PassageLine], curves: Sequence[Curve]) -> list[CentredBox | None]:
    """Where each passage's label goes: slid along its curve until it is clear of the others."""
    bands: dict[int, list[CentredBox]] = defaultdict(list)
    tags: list[CentredBox | None] = []
    for way, curve in zip(ways, curves, strict=True):
        if not way.label:
            tags.append(None)
            continue
        # Curves fan out downward, so there is most room near the lower node.
        downward, shares = curve[:: 1 if curve[0][1] <= curve[3][1] else -1], (0.7, 0.36, 0.5, 0.2)
        spots = [CentredBox(*_along(downward, share), _tag_width(way), LINE) for share in shares]
        band = int(spots[0].y // LOCKED_ROW_GAP)
        near = [tag for other in (band - 1, band, band + 1) for tag in bands[other][-64:]]
        bands[band].append(min(spots, key=lambda spot: sum(map(spot.touches, near))))
        tags.append(bands[band][-1])
    return tags


def _along(curve: Curve, share: float) -> tuple[float, float]:
    while len(curve) > 1:
        pairs = pairwise(curve)
        curve = [(ax + (bx - ax) * share, ay + (by - ay) * share) for (ax, ay), (bx, by) in pairs]
    return curve[0]


def _edge(way: PassageLine, curve: Curve, emblems: Mapping[str, Emblem]) -> str:
    colour, head = _colour(way, emblems), ""
    if way.one_way:
        x, y = curve[3]
        back = 10 if curve[2][1] > y else -10
        head = f'<path d="M{x:.1f} {y:.1f}l5 {back}h-10z" fill="{colour}"/>'
        curve = [*curve[:3], (x, y + back)]
    first, *rest = (f"{x:.1f} {y:.1f}" for x, y in curve)
    return (
        f'<g class="edge" data-from="{_text(way.source)}" data-to="{_text(way.target)}">'
        f'<path d="M{first}C{" ".join(rest)}" fill="none" stroke="{colour}" stroke-width="2"/>'
        f"{head}</g>"
    )


def _lock(way: PassageLine, tag: CentredBox, emblems: Mapping[str, Emblem]) -> str:
    frame = tag.rect(f'fill="{palette.INK.hex}" stroke="{_colour(way, emblems)}"')
    marks = [emblems[key] for key in way.keys[:3]]
    caption = "".join(_caption(marks, way.label, tag.x, tag.y, palette.TEXT.hex))
    return f'<g class="lock"><title>{_text(way.label)}</title>{frame}{caption}</g>'


def _node(plan: Plan, node: Node, box: CentredBox, emblems: Mapping[str, Emblem]) -> str:
    serves, top = role(plan, node), box.y - box.height / 2
    fill = palette.ROLES.get(serves, palette.OTHER_ROLES[1])
    parts = [
        f'<g class="node" data-node="{_text(node.id)}" data-role="{_text(serves)}">',
        f"<title>{_text(node.id)}</title>",
        box.rect(f'fill="{fill.hex}"'),
        f'<text x="{box.x}" y="{top + 20}" text-anchor="middle" font-size="13" font-weight="600"'
        f' fill="{palette.INK.hex}">{_text(_cut(_title(plan, node)))}</text>',
    ]
    for line, (name, caption) in enumerate(holdings(node)):
        marks, y = [emblems[name]] if name in emblems else [], top + NAME_HEIGHT + 5 + LINE * line
        parts += _caption(marks, caption, box.x, y, palette.INK.hex)
    return "".join([*parts, "</g>"])


def _caption(marks: Sequence[Emblem], words: str, x: float, y: float, ink: str) -> Iterator[str]:
    """Emblems and then words, centred on a spot."""
    left = x - (EMBLEM * len(marks) + _width(words)) / 2
    for number, (colour, shape) in enumerate(marks):
        middle = left + 6 + EMBLEM * number
        outline = " ".join(f"{middle + 12 * a:.1f},{y + 12 * b:.1f}" for a, b in EMBLEMS[shape])
        yield f'<polygon points="{outline}" fill="{colour.hex}" stroke="{palette.INK.hex}"/>'
    spot = f'x="{x + EMBLEM * len(marks) / 2:.1f}" y="{y + 4:.1f}"'
    yield f'<text {spot} text-anchor="middle" fill="{ink}">{_text(_cut(words))}</text>'


def _title(plan: Plan, node: Node) -> str:
    serves = role(plan, node)
    return node.id if serves in ("room", node.id) else f"{node.id} · {serves}"


def _colour(way: PassageLine, emblems: Mapping[str, Emblem]) -> str:
    return (emblems[way.keys[0]].colour if way.keys else palette.QUIET_TEXT).hex


def _tag_width(way: PassageLine) -> int:
    return _width(way.label) + EMBLEM * len(way.keys[:3]) + 16


def _width(text: str) -> int:
    """A generous guess, since the reader's font is unknown."""
    wide = sum(char in "MWmw@" or east_asian_width(char) in "WF" for char in _cut(text))
    return (13 * len(_cut(text)) + 10 * wide + 1) // 2


def _cut(text: str) -> str:
    return text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "…"


def _text(text: str) -> str:
    return escape(legible(text))
