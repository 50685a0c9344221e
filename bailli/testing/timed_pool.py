"""Do jobs in worker processes, and give up on any that takes too long. A process can be stopped, unlike a thread."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

from bailli.core import processes

Job = TypeVar("Job")
Result = TypeVar("Result")

_SECONDS_BETWEEN_LOOKS = 0.1


class WorkerError(Exception):
    pass


class _Worker:
    """It sends one message when it is ready, and then one for each job."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        context: Any = processes.worker_context()
        self.connection, theirs = context.Pipe()
        self.job: Any = None
        self.began: float | None = None  # its job
        self._process = context.Process(target=_serve, args=(work, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _serve(work: Callable[[Any], Any], connection: Any) -> None:
    processes.become_worker()
    with suppress(EOFError, BrokenPipeError):
        connection.send(None)
        while True:
            connection.send(work(connection.recv()))


def results(
    work: Callable[[Job], Result], jobs: Iterable[Job], size: int, patience: float, goes_on: Callable[[], bool]
) -> Generator[tuple[Job, Result | None]]:
    """Each job with its result, or with None if it took more than `patience` seconds or its worker died.

    Jobs start in order. `goes_on` is asked several times a second, and the jobs under way are dropped once it says no.
    """
    waiting, workers = list(jobs)[::-1], list[_Worker]()
    try:
        while (waiting or workers) and goes_on():
            if waiting and len(workers) < size:
                workers.append(_Worker(work))
                continue
            ready = wait([worker.connection for worker in workers], _SECONDS_BETWEEN_LOOKS)
            for worker in workers[:]:
                result, is_fit = None, worker.connection in ready
                if is_fit:
                    try:
                        result = worker.connection.recv()
                    except (EOFError, OSError):
                        if worker.began is None:
                            raise WorkerError("a worker process could not start") from None
                        is_fit = False
                elif worker.began is None or time.monotonic() - worker.began < patience:
                    continue
                if worker.began is not None:
                    yield worker.job, result
                if is_fit and waiting:
                    worker.job, worker.began = waiting.pop(), time.monotonic()
                    with suppress(OSError):  # if it has just died, the next look finds that
                        worker.connection.send(worker.job)
                else:
                    worker.stop()
                    workers.remove(worker)
    finally:
        for worker in workers:
            worker.stop()
