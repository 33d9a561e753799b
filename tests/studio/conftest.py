import shutil

import pytest

from latchwork.formats import EXAMPLES
from tests.studio.serving import serving


@pytest.fixture(scope="session")
def _studio(tmp_path_factory):
    folder = shutil.copytree(EXAMPLES / "crypt", tmp_path_factory.mktemp("studio") / "crypt")
    with serving(folder / "crypt.toml") as client:
        yield folder, client


@pytest.fixture
def studio(_studio):
    """A client of a studio that is open on a copy of the crypt."""
    return _studio[1]


@pytest.fixture
def folder(_studio):
    """The folder of that copy. A test may change it, and it is put back."""
    folder = _studio[0]
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    yield folder
    for path in [path for path in folder.rglob("*") if path.is_file() and path not in before]:
        path.unlink()
    for path, content in before.items():
        if not path.exists() or path.read_bytes() != content:
            path.write_bytes(content)
