"""Install what the tests need, and run them: `python scripts/test.py [PYTEST ARGUMENTS]`.

Python packages go into `.venv`. Programs come from apt, where that can be done without asking;
a test whose program is missing is skipped, unless CI is set.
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
DEBIAN_PACKAGES = {"chromium": "chromium", "node": "nodejs", "npm": "npm", "tmxrasterizer": "tiled"}


def install_programs() -> None:
    missing = [name for program, name in DEBIAN_PACKAGES.items() if not shutil.which(program)]
    if not missing:
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        install = ["apt-get", "install", "-qq", "--yes", *missing]
        if all(subprocess.call(step, env=quiet) == 0 for step in (["apt-get", "update"], install)):
            return
    if os.environ.get("CI"):
        sys.exit(f"CI needs {', '.join(missing)}")
    print(f"Install {', '.join(missing)} to run the tests that will now be skipped.")


if __name__ == "__main__":
    install_programs()
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", ".[test]"], cwd=ROOT, check=True)
    sys.exit(subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=ROOT))
