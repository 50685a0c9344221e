"""Who plays the batches on this machine: this process, or a pool of others."""

import functools
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from bailli.analysis.simulation.batches import Batch, BatchRequest, Worker
from bailli.analysis.simulation.plan import Plan
from bailli.core import processes
from bailli.core.platforms import MOST_JOBS

T = TypeVar("T")
cores = processes.cores


class ExecutorError(Exception):
    """The workers cannot be reached, or were lost."""


class Executor(NamedTuple):
    """`submit` starts a batch, and gives the function that waits for it. `size` is how many are played at once."""

    submit: Callable[[BatchRequest], Callable[[], Batch]]
    size: Callable[[], int]


@contextmanager
def local(plan: Plan, jobs: int) -> Iterator[Executor]:
    jobs = min(jobs, plan.games, MOST_JOBS)
    worker = Worker(plan, jobs)  # compiled here, once, for all the processes
    if jobs == 1:
        yield Executor(lambda order: functools.partial(worker.play, order), lambda: 1)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, processes.worker_context(), _enlist, (plan, jobs))
    try:
        yield Executor(lambda order: _guarded(_guarded(lambda: pool.submit(_play, order))().result), lambda: jobs)
    finally:
        # A slow bot may be minutes from the end of its game.
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        pool.shutdown(cancel_futures=True)


def _guarded(call: Callable[[], T]) -> Callable[[], T]:
    def guarded() -> T:
        try:
            return call()
        except BrokenExecutor:
            raise ExecutorError("a worker process died: it may have run out of memory") from None

    return guarded


_worker: Worker


def _enlist(plan: Plan, jobs: int) -> None:
    global _worker
    processes.become_worker()
    _worker = Worker(plan, jobs)


def _play(order: BatchRequest) -> Batch:
    return _worker.play(order)
