"""`survey`: a million arenas, how it scales over workers, and what Dask adds."""

import tempfile
import time
from importlib.util import find_spec

import latchwork
from benchmarks.harness import command, report, scale

MILLION = 1_000_000


def surveyed(seeds: int, jobs: int, *more: str) -> tuple[float, float]:
    """The wall seconds of the whole command with its CSV, and the sum of its processes' peak MB."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["survey", "arena", f"--seeds=1..{seeds}", f"--jobs={jobs}", *more]
        seconds, parent, worker = command(*arguments, "-o", f"{folder}/a.csv")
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
    seconds, megabytes = surveyed(seeds, 2)
    report(f"{seeds:,} seeds of `arena`, two workers", seconds, "s", at_most=120 * scale())
    report("  memory of all three processes", megabytes, "MB", at_most=300)
    one, _ = surveyed(seeds // 4, 1, "--stage=1")
    two, megabytes = surveyed(seeds // 4, 2, "--stage=1")
    report("  memory at a quarter of the seeds", megabytes, "MB")
    report("two workers against one", one / two, "times", at_least=1.7)
    if find_spec("distributed"):
        report("Dask's overhead beside the local pool", 100 * dask_overhead(seeds // 4), "%")
    else:
        print("  skipped: Dask is not installed")
