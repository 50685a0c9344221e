"""Hand out a study's games in batches, and count them in order, so that what is done is always games 1 to n."""

from collections import Counter, deque
from collections.abc import Callable

from bailli.analysis.simulation.batches import Batch, BatchRequest
from bailli.analysis.simulation.executors import Executor
from bailli.analysis.simulation.files import RowFile, save_game
from bailli.analysis.simulation.one_game import FAILED, FINISHED, UNFINISHED
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.resume_file import ResumeFile
from bailli.core.processes import uninterrupted

_SECONDS_A_BATCH = 0.25
_LARGEST_BATCH = 2000
_BATCHES_A_WORKER = 3


class Study:
    """`done` is the sum of the batches so far, without their rows."""

    def __init__(self, plan: Plan, save_to: str, most_saved: int, rows: RowFile | None = None) -> None:
        self.plan, self.done = plan, Batch.empty(plan)
        self.unended: Counter[str] = Counter()
        """The unfinished and the failed games so far."""
        self._rows, self._save_to = rows, save_to
        self._room = dict.fromkeys((UNFINISHED, FAILED), most_saved)
        self._resume_file: ResumeFile | None = None

    @property
    def troubles(self) -> str:
        return ", ".join(f"{games:,} {status}" for status, games in self.unended.items())

    def resume(self, resume_file: ResumeFile) -> None:
        """Take up what the resume file holds, and add to it from now on."""
        for batch in resume_file.batches():
            for kept in batch.kept:
                self._room[kept.status] -= 1
            self._count(batch)
        self._resume_file = resume_file

    def run(self, executor: Executor, on_progress: Callable[[], None]) -> None:
        """If this is interrupted, `done`, the rows and the resume file still agree."""
        waiting: deque[Callable[[], Batch]] = deque()
        handed_out, size = self.done.games, 1
        while self.done.games < self.plan.games:
            workers = max(1, executor.size())
            while handed_out < self.plan.games and len(waiting) < _BATCHES_A_WORKER * workers:
                # Batches shrink towards the end, so that the workers finish together.
                games = max(1, min(size, (self.plan.games - handed_out) // (2 * workers)))
                waiting.append(executor.submit(BatchRequest(range(handed_out, handed_out + games), dict(self._room))))
                handed_out += games
            batch = waiting.popleft()()
            fitting = int(_SECONDS_A_BATCH * batch.games / max(batch.seconds, 1e-6))
            size = max(1, min(fitting, 8 * batch.games, _LARGEST_BATCH))
            with uninterrupted():
                self._save_games(batch)
                if self._resume_file:
                    self._resume_file.append(batch)
                self._count(batch)
            on_progress()

    def _save_games(self, batch: Batch) -> None:
        for kept in batch.kept:
            if self._room[kept.status] > 0:
                self._room[kept.status] -= 1
                kept.path, kept.playthrough = save_game(kept, self.plan, self._save_to), ""
        batch.kept = [kept for kept in batch.kept if kept.path]

    def _count(self, batch: Batch) -> None:
        done = self.done
        if self._rows:
            self._rows.write(batch.rows)
        for ours, more in zip([*done.counts, *done.differences], [*batch.counts, *batch.differences], strict=True):
            ours.add(more)
        self.unended.update(row.status for row in batch.rows if row.status != FINISHED)
        done.games += batch.games
        done.kept += batch.kept
        done.backends = sorted({*done.backends, *batch.backends})
