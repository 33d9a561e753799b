"""Run every benchmark, or those named: `python -m benchmarks [TOPIC]...`.

Each topic is a module here with a `main()`.
"""

import compileall
import platform
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import ROOT, scale

topics = sorted(
    {path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - {"harness", "peers"}
)
if unknown := set(sys.argv[1:]) - set(topics):
    sys.exit(f"no benchmark named {', '.join(sorted(unknown))}; there are {', '.join(topics)}")
print(
    f"Python {platform.python_version()} on {platform.machine()}; targets scaled by {scale():.2f}"
)
# As `pip install` does, or a cold start would count the compiling too.
compileall.compile_dir(ROOT / "src", quiet=1)
for topic in sys.argv[1:] or topics:
    print(topic, flush=True)
    # A process each, so that no topic pays for the heap that another has left.
    code = f"from benchmarks.{topic} import main; main()"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
