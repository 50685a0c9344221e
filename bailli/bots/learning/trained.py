"""What a training has learnt, and its file: a zip archive of a JSON document and of weights as integers."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from bailli.bots.learning import WIDTH
from bailli.bots.learning.compiling import Floats
from bailli.bots.learning.network import FIXED_ROWS, new_table
from bailli.bots.learning.vocabulary import MOST_ROWS, Vocabulary

MOST_RUNS = 16
_LARGEST_MEMBER = 2 * MOST_ROWS * WIDTH + 10_000_000
# A weight is kept as a multiple of one of these steps.
_FIXED_STEP, _STEP = 1 / 1024, 1 / 48

_Count = Annotated[int, Field(ge=0, le=2**62)]
_Size = Annotated[float, Field(gt=0, le=1e12)]


class _Data(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Checkpoint(_Data):
    """How a run stood after some games: its score among its copies, and its share of the wins against other players."""

    games: _Count
    score: float
    against_random: float
    against_best: float


class Run(_Data):
    """One network's training. `progress` is 1 when it has come to play for the win. It `drags` once its copies have
    been found to prolong their games. The rest is what it has measured of the game, and goes on from."""

    games: _Count = 0
    progress: Annotated[float, Field(ge=0, le=1e12)] = 0.0
    drags: bool = False
    length: _Size = 100.0
    spread: _Size = 1.0
    surprise: _Size = 1.0
    entropy: _Size = 0.3
    curve: list[Checkpoint] = []


class About(_Data):
    """`lineage` names the game and its variants, from the bottom. `names` is for the rows after the fixed ones."""

    format: Literal["bailli bot 1"] = "bailli bot 1"
    lineage: Annotated[list[str], Field(min_length=1)]
    mechanics: str
    players: Annotated[list[int], Field(min_length=1)]
    seed: int
    runs: Annotated[list[Run], Field(min_length=1, max_length=MOST_RUNS)]
    names: Annotated[list[str], Field(max_length=MOST_ROWS)]


@dataclass(frozen=True)
class Trained:
    """Its networks were trained apart, and the strongest is first. It is its file, so saving it changes no move."""

    data: bytes

    @cached_property
    def _contents(self) -> tuple[About, list[Floats]]:
        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
                about = About.model_validate_json(_member(archive, "about.json"))
                return about, [_unpacked(archive, run, len(about.names)) for run in range(len(about.runs))]
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, OSError, RuntimeError) as error:
            raise ValueError("it is damaged, or is not a bot that this version of bailli can read") from error

    @property
    def about(self) -> About:
        """Raises `ValueError`."""
        return self._contents[0]

    @property
    def games(self) -> int:
        return sum(run.games for run in self.about.runs)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]

    def weights(self, run: int, vocabulary: Vocabulary) -> Floats:
        """In the vocabulary's order. A row that was never learnt is zero, and so says nothing."""
        stored, table = self._contents[1][run], new_table(len(vocabulary))
        rows = np.array([*range(FIXED_ROWS), *(vocabulary.rows.get(name, -1) for name in self.about.names)])
        table[rows[rows >= 0]] = stored[rows >= 0]
        return table

    def __reduce__(self) -> tuple[type["Trained"], tuple[bytes]]:
        return Trained, (self.data,)


def packed(about: About, networks: Sequence[Floats]) -> Trained:
    members = {"about.json": about.model_dump_json().encode()}
    for run, weights in enumerate(networks):
        members[f"{run}/fixed.int16"] = _rounded(weights[:FIXED_ROWS] / _FIXED_STEP, "<i2")
        members[f"{run}/named.int8"] = _rounded(weights[FIXED_ROWS:] / _STEP, "i1")
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)  # with no date, so that runs compare
    return Trained(file.getvalue())


def _rounded(weights: Floats, type: str) -> bytes:
    most = np.iinfo(np.dtype(type)).max
    return bytes(np.clip(np.rint(weights), -most, most).astype(type).tobytes())


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > _LARGEST_MEMBER:
        raise ValueError("too large")
    return archive.read(name)


def _unpacked(archive: zipfile.ZipFile, run: int, named: int) -> Floats:
    fixed = np.frombuffer(_member(archive, f"{run}/fixed.int16"), "<i2").reshape(FIXED_ROWS, WIDTH)
    rest = np.frombuffer(_member(archive, f"{run}/named.int8"), "i1").reshape(named, WIDTH)
    return np.concatenate([fixed * np.float32(_FIXED_STEP), rest * np.float32(_STEP)])
