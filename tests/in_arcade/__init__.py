"""Runs Python in arcade's own environment, which `scripts/test.py` sets up."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / ".venv-arcade" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*arguments, cwd=None):
    if not PYTHON.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run scripts/test.py to get arcade")
    # Only on Linux can arcade draw with no screen. Elsewhere it opens a window.
    headless = {"ARCADE_HEADLESS": "True"} if sys.platform == "linux" else {}
    environment = os.environ | headless | {"PYTHONPATH": str(ROOT / "src")}
    subprocess.run([PYTHON, *arguments], cwd=cwd, env=environment, check=True)
