"""Install what the tests need, and run them: `python scripts/test.py [PYTEST ARGUMENTS]`.

Python packages go into `.venv`, and arcade into `.venv-arcade`. Other programs are not installed:
the tests that need a missing one are skipped. If CI is set, a missing program is an error.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ARCADE = ROOT / ".venv-arcade"
DEBIAN_PACKAGES = {
    "chromium": "chromium",
    "firefox-esr": "firefox-esr",
    "node": "nodejs",
    "npm": "npm",
    "tmxrasterizer": "tiled",
}


def report_missing_programs() -> None:
    missing = [name for program, name in DEBIAN_PACKAGES.items() if not shutil.which(program)]
    if not missing:
        return
    if os.environ.get("CI"):
        sys.exit(f"CI needs {', '.join(missing)}")
    print(f"Install {', '.join(missing)} to run the tests that will now be skipped.")


def python_of(environment: Path) -> Path:
    """An environment's Python. The environment is made if it is missing."""
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(environment, with_pip=True)
    return python


def install_arcade() -> None:
    """Its pinned packages may have no wheels for a new Python, which must not stop other tests."""
    wanted, installed = ROOT / "tests/in_arcade/requirements.txt", ARCADE / "requirements.txt"
    if installed.exists() and installed.read_bytes() == wanted.read_bytes():
        return
    if subprocess.call([python_of(ARCADE), "-m", "pip", "install", "-q", "-r", wanted]) == 0:
        shutil.copy(wanted, installed)
    else:
        shutil.rmtree(ARCADE)
        print("arcade could not be installed, so its tests will not run.")


if __name__ == "__main__":
    report_missing_programs()
    python = python_of(ROOT / ".venv")
    subprocess.run([python, "-m", "pip", "install", "-q", "-e", ".[test]"], cwd=ROOT, check=True)
    install_arcade()
    sys.exit(subprocess.call([python, "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=ROOT))
