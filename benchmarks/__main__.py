"""Run every benchmark, or those named: `python -m benchmarks [TOPIC]...`.

Each topic is a module here with a `main()`.
"""

import platform
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import scale

topics = sorted(
    {path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - {"harness", "peers"}
)
if unknown := set(sys.argv[1:]) - set(topics):
    sys.exit(f"no benchmark named {', '.join(sorted(unknown))}; there are {', '.join(topics)}")
print(
    f"Python {platform.python_version()} on {platform.machine()}; targets scaled by {scale():.2f}"
)
for topic in sys.argv[1:] or topics:
    print(topic)
    import_module(f"benchmarks.{topic}").main()
