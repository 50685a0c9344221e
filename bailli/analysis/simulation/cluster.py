"""Play the batches on Dask. The plan is sent once, and Dask plays again whatever a lost worker held."""

import functools
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bailli.analysis.simulation.batches import Batch, BatchRequest, Worker
from bailli.analysis.simulation.executors import Executor, ExecutorError
from bailli.analysis.simulation.plan import Plan
from bailli.core.inner_state import InnerState
from bailli.core.version import VERSION

SECONDS_TO_CONNECT = 5
SECONDS_WITHOUT_WORKERS = 60
_SECONDS_BETWEEN_LOOKS = 2


@contextmanager
def cluster(plan: Plan, address: str) -> Iterator[Executor]:
    import distributed  # noqa: PLC0415 (Dask is an extra)

    for version in plan.versions:
        InnerState.begin(version.game, manual=True)  # so that a failing setup is reported once, not by every worker
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except Exception as error:  # each of Dask's transports raises a different exception
        raise ExecutorError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        remote = _Remote(client, address, pickle.dumps(plan))
        remote.check()
        yield Executor(remote.submit, remote.size)
    finally:
        client.close()


class _Remote:
    def __init__(self, client: Any, address: str, plan: bytes) -> None:
        self._client, self._address, self._plan = client, address, plan
        # As the result of a task, it outlives any worker that holds it.
        self._shared_plan = client.submit(functools.partial(bytes, plan), pure=False)
        self._threads, self._counted_at = 0, -float("inf")

    def check(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
        except TimeoutError:
            raise ExecutorError(f"the scheduler at {self._address} has no workers") from None
        with self._explained("cannot play this study (each needs this version of bailli, and the bots)"):
            self._client.run(_check, VERSION, self._plan)

    def size(self) -> int:
        """Workers may come and go."""
        if time.monotonic() - self._counted_at > _SECONDS_BETWEEN_LOOKS:
            with self._explained("were lost"):
                self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return self._threads

    def submit(self, order: BatchRequest) -> Callable[[], Batch]:
        # As a partial, the arguments are opaque to Dask, which would look inside tuples for tasks.
        with self._explained("were lost"):
            future = self._client.submit(functools.partial(_play, order), self._shared_plan, pure=False)
        return functools.partial(self._wait, future)

    def _wait(self, future: Any) -> Batch:
        deserted = 0
        while deserted < SECONDS_WITHOUT_WORKERS:
            with self._explained("were lost"):
                try:
                    batch: Batch = future.result(timeout=_SECONDS_BETWEEN_LOOKS)
                    return batch
                except TimeoutError:
                    pass
            deserted = 0 if self.size() else deserted + _SECONDS_BETWEEN_LOOKS
        raise ExecutorError(
            f"the scheduler at {self._address} has had no workers for {SECONDS_WITHOUT_WORKERS} seconds"
        )

    @contextmanager
    def _explained(self, problem: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # whatever a worker or the network raised
            raise ExecutorError(f"the workers at {self._address} {problem}: {type(error).__name__}: {error}") from None


def _check(version: str, plan: bytes) -> None:
    if version != VERSION:
        raise ValueError(f"a worker has bailli {VERSION}, not {version}")
    pickle.loads(plan).check_bots()


@functools.lru_cache(maxsize=2)
def _worker(plan: bytes) -> Worker:
    return Worker(pickle.loads(plan))


def _play(order: BatchRequest, plan: bytes) -> Batch:
    return _worker(plan).play(order)
