"""What the verbs return. Each field is also a key of the command's --json output."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path


@dataclass(frozen=True)
class Expectation:
    """A long-run number."""

    label: str
    value: float
    fraction: Fraction | None
    tolerance: float | None
    """How far off an iterated or truncated value can be; for a simulated one, the 95% margin."""
    simulated: bool


@dataclass(frozen=True)
class Mean:
    """A simulated mean with its 95% interval."""

    label: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class SweepRow:
    """One value of a sweep. `simulated`, `low` and `high` are None from `solve`."""

    sweep: str
    figure: str
    input: str
    value: int
    exact: float
    simulated: float | None
    low: float | None
    high: float | None
    best: bool


@dataclass(frozen=True)
class Optimum:
    """The best play in the parts named."""

    parts: list[str]
    values: list[Expectation]
    advice: list[str]
    head_to_head: dict[str, dict[str, float]]
    """The chance that the first strategy, moving first, beats the second."""


@dataclass(frozen=True)
class Written:
    """From `build`, `report` and `handout`. A handout has no figures."""

    seed: int
    files: list[Path]
    settings: dict[str, float | str]
    figures: dict[str, float | str]
    expected: dict[str, Expectation]
    notes: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Solution:
    settings: dict[str, float | str]
    figures: dict[str, Expectation]
    odds: dict[str, Expectation]
    sweeps: list[SweepRow]
    optimal: list[Optimum]
    notes: list[str]


@dataclass(frozen=True)
class Simulation:
    seed: int
    games: int
    settings: dict[str, float | str]
    figures: dict[str, Mean]
    odds: dict[str, Mean]
    sweeps: list[SweepRow]
    notes: list[str]


@dataclass(frozen=True)
class Verification:
    passed: bool
    seed: int
    faults: list[str]
    """The first cell that goes wrong comes first."""
    covered: list[str]


@dataclass(frozen=True)
class CellSpread:
    """The statistics are of the recalculations that gave a number, and None if none did."""

    mean: float | None
    sd: float | None
    minimum: float | None
    maximum: float | None
    percentiles: dict[str, float]
    histogram: list[tuple[float, float, int]]
    """From, to, and how many times."""
    counts: dict[str, int]
    """How often each text, logical value or error came."""
    problem: str | None


@dataclass(frozen=True)
class Recalculation:
    times: int
    seed: int
    cells: dict[str, CellSpread]
    warnings: list[str]


@dataclass(frozen=True)
class PartMark:
    name: str
    verdict: str
    """right, wrong, missing, or needs a person."""
    reading: dict[str, str]
    findings: list[str]


@dataclass(frozen=True)
class BookMark:
    file: Path
    mark: float
    out_of: float
    parts: list[PartMark]
    unusable: str | None


@dataclass(frozen=True)
class Marking:
    game: str
    passed: bool
    books: list[BookMark]
    files: list[Path]
