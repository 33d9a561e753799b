"""`survey`: a million arenas, how it scales over workers, and what Dask adds."""

import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec

import latchwork
from benchmarks.harness import ROOT, report, scale

MILLION = 1_000_000
_PEAKS = """
import resource, sys
from latchwork.cli import main
try:
    main(sys.argv[1:])
finally:
    from benchmarks.harness import own_peak_megabytes
    print(own_peak_megabytes(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def command(seeds: int, jobs: int, *more: str) -> tuple[float, float]:
    """The wall seconds of the whole command with its CSV, and the sum of its processes' peak MB."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["survey", "arena", f"--seeds=1..{seeds}", f"--jobs={jobs}", *more]
        arguments += ["-o", f"{folder}/a.csv"]
        began = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-c", _PEAKS, *arguments], cwd=ROOT)
        seconds = time.perf_counter() - began
    parent, worker = map(float, printed.split()[-2:])
    return seconds, parent + jobs * worker


def dask_overhead(seeds: int) -> float:
    """How much longer two Dask workers that are already up take than a local pool of two."""
    from distributed import LocalCluster

    recipe = latchwork.load("arena")

    def seconds(**workers: object) -> float:
        began = time.perf_counter()
        latchwork.run_survey(recipe, range(seeds), stage=1, **workers).close()
        return time.perf_counter() - began

    local = seconds(jobs=2)
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        return seconds(dask=cluster.scheduler_address) / local - 1


def main(seeds: int = MILLION) -> None:
    seconds, megabytes = command(seeds, 2)
    report(f"{seeds:,} seeds of `arena`, two workers", seconds, "s", at_most=120 * scale())
    report("  memory of all three processes", megabytes, "MB", at_most=300)
    one, _ = command(seeds // 4, 1, "--stage=1")
    two, megabytes = command(seeds // 4, 2, "--stage=1")
    report("  memory at a quarter of the seeds", megabytes, "MB")
    report("two workers against one", one / two, "times", at_least=1.7)
    if find_spec("distributed"):
        report("Dask's overhead beside the local pool", 100 * dask_overhead(seeds // 4), "%")
    else:
        print("  skipped: Dask is not installed")
