"""Redraw the pictures of side view: `python docs/draw/side_view.py`.

Every route and shaded tile comes from the product's own moves.
"""

import textwrap
from pathlib import Path

import numpy as np
from msgspec import structs
from PIL import Image, ImageDraw, ImageFont

import latchwork
from latchwork.checking.room_sheet import room_sheet
from latchwork.formats.pictures import render_image
from latchwork.level.hand_made import level_of
from latchwork.movement.map_input import MapInput
from latchwork.movement.side import Player
from latchwork.movement.terrain import BASIC_TERRAIN, FLOOR, Body, Movement, Terrain

PICTURES = Path(__file__).parents[1] / "pictures"
TILE, GAP, LINE = 24, 20, 26
PAPER, INK, BODY, PATH = "#161823", "#f2f0e8", "#2f6fd0", "#e8590c"
KINDS = dict(zip(" #.", BASIC_TERRAIN, strict=True)) | {
    "x": Terrain("spikes", deadly=True),
    "H": Terrain("ladder", ladder=True),
    "=": Terrain("plank", platform=True),
    "!": Terrain("spring", spring=6),
}
BODIES = {"cat_form": Body(height=1), "high_jump": Body(jump=5), "glide": Body(reach=7)}
BODIES |= {"air_jump": Body(air_jumps=1), "dash": Body(dash=3), "coyote": Body(coyote=True)}
MOVEMENT = Movement(view="side", with_items=BODIES)


def panel(caption: str, drawing: str, *held: str, under_start: str = "") -> Image.Image:
    """The shortest move from `@` to each `G`, and a cross on each that has none."""
    rows = textwrap.dedent(drawing).strip().split("\n")
    cells = [(x, y, char) for y, row in enumerate(rows) for x, char in enumerate(row)]
    numbers = {char: number for number, char in enumerate(KINDS)}
    tiles = np.array([[numbers.get(char, FLOOR) for char in row] for row in rows], np.uint8)
    [start], goals = ([(x, y) for x, y, char in cells if char == end] for end in "@G")
    if under_start or rows[start[1] + 1][start[0]] == "H":
        tiles[start[1], start[0]] = numbers[under_start or "H"]
    map_input = MapInput(tiles, [*KINDS.values()], MOVEMENT, start, (0, 0))
    ground = render_image(structs.replace(level_of(map_input), entities=()), TILE)
    font = ImageFont.load_default(15)
    image = Image.new(
        "RGB", (max(ground.width, int(font.getlength(caption))), ground.height + LINE), PAPER
    )
    image.paste(ground)
    pen = ImageDraw.Draw(image)
    pen.text((0, ground.height + 6), caption, INK, font)
    moves = Player(map_input).moves(start, dict.fromkeys(held, 1))
    for goal in goals:
        move = next((move for move in moves if move.tiles[-1] == goal), None)
        if move is None:
            x, y = middle(goal)
            pen.line([(x - 6, y - 6), (x + 6, y + 6)], "#c92a2a", 3)
            pen.line([(x - 6, y + 6), (x + 6, y - 6)], "#c92a2a", 3)
            continue
        pen.line([middle(tile) for tile in (start, *move.tiles)], PATH, 3, "curve")
        for tile in move.tiles:
            pen.circle(middle(tile), 4, PATH)
        pen.rounded_rectangle(outline(goal, move.shape[0]), 6, outline=BODY, width=2)
    pen.rounded_rectangle(outline(start, 2), 6, BODY)
    return image


def middle(tile: tuple[int, int]) -> tuple[float, float]:
    return (tile[0] + 0.5) * TILE, (tile[1] + 0.5) * TILE


def outline(feet: tuple[int, int], height: int) -> tuple[int, int, int, int]:
    x, y = feet
    return x * TILE + 4, (y + 1 - height) * TILE + 3, (x + 1) * TILE - 5, (y + 1) * TILE - 1


def save(name: str, *images: Image.Image) -> None:
    width, height = sum(image.width + GAP for image in images), max(i.height for i in images)
    sheet, x = Image.new("RGB", (width + GAP, height + 2 * GAP), PAPER), GAP
    for image in images:
        sheet.paste(image, (x, GAP + height - image.height))
        x += image.width + GAP
    sheet.quantize(dither=Image.Dither.NONE).save(PICTURES / name, optimize=True)


TALL = """
    #######
    #.....#
    #.....#
    #...G.#
    #...###
    #...###
    #...###
    #...###
    #...###
    #.@.###
    #######"""
TUNNEL = """
    #########
    #.......#
    #.@...G.#
    ###xxx###
    #########"""
LIP = """
    #######
    ###...#
    ###.G.#
    #...###
    #.@.###
    ###x###
    #######"""
WIDEST = """
    ##########
    #........#
    #........#
    #........#
    #........#
    #........#
    #.@....G.#
    ###xxxx###
    ##########"""
HIGHEST = """
    ########
    #......#
    #....G.#
    #....###
    #....###
    #.@..###
    ###xx###
    ########"""
LOW = """
    ##########
    ##########
    #........#
    #........#
    #........#
    #........#
    #.@....G.#
    ###xxxx###
    ##########"""
LOWER = """
    ########
    ########
    ########
    #......#
    #......#
    #.@..G.#
    ###xx###
    ########"""
FALL = """
    ###########
    ###########
    #.........#
    #.@.......#
    ###.......#
    ###.......#
    ###.......#
    ###.......#
    ###.......#
    ###.......#
    ###.......#
    ###...G.G.#
    ###xxx#x#x#
    ###########"""
CLIMB = """
    #########
    #.......#
    #.......#
    #.......#
    #...G...#
    #.=====.#
    #.......#
    #...@...#
    #########"""
LADDER = """
    #########
    #.H.....#
    #.H.....#
    #.H.....#
    #.H...G.#
    #.@...###
    #.H...###
    #.H...###
    #########"""
CHASM = """
    ##########
    #........#
    #........#
    #......G.#
    #......###
    #......###
    #......###
    #......###
    #.@....###
    ###xxxx###
    ##########"""


def draw_moves() -> None:
    save(
        "side_jump.png",
        panel("reach = 4: the widest gap", WIDEST),
        panel("jump = 3: the highest ledge", HIGHEST),
        panel("The widest needs headroom", LOW),
        panel("A low jump is a short one", LOWER),
    )
    save(
        "side_fall.png",
        panel("A fall speeds up, and steers less", FALL),
        panel("A platform lets the body up", CLIMB),
        panel("A ladder can be jumped off", LADDER),
    )
    save(
        "side_moves.png",
        panel("air_jumps = 1", TALL, "air_jump"),
        panel("spring = 6", TALL, under_start="!"),
        panel("dash = 3", TUNNEL, "dash"),
        panel("coyote = true", LIP, "coyote"),
    )
    save(
        "side_items.png",
        panel("high_jump alone", CHASM, "high_jump"),
        panel("glide alone", CHASM, "glide"),
        panel("Both, in one jump", CHASM, "high_jump", "glide"),
    )


def draw_caverns() -> None:
    caverns = latchwork.load("caverns")
    latchwork.save(caverns.generate(1), PICTURES / "caverns.png")
    shown = ("thorn_crawl", "cliff", "chimney", "flue", "lift_shaft")
    rooms = [room for room in latchwork.check(caverns).rooms if room.room in shown]
    sheet = room_sheet(caverns.stage(1).kit, rooms, 16)
    sheet.quantize(dither=Image.Dither.NONE).save(PICTURES / "side_rooms.png", optimize=True)


if __name__ == "__main__":
    draw_moves()
    draw_caverns()
