"""Damaged input to every reader, under caps on time and memory: `python -m benchmarks.fuzzing`.

Arguments, if any, are the first seed, how many, and the retries' names.
"""

import resource
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import peak_megabytes_of, report
from tests.fuzzing.readers import TRIALS, is_taken

CAP_SECONDS = 20
CAP_BYTES = 2 << 30


class Overdue(BaseException):
    """No `Exception`, so that nothing on its way can catch it."""


def _overdue(*_: object) -> None:
    raise Overdue


def main(first: int = 0, count: int = 500, names: Sequence[str] = ()) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    signal.signal(signal.SIGPROF, _overdue)
    warnings.simplefilter("error")
    for trial in TRIALS:
        if names and trial.__name__ not in names:
            continue
        taken, faults, slowest, largest = 0, 0, (0.0, 0), (0.0, 0)
        for seed in range(first, first + count):
            began = time.process_time()
            Path("/proc/self/clear_refs").write_text("5")  # The peak of memory begins anew.
            with TemporaryDirectory() as folder:
                signal.setitimer(signal.ITIMER_PROF, CAP_SECONDS)
                try:
                    taken += is_taken(trial, seed, Path(folder))
                except (Exception, Overdue):
                    faults += 1
                    print(trial.__name__, seed, traceback.format_exc(limit=-3), flush=True)
                signal.setitimer(signal.ITIMER_PROF, 0)
            slowest = max(slowest, (time.process_time() - began, seed))
            largest = max(largest, (peak_megabytes_of("self"), seed))
        report(f"{trial.__name__}: {count:,} inputs, {taken:,} taken", faults, "faults", at_most=0)
        report(f"  the slowest, seed {slowest[1]}", slowest[0], "s")
        report(f"  the largest, seed {largest[1]}", largest[0], "MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]), names=sys.argv[3:])
