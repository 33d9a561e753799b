"""Answers are made in other processes, so that slow work blocks nothing and can be ended."""

import os
import signal
import time
from collections.abc import Awaitable, Callable
from functools import cache
from threading import Thread
from typing import NamedTuple

import anyio
import msgspec
from anyio import to_process

from latchwork.errors import BadInput, Fault, Impossible, LatchworkError, OutOfBudget
from latchwork.studio import workspace

MAX_WORKERS = 3
MAX_WAITING = 200
MAX_SECONDS = 60.0
GRACE_SECONDS = 1.5
"""How long work goes on after its client has left. A new worker would take about as long."""

_KINDS = {BadInput: "bad_input", Impossible: "impossible", OutOfBudget: "out_of_budget"}


class Reply(NamedTuple):
    content: bytes
    status: int = 200
    media_type: str = "application/json"
    file_name: str | None = None


def failure(status: int, kind: str, message: str, faults: tuple[Fault, ...] = ()) -> Reply:
    return Reply(msgspec.json.encode({"error": kind, "message": message, "faults": faults}), status)


def refused(error: LatchworkError, status: int = 422) -> Reply:
    faults = error.faults if isinstance(error, BadInput) else ()
    return failure(status, _KINDS.get(type(error), "bad_input"), str(error), faults)


class WorkerPool:
    def __init__(self, seconds: float = MAX_SECONDS) -> None:
        self._limiter, self._seconds = anyio.CapacityLimiter(MAX_WORKERS), seconds
        self._running: set[anyio.CancelScope] = set()

    def stop(self) -> None:
        """End all work now."""
        for scope in self._running:
            scope.cancel()

    async def answer(
        self,
        name: str,
        revision: int,
        arguments: tuple[object, ...],
        left: Callable[[], Awaitable[None]],
    ) -> Reply:
        """Call a function of `answers`. `left` returns when nobody wants the answer any more."""
        if self._limiter.statistics().tasks_waiting >= MAX_WAITING:
            return failure(503, "limit", f"past the limit of {MAX_WAITING} waiting requests")
        reply = failure(503, "limit", f"this is past the limit of {self._seconds:g} s a request")

        async def give_up(scope: anyio.CancelScope) -> None:
            await left()
            await anyio.sleep(GRACE_SECONDS)
            scope.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.cancel_scope.deadline = anyio.current_time() + self._seconds
            tasks.start_soon(give_up, tasks.cancel_scope)
            self._running.add(tasks.cancel_scope)
            try:
                reply = await to_process.run_sync(
                    _work,
                    os.getpid(),
                    name,
                    revision,
                    arguments,
                    cancellable=True,
                    limiter=self._limiter,
                )
            except anyio.BrokenWorkerProcess:
                reply = failure(503, "limit", "the work was ended, perhaps at the limit of memory")
            finally:
                self._running.remove(tasks.cancel_scope)
            tasks.cancel_scope.cancel()
        return reply


@cache
def _end_with(server: int) -> None:
    """Ctrl+C is for the server, which ends its workers. If it is killed, they end themselves."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        while os.getppid() == server:
            time.sleep(0.5)
        os._exit(1)

    # The server passes its own id, since it may be gone before a new worker can look. Only on POSIX
    # does an orphan get another parent.
    if os.name == "posix":
        Thread(target=wait, daemon=True).start()


def _work(server: int, name: str, revision: int, arguments: tuple[object, ...]) -> Reply:
    _end_with(server)
    from latchwork.studio import answers

    workspace.refresh(revision)
    try:
        found = getattr(answers, name)(*arguments)
    except LatchworkError as error:
        return refused(error)
    if isinstance(found, answers.FileAnswer):
        return Reply(found.content, 200, found.media_type, found.name)
    return Reply(msgspec.json.encode(found))
