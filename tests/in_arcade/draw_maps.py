"""Loads each map that is named. Beside it go its objects as JSON, and arcade's picture of it."""

import json
import sys
from pathlib import Path

import pyglet
from PIL import Image, ImageOps

pyglet.options.shadow_window = False

import arcade  # noqa: E402

tilemaps = {Path(name): arcade.load_tilemap(name, lazy=True) for name in sys.argv[1:]}
context = arcade.Window(64, 64, visible=False, antialiasing=False).ctx
for path, tilemap in tilemaps.items():
    objects = {
        layer: [(thing.name, thing.shape) for thing in things]
        for layer, things in tilemap.object_lists.items()
    }
    path.with_suffix(".arcade.json").write_text(json.dumps(objects))
    size = tilemap.width * tilemap.tile_width, tilemap.height * tilemap.tile_height
    frame = context.framebuffer(color_attachments=[context.texture(size)])
    with (
        frame.activate(),
        arcade.Camera2D(arcade.LBWH(0, 0, *size), render_target=frame).activate(),
    ):
        frame.clear(color=(0, 0, 0, 255))
        arcade.Scene.from_tilemap(tilemap).draw(pixelated=True)
    picture = Image.frombytes("RGBA", size, frame.read(components=4)).convert("RGB")
    ImageOps.flip(picture).save(path.with_suffix(".arcade.png"))
