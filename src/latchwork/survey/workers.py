"""Sharing work among processes, here or on a Dask cluster, and getting it back in order."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from ctypes import c_bool
from importlib import import_module
from itertools import chain, islice, takewhile
from typing import Any, TypeVar

import cloudpickle

from latchwork.errors import BadInput, LatchworkError
from latchwork.release import RELEASE

T = TypeVar("T")
Task = tuple[int, range]
"""A stage, and some seeds."""
Work = Callable[[int, Iterable[int]], T]

MAX_JOBS = 61 if os.name == "nt" else 1024
MOST_LOSSES = 3
"""After this many lost workers on one batch, the batch is taken to be the cause."""
_AHEAD = 3
"""The batches for each worker that may be under way. It bounds the memory of those that wait."""
_WATCH_SECONDS, _GRACE_SECONDS, _ASK_SECONDS = 0.1, 1, 2
_NO_WORKERS = "waiting: the Dask scheduler has no workers. Start one with `dask worker %s`"
_CUT_OFF = "the connection to the Dask scheduler was lost"


class _UnpickledWork(threading.local):
    """The work that one thread was last given, so that its recipe is not loaded for each task."""

    pickled = b""
    work: Work[Any]


_stopped = c_bool(False)
_unpacked = _UnpickledWork()


class WorkersLost(LatchworkError):
    """Workers kept dying, or their cluster went away."""

    exit_status = 3


class _Ended(SystemExit):
    """Raised in a worker that is told to end, so that it first removes a file's draft."""


class BatchWorkers:
    """`jobs` processes on this machine, by default one to a core; or the cluster at `dask`."""

    def __init__(self, jobs: int | None = None, dask: str | None = None) -> None:
        if jobs is not None and dask is not None:
            raise BadInput("give --jobs or --dask, not both")
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise BadInput(f"--jobs takes from 1 to the limit of {MAX_JOBS}, and not {jobs}")
        self._jobs, self._dask = jobs or min(_cores(), MAX_JOBS), dask

    def results(self, work: Work[T], tasks: Iterable[Task]) -> Generator[T, None, None]:
        """The result of each task, once and in order. Close it to stop the workers."""
        tasks = iter(tasks)
        early = list(islice(tasks, self._jobs))
        # A single task is not worth starting a process for, but a cluster is always used.
        if not early or (len(early) == 1 and self._dask is None):
            yield from (work(*task) for task in chain(early, tasks))
            return
        try:
            pickled = cloudpickle.dumps(work)
        except (pickle.PicklingError, TypeError) as error:
            raise BadInput(f"a measure or layout cannot be sent to workers: {error}") from None
        pool = _Pool(len(early)) if self._dask is None else _Cluster(self._dask)
        try:
            yield from _in_order(pool, pickled, chain(early, tasks))
        finally:
            pool.close()


def _in_order(pool: "_Pool | _Cluster", pickled: bytes, tasks: Iterator[Task]) -> Iterator[Any]:
    """A result counts only when it is taken from the head of the queue, so none counts twice."""
    queue: deque[tuple[Task, Future[Any]]] = deque()
    losses = 0

    def begun(task: Task) -> tuple[Task, Future[Any]]:
        try:
            return task, pool.executor.submit(_run_task, RELEASE, pickled, task)
        except BrokenExecutor as error:
            lost: Future[Any] = Future()
            lost.set_exception(error)
            return task, lost

    while True:
        queue += map(begun, islice(tasks, max(_AHEAD * pool.size() - len(queue), 0)))
        if not queue:
            return
        (_, seeds), future = queue[0]
        while not (wait([future], _ASK_SECONDS).done or future.done()):
            pool.size()  # A cluster says so if it has lost all its workers.
        try:
            result = future.result()
        except pool.losses as error:
            losses += 1
            if losses >= MOST_LOSSES:
                where = f"seeds {seeds[0]}..{seeds[-1]}"
                raise WorkersLost(f"workers were lost {losses} times at {where}: {error}") from None
            pool.recover()
            queue = deque(begun(task) if _is_lost(old) else (task, old) for task, old in queue)
        else:
            queue.popleft()
            losses = 0
            yield result


def _is_lost(future: Future[Any]) -> bool:
    return future.cancelled() or (future.done() and future.exception() is not None)


def _run_task(release: str, pickled: bytes, task: Task) -> Any:
    """Runs in a worker. Each of its threads unpickles the work once, and keeps it to itself."""
    if release != RELEASE:
        raise BadInput(f"a worker has Latchwork {RELEASE}, and this is {release}; they must agree")
    if _unpacked.pickled != pickled:
        try:
            _unpacked.work, _unpacked.pickled = pickle.loads(pickled), pickled
        except (ImportError, AttributeError) as error:
            raise BadInput(f"a worker lacks the module of a measure or layout: {error}") from None
    stage, seeds = task
    try:
        return _unpacked.work(stage, takewhile(lambda _: not _stopped.value, seeds))
    except _Ended:  # The pool would pass it on as a result, and keep the worker.
        os._exit(1)


class _Pool:
    losses: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._stop, self._abandoned = (multiprocessing.RawValue(c_bool, False) for _ in range(2))
        self.executor = self._started()

    def size(self) -> int:
        return self._jobs

    def recover(self) -> None:
        """One death breaks a whole pool."""
        self.executor.shutdown()
        self.executor = self._started()

    def close(self) -> None:
        try:
            self._stop.value = True
            self.executor.shutdown(cancel_futures=True)
        finally:  # After Ctrl-C during its start or end, a pool would wait for ever.
            self._abandoned.value = True

    def _started(self) -> Executor:
        return ProcessPoolExecutor(
            self._jobs, initializer=_start_worker, initargs=(self._stop, self._abandoned)
        )


def _start_worker(stop: c_bool, abandoned: c_bool) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    global _stopped
    _stopped = stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Another would cut the tidying short.
        raise _Ended

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            while parent.is_alive() and not abandoned.value:
                parent.join(_WATCH_SECONDS)
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(_GRACE_SECONDS)
            os._exit(1)

    signal.signal(signal.SIGTERM, end)
    threading.Thread(target=follow_parent, daemon=True).start()


class _Cluster:
    """Dask itself runs again what a lost worker held, and gives up after a few losses."""

    def __init__(self, address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise BadInput("--dask needs an extra: pip install 'latchwork[dask]'") from None
        if not address.strip():
            raise BadInput("--dask takes a scheduler's address, as in tcp://127.0.0.1:8786")
        self.losses: tuple[type[BaseException], ...] = (distributed.KilledWorker, CancelledError)
        try:
            self._client = distributed.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"--dask {address}: no scheduler answers there: {error}") from None
        self.executor: Executor = self._client.get_executor(pure=False)
        self._address, self._had_workers = address, True

    def size(self) -> int:
        """Workers come and go, so the scheduler is asked each time."""
        try:
            threads: int = sum(self._client.nthreads().values())
        except (OSError, AttributeError):
            raise WorkersLost(_CUT_OFF) from None
        if self._had_workers and not threads:
            logging.getLogger("latchwork").warning(_NO_WORKERS, self._address)
        self._had_workers = threads > 0
        return max(threads, 2)

    def recover(self) -> None:
        if self._client.status != "running":
            raise WorkersLost(_CUT_OFF)

    def close(self) -> None:
        self._client.close()


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
