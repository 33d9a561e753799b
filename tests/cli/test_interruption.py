"""The command in a process of its own, which is signalled in the middle of writing a file."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import latchwork

SCRIPT = """
import os, time
from latchwork.__main__ import run
from latchwork.formats import level_json

def halves():
    yield b"{"
    os.killpg(0, NUMBER)
    time.sleep(0.5)
    raise KeyboardInterrupt  # In a worker, which leaves Ctrl-C to its parent.

level_json.write_json = lambda level, path: {path: halves()}
if __name__ == "__main__":
    run()
"""


@pytest.mark.skipif(os.name != "posix", reason="it signals a group of processes")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("seeds", ["1..1", "1..40"])
def test_no_part_of_a_file_is_left(tmp_path, number, seeds):
    (tmp_path / "main.py").write_text(SCRIPT.replace("NUMBER", f"{number:d}"))
    ended = subprocess.run(
        [sys.executable, "main.py", "generate", "arena", "--seeds", seeds, "-o", "out/{seed}.json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(latchwork.__file__).parents[1])},
        start_new_session=True,
    )
    assert ended.returncode == 128 + number
    assert list((tmp_path / "out").iterdir()) == []
