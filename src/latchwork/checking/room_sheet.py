"""One picture of all the rooms of a side-view kit, each with what it asks of the player."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from PIL import Image, ImageDraw, ImageFont

from latchwork.checking.rooms import RoomNeeds, in_words
from latchwork.errors import BadInput
from latchwork.formats.pictures import render_image
from latchwork.kit import Kit, Template
from latchwork.level.hand_made import bare_level
from latchwork.logic.requirements import ALWAYS
from latchwork.movement.terrain import FLOOR

MAX_PIXELS = 64_000_000
_WIDTH, _GAP, _LINE = 1500, 28, 17
_BACKGROUND, _TEXT, _DIM_TEXT, _BADGE = "#161823", "#f2f0e8", "#a9aec0", "#2f6fd0"
_COLOURS = ("#e8590c", "#2f9e44", "#ae3ec9", "#1098ad", "#f59f00", "#e64980")


def room_sheet(kit: Kit, rooms: Sequence[RoomNeeds], tile: int) -> Image.Image:
    """Ground that takes something to reach from door A is striped in that requirement's colour."""
    templates = {template.name: template for template in kit.templates}
    if sum(templates[room.room].drawn.tiles.size for room in rooms) * tile**2 > MAX_PIXELS // 4:
        raise BadInput(f"a picture of these rooms is past the limit of {MAX_PIXELS:,} pixels")
    needs = dict.fromkeys(need for room in rooms for need in room.ground)
    colours = dict(zip(needs, cycle(_COLOURS), strict=False))
    cards = [_card(templates[room.room], room, colours, tile) for room in rooms]
    width = max(_WIDTH, *(card.width + 2 * _GAP for card in cards))
    corners, x, top, bottom = [], _GAP, _GAP, _GAP
    for card in cards:
        if x + card.width + _GAP > width:
            x, top = _GAP, bottom
        corners.append((x, top))
        x, bottom = x + card.width + _GAP, max(bottom, top + card.height + _GAP)
    sheet = Image.new("RGB", (width, bottom), _BACKGROUND)
    for card, corner in zip(cards, corners, strict=True):
        sheet.paste(card, corner)
    return sheet


def _card(template: Template, room: RoomNeeds, colours: dict[str, str], tile: int) -> Image.Image:
    font, drawn = ImageFont.load_default(13), _drawn(template, tile)
    lines = [*_captions(room)] or [("every way is free", str(ALWAYS))]
    widest = max(int(font.getlength(text)) for text in (room.room, *(text for text, _ in lines)))
    size = max(drawn.width, widest + 4), drawn.height + _LINE * (len(lines) + 2)
    card = Image.new("RGB", size, _BACKGROUND)
    top = _LINE + 4
    card.paste(drawn, (0, top))
    pen = ImageDraw.Draw(card)
    pen.text((0, 0), room.room, _TEXT, font)
    for need, tiles in room.ground.items():
        for x, y in tiles:
            left, floor = x * tile, top + (y + 1) * tile
            pen.rectangle((left, floor - tile // 3, left + tile - 1, floor - 1), colours[need])
    for end in (*room.doors, *room.slots):
        middle = (end.at[0] + 0.5) * tile, top + (end.at[1] + 0.5) * tile
        pen.circle(middle, 8, _BADGE if end in room.doors else _BACKGROUND)
        pen.text(middle, end.label, _TEXT, font, anchor="mm")
    for number, (text, need) in enumerate(lines):
        pen.text(
            (0, top + drawn.height + 6 + _LINE * number), text, colours.get(need, _DIM_TEXT), font
        )
    return card


def _captions(room: RoomNeeds) -> Iterator[tuple[str, str]]:
    for door, ends in room.needs.items():
        for need in dict.fromkeys(ends.values()):
            if need != str(ALWAYS):
                labels = ", ".join(label for label in ends if ends[label] == need)
                yield f"{door} to {labels}: {in_words(need)}", need


def _drawn(template: Template, tile: int) -> Image.Image:
    tiles, rules = template.drawn.tiles.copy(), template.rules
    for x, y in (tile for door in template.doors for tile in door.tiles):
        tiles[y, x] = FLOOR
    return render_image(bare_level(tiles, rules.legend.terrain, rules.movement), tile)
