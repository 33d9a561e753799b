"""Install what the tests need, and run them: `python scripts/test.py [PYTEST ARGUMENTS]`.

Python packages go into `.venv`. Other programs are not installed: the tests that need a missing
one are skipped. If CI is set, a missing program is an error.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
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


if __name__ == "__main__":
    report_missing_programs()
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", ".[test]"], cwd=ROOT, check=True)
    sys.exit(subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=ROOT))
