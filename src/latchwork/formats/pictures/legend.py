"""The panel beside a map: what the level is, and what each thing in its picture means."""

from collections.abc import Iterable
from typing import NamedTuple

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.looks import Looks, printable
from latchwork.formats.pictures.marks import Icon, Label, Stamp
from latchwork.formats.pictures.room_groups import area_looks, room_groups
from latchwork.formats.pictures.shapes import moved
from latchwork.formats.pictures.signs import Sign
from latchwork.formats.pictures.surfaces import describe
from latchwork.level.model import Level
from latchwork.phrases import listing, quantity

MAX_ENTRIES = 24
"""Under one heading. The rest are counted."""
ROW, ICON, TEXT, TITLE = 32, 22, 18, 30
INDENT, HEAD, GAP = 40, 104, 22


class LegendEntry(NamedTuple):
    label: str
    icon: Icon = ()


class Panel(NamedTuple):
    width: int
    height: int
    marks: list[Stamp | Label]


def sections(level: Level, looks: Looks) -> dict[str, list[LegendEntry]]:
    """The legend's entries under their headings. It lists only what is in the picture."""
    rooms = [
        LegendEntry(group.label, icons.swatch(group.colour, group.inlay))
        for group in looks.room_groups
        if not group.is_area
    ]
    areas = [LegendEntry(area.name, icons.walled(area.colour, area.floor)) for area in looks.areas]
    terrain = [
        LegendEntry(
            describe(level.terrain[index]),
            icons.swatch(palette.FLOOR if look.relief == "prop" else look.colour, look.texture),
        )
        for index, look in looks.surfaces.items()
    ]
    groups = {
        "AREAS": areas,
        "ROOMS": rooms,
        "TERRAIN": terrain,
        "DOORS": [_entry(sign) for sign in looks.doors + looks.locks],
        "PORTALS": sorted(_entry(sign) for sign in looks.portals),
        "THINGS": [_entry(sign) for sign in looks.entities],
    }
    return {heading: _shortened(entries) for heading, entries in groups.items() if entries}


def _entry(sign: Sign) -> LegendEntry:
    icon = sign.sample or sign.icon
    if not sign.landmark:
        # These are drawn to show against a floor, not against the dark background.
        smaller = moved(icon, scale=0.72 if sign.sample else 0.88)
        return LegendEntry(sign.label, icons.swatch(palette.FLOOR, smaller))
    reach = max(abs(x) for figure in icon for x, _ in figure.points)
    return LegendEntry(sign.label, moved(icon, scale=min(1.15, 0.75 / reach)))


def _shortened(entries: list[LegendEntry]) -> list[LegendEntry]:
    """One entry to a label, and one to an icon."""
    icon_of: dict[str, Icon] = {}
    for label, icon in entries:
        icon_of.setdefault(label, icon)
    labels_of: dict[Icon, list[str]] = {}
    for label, icon in icon_of.items():
        labels_of.setdefault(icon, []).append(label)
    kept = [LegendEntry(printable(listing(labels, 3)), icon) for icon, labels in labels_of.items()]
    if len(kept) > MAX_ENTRIES:
        kept[MAX_ENTRIES - 1 :] = [LegendEntry(f"and {len(kept) - MAX_ENTRIES + 1} more")]
    return kept


def caption(level: Level) -> list[str]:
    """A title, then the lines beneath it."""
    rooms = quantity(len(level.rooms), "room")
    rooms += f" on {len(level.floors)} floors" if len(level.floors) > 1 else ""
    lines = [f"Seed {level.seed}", f"{level.layout}, {rooms}, {level.width} x {level.height}"]
    if level.generator.plan:
        lines[0] += f", plan {level.generator.plan}"
    if level.proof.finishable and level.proof.softlock_free:
        lines.append("proven: winnable, no softlock")
    return [printable(line) for line in lines]


def panel(level: Level, looks: Looks, left: int, top: int, height: int) -> Panel:
    """The caption and legend, in more columns than one if they are taller than `height`."""
    title, *notes = caption(level)
    marks: list[Stamp | Label] = [Label(title, left, top + 24, TITLE, palette.TEXT)]
    for line, note in enumerate(notes):
        marks.append(Label(note, left, top + 54 + 22 * line, 16, palette.QUIET_TEXT))
    x, y, bottom = left, top + HEAD, top + HEAD
    right = left
    for heading, entries in sections(level, looks).items():
        if y > top + HEAD and y + ROW * (len(entries) + 1) > top + height:
            x, y = right + GAP, top + HEAD
        marks.append(Label(heading, x, y + 20, 13, palette.QUIET_TEXT))
        for label, icon in entries:
            y += ROW
            marks += [Stamp(icon, x + 13, y + ROW // 2, ICON)] if icon else []
            marks.append(Label(label, x + INDENT, y + 22, TEXT, palette.TEXT))
            right = max(right, x + INDENT + text_width(label, TEXT))
        bottom = max(bottom, y + ROW)
        y += ROW + GAP
    right = max(
        right, left + text_width(title, TITLE), *(left + text_width(note, 16) for note in notes)
    )
    return Panel(right - left, bottom - top, marks)


def directed_entries(level: Level) -> set[LegendEntry]:
    """A level's areas and special rooms, as a small picture shows them."""
    areas = {LegendEntry(a.name, icons.walled(a.wall, a.floor)) for a in area_looks(level)}
    groups = (group for group in room_groups(level) if group.inlay)
    return areas | {LegendEntry(group.label, icons.swatch(group.colour)) for group in groups}


def strip(entries: Iterable[LegendEntry], left: int, top: int, width: int) -> Panel:
    """Some entries in rows, areas first, to go beneath small pictures."""
    marks: list[Stamp | Label] = []
    x, y = left, top
    for label, icon in sorted(entries, key=lambda e: (-len(e.icon), e.label, e.icon))[:MAX_ENTRIES]:
        text = printable(label)
        across = 36 + text_width(text, 13)
        if x > left and x + across > left + width:
            x, y = left, y + 24
        marks += [Stamp(icon, x + 8, y + 12, 14), Label(text, x + 22, y + 17, 13, palette.TEXT)]
        x += across
    return Panel(width, y + 24 - top if marks else 0, marks)


def text_width(text: str, size: int) -> int:
    """Enough width for a text in any usual sans-serif face; an SVG's reader chooses which."""
    return round(size * sum(0.56 if " " <= c <= "9" or "a" <= c <= "z" else 1 for c in text))
