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
    for _ in range(50):  # A worker goes on through Ctrl-C, so its parent gets more than one.
        os.killpg(0, NUMBER)
        time.sleep(0.2)
    yield b"}"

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
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # A background job ignores it.
        capture_output=True,  # So that the workers are waited for too.
        timeout=60,
    )
    assert ended.returncode in (128 + number, -number)
    assert list((tmp_path / "out").iterdir()) == []
