import os
import stat
from pathlib import Path

import pytest

from latchwork import BadInput
from latchwork.formats.files import write_whole


@pytest.mark.parametrize("has_links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path, monkeypatch, has_links):
    def no_link(*_):
        raise PermissionError

    def overtaken():
        taken.write_bytes(b"first")
        yield b"second"

    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", no_link)
    taken, free = tmp_path / "taken", tmp_path / "free"
    write_whole({taken: overtaken(), free: b"new"}, never_replace=[taken, free])
    found = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert found == {taken: b"first", free: b"new"}


def test_a_read_only_file_is_refused_and_nothing_is_written(tmp_path):
    (locked := tmp_path / "locked").write_bytes(b"mine")
    locked.chmod(stat.S_IREAD)
    with pytest.raises(BadInput, match="read-only"):
        write_whole({tmp_path / "other": b"new", locked: b"new"})
    assert (list(tmp_path.iterdir()), locked.read_bytes()) == ([locked], b"mine")


@pytest.mark.skipif(os.name != "posix", reason="it needs modes and named pipes")
def test_a_file_keeps_its_permissions_and_a_pipe_is_not_replaced(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    write_whole({private: b"new"})
    assert (stat.S_IMODE(private.stat().st_mode), private.read_bytes()) == (0o600, b"new")
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(BadInput, match="not an ordinary file"):
        write_whole({pipe: b"new"})
    assert pipe.is_fifo()


def test_a_durable_file_reaches_the_disk_before_it_has_its_name(tmp_path, monkeypatch):
    path, seen = tmp_path / "index", []
    monkeypatch.setattr(os, "fsync", lambda fd: seen.append((os.fstat(fd).st_size, path.exists())))
    write_whole({path: b"whole"}, durable=True)
    assert seen == [(5, False)]
