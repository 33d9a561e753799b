"""Redraw the Godot demo, as its test plays it: `python -m docs.draw.godot`. It needs Chromium."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tests.godot.test_playing import VIEWS, play_all

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        played = play_all(Path(folder))
    sheet = Image.new("RGB", (1288, 360), "white")
    for place, view in enumerate(VIEWS):
        sheet.paste(played.picture(f"{view} without keys"), (648 * place, 0))
    sheet.save(Path(__file__).parents[1] / "pictures" / "godot_demo.png")
