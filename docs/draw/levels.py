"""Redraw the pictures of levels: `python docs/draw/levels.py`."""

from pathlib import Path

import latchwork

PICTURES = Path(__file__).parents[1] / "pictures"
SEED = 54
LOCKS = {"progression": {"abilities": ["lantern", "rope"], "keys": 2, "switches": 1}}

if __name__ == "__main__":
    crypt = latchwork.load("crypt")
    latchwork.save(crypt.generate(SEED), PICTURES / "crypt.png")
    latchwork.save(crypt.generate(SEED, overrides=LOCKS), PICTURES / "crypt_locked.png")
