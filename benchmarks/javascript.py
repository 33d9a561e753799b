"""The npm package in Node. It must have been built: `npm install && npm pack` in js/."""

import statistics
import subprocess

from benchmarks.harness import ROOT, report, scale

_SCRIPT = """
import { load } from "latchwork";
const recipe = await load(process.argv[1]);
await recipe.generate(0);
const first = performance.now();
for (let seed = 1; seed <= 20; seed++) await recipe.generate(seed);
console.log(first, (performance.now() - first) / 20);
"""


def main() -> None:
    if not (ROOT / "js/dist").exists():
        print("  skipped: the package in js/ is not built")
        return
    for name in "crypt", "temple", "caverns":
        command = ["node", "--input-type=module", "-e", _SCRIPT, name]
        runs = [subprocess.check_output(command, cwd=ROOT / "js").split() for _ in range(5)]
        first, later = (statistics.median(map(float, times)) for times in zip(*runs, strict=True))
        report(f"{name}: Node's start to first level", first, "ms", at_most=2500 * scale())
        report(f"{name}: the next 20 seeds, each", later, "ms")
