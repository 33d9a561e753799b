import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[2] / "js"


def npm(folder, *arguments):
    command = [shutil.which("npm"), *map(str, arguments), "--prefer-offline"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def make_project(folder):
    npm(PACKAGE, "install")
    npm(PACKAGE, "pack", "--pack-destination", folder)
    shutil.copytree(PACKAGE / "game", folder, dirs_exist_ok=True)
    shutil.copytree(PACKAGE / "tests", folder / "tests")
    (folder / "package.json").write_text('{"type": "module"}')
    tools = json.loads((PACKAGE / "package.json").read_text())["devDependencies"]
    npm(folder, "install", "--no-audit", *folder.glob("*.tgz"), f"vite@{tools['vite']}")


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A fresh Vite project of the game, with the package installed from its packed file.

    Of several test processes, the first makes it and the others wait.
    """
    if not (shutil.which("node") and shutil.which("npm")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("node and npm are not on the PATH")
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "vite-project"
    try:
        folder.mkdir()
    except FileExistsError:
        while not (folder / "tried").exists():
            time.sleep(0.2)
    else:
        try:
            make_project(folder)
        finally:
            (folder / "tried").touch()
    assert (folder / "node_modules/latchwork").exists(), "the package was not installed"
    return folder


@pytest.fixture
def in_node(project, tmp_path, monkeypatch):
    """Gives the level or the error for each job of `js/tests/levels.js`, run in `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def run(jobs):
        command = ["node", project / "tests/levels.js"]
        done = subprocess.run(command, input=json.dumps(jobs).encode(), capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    return run
