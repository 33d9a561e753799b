"""The manual's way to ship `serve` as one program, followed to the letter."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from latchwork.serving import LevelServer
from tests.pages import BLOCK
from tests.test_docs import ROOT

REQUESTS = [
    b'{"seed": 7, "id": 1}',
    b'{"seed": 7, "set": {"grow.core_rooms": 25}}',
    b'{"seed": 7, "set": {"grow.core_rooms": 3}}',
    b"nonsense",
]
KINDS = [None, None, "Impossible", "BadInput"]


def test_the_frozen_program_needs_neither_python_nor_the_recipes_files(command):
    pytest.importorskip("PyInstaller")
    blocks = BLOCK.findall((ROOT / "docs/engines/any-engine.md").read_text("utf-8"))
    [script] = (text for _, name, text in blocks if name == "levels.py")
    [build] = (text.partition("\npyinstaller ")[2] for *_, text in blocks if "--onefile" in text)
    command("new", "game")
    Path("levels.py").write_text(script, "utf-8")
    arguments = shlex.split(build.replace("\\\n", ""))
    own_cache = os.environ | {"PYINSTALLER_CONFIG_DIR": str(Path("cache").absolute())}
    subprocess.run([sys.executable, "-m", "PyInstaller", *arguments], env=own_cache, check=True)
    expected = list(map(LevelServer("game").answer, REQUESTS))
    shutil.rmtree("game")

    bare = {key: os.environ[key] for key in ("SYSTEMROOT", "TEMP") if key in os.environ}
    program = Path("dist/levels").absolute()
    run = subprocess.run([program], input=b"\n".join(REQUESTS), capture_output=True, env=bare)
    assert (run.returncode, run.stderr) == (0, b"")
    answers = run.stdout.splitlines()
    assert answers[:2] == expected[:2]
    assert [json.loads(line).get("error") for line in answers] == KINDS
