"""Redraw the contact sheet of the survey's page: `python docs/draw/survey.py`."""

from pathlib import Path

import latchwork

PICTURES = Path(__file__).parents[1] / "pictures"

if __name__ == "__main__":
    arena = latchwork.load("arena")
    with latchwork.run_survey(
        arena, range(1, 9999), stage=25, where="route > 28", first=12
    ) as found:
        found.save(PICTURES / "survey.png")
