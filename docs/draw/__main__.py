"""Redraw all of the manual's pictures: `python -m docs.draw`."""

from pathlib import Path
from runpy import run_path

for script in sorted(Path(__file__).parent.glob("[a-z]*.py")):
    print(script.stem)
    run_path(str(script), run_name="__main__")
