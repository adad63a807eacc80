"""Count what a cross-check tried, and word that for the user.

For example: "The formulas were also tried on 900 rows of dice that were chosen to test them. These
reached every strategy rule." Every such claim is counted from the rows that were really tried.

A `RowCase` is one of those rows. A `Step` is one way for a roll to land, with the decision that
follows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dicebook.cells import Cell
from dicebook.crosscheck.checks.distribution import FALSE_ALARM, DistributionCheck
from dicebook.crosscheck.saved import SavedWorkbook
from dicebook.crosscheck.scenarios.cases import RowCase
from dicebook.crosscheck.scenarios.scripted_games import ScriptedGames
from dicebook.game import Part
from dicebook.game.expression import Number
from dicebook.results.wording import counted, listed
from dicebook.rules.explorer import Step
from dicebook.workbook.map import PartMap

_LEADS = ("ahead", "level", "behind")


@dataclass
class PartCoverage:
    """What the chosen dice reached in one part, with the workbook's own inputs."""

    title: str
    ways_tried: int
    """The different ways for a roll to land, each counted once for each state that it is from."""
    is_complete: bool
    """Whether that was every way."""
    has_roll_columns: bool
    """Whether each roll of a turn has columns of its own. In a log it has a row instead."""
    rolls_missed: int
    """The rolls that have columns, but that no turn was long enough to reach."""
    rules: int
    """How many the players' strategies have."""
    rules_met: int
    leads: set[str]
    """Which of ahead, level and behind came up for a player whose turn reads `opponent`."""

    @classmethod
    def of(
        cls, part: Part, part_map: PartMap, games: ScriptedGames, cases: Sequence[RowCase]
    ) -> "PartCoverage":
        """Count what happened in the rows that were tried."""
        players = range(len(part.players))
        reading_opponent = {player for player in players if "opponent" in part.names_used(player)}
        tried: list[set[Step]] = [set() for _ in players]  # by player
        leads = set()
        for case in cases:
            for turn, steps in zip(case.row.turns, case.row.steps, strict=True):
                tried[turn.player].update(steps)
                if turn.player in reading_opponent:
                    leads.add(_lead(part, turn.standing.banked, turn.standing.opponent))
        rolls_reached = sum(map(_latest_roll, tried))
        return cls(
            title=part_map.sheet,
            ways_tried=sum(map(len, tried)),
            is_complete=all(
                games.scripts[player].is_exhausted_by(tried[player]) for player in players
            ),
            has_roll_columns=bool(part_map.room),
            rolls_missed=sum(part_map.room) - rolls_reached if part_map.room else 0,
            rules=sum(len(strategy.rules) for strategy in part.players),
            rules_met=sum(map(_count_rules, tried)),
            leads=leads,
        )


def _lead(part: Part, own: Number, opponent: Number) -> str:
    if own == opponent:
        return "level"
    return "ahead" if part.rules.best([own, opponent]) == own else "behind"


def _latest_roll(steps: set[Step]) -> int:
    """Give the highest number, from 1, that any of some rolls had in its turn."""
    return max((step.roll.throw.rolls + 1 for step in steps), default=0)


def _count_rules(steps: set[Step]) -> int:
    """Count the strategy's rules that applied. Two that are written alike are still two."""
    return len({id(step.decision.rule) for step in steps if step.decision.rule})


@dataclass
class Coverage:
    """The counts that the steps of a check add to, and the sentences that report them."""

    cells: int
    draws: int
    runs: int = 0
    """The recalculations of the whole workbook in which every cell was compared."""
    turns: int = 0
    """The turns played in those runs."""
    rows: int = 0
    """The rows of chosen dice on which a table's formulas were tried apart from their sheet."""
    parts: list[PartCoverage] = field(default_factory=list)
    not_tried_alone: list[Cell] = field(default_factory=list)
    """The edited cells that could not be tried in a row alone."""
    summary_runs: int = 0
    """The chosen runs in which the figures and verdicts were compared."""
    summary_input_sets: int = 1
    """How many settings of the inputs those runs had."""
    exact_input_sets: int = 0
    """The settings under which exact answers were compared. 0 in format 1, which lists none."""
    distribution: DistributionCheck = field(default_factory=DistributionCheck)

    def sentences(self, saved: SavedWorkbook, *, quick: bool) -> list[str]:
        """Say, for the user, what was checked."""
        return [
            self._about_runs(saved, quick),
            self._about_draws(saved),
            *self._about_rows(quick),
            *self._about_summary(saved),
            self._about_exact_answers(),
            *self._about_distribution(),
        ]

    def _about_runs(self, saved: SavedWorkbook, quick: bool) -> str:
        if quick:
            return (
                f"A separate program played the same {counted(self.turns, 'turn')} with the same "
                f"dice, and the workbook's {self.cells:,} cells of play all agree with it."
            )
        recorded = ", among them the recorded one" if saved.map.recorded else ""
        return (
            f"All {self.cells:,} cells of play agree with a separate program that plays by the "
            f"rules, in {counted(self.runs, 'run')} of the whole workbook{recorded}."
        )

    def _about_draws(self, saved: SavedWorkbook) -> str:
        each = f"Each of the {self.draws:,}"
        if saved.map.recorded:
            return f"{each} recorded dice is a number of its own, in the right range."
        return f"{each} dice cells rolls a die of its own, in the right range."

    def _about_rows(self, quick: bool) -> Iterator[str]:
        rows = counted(self.rows, "row")
        sentence = f"The formulas were also tried on {rows} of dice that were chosen to test them."
        if reached := list(self._reached()):
            sentence += f" These reached {listed(reached)}."
        yield sentence
        if complete := [f"'{part.title}'" for part in self.parts if part.is_complete]:
            yield f"In {listed(complete)} that was every way the dice can land at each roll."
        if sampled := [part for part in self.parts if not part.is_complete]:
            titles = listed([f"'{part.title}'" for part in sampled])
            ways = sum(part.ways_tried for part in sampled)
            more = "; 'dicebook verify' tries more" if quick else ""
            yield f"In {titles} that was {ways:,} of the ways to roll, not all{more}."
        if self.not_tried_alone:
            cells = counted(len(self.not_tried_alone), "edited cell")
            first = min(self.not_tried_alone)
            yield (
                f"{cells} (the first is {first}) could not be tried in a row alone, "
                "and had only the runs of the whole workbook."
            )

    def _reached(self) -> Iterator[str]:
        """Yield the phrases that complete "These reached ...", such as "every strategy rule"."""
        parts = self.parts
        if missed := sum(part.rolls_missed for part in parts):
            yield f"all but {missed:,} of the rolls that have columns"
        elif any(part.has_roll_columns for part in parts):
            yield "every roll that has a column"
        if rules := sum(part.rules for part in parts):
            met = sum(part.rules_met for part in parts)
            yield "every strategy rule" if met == rules else f"{met} of the {rules} strategy rules"
        if leads := [lead for lead in _LEADS if any(lead in part.leads for part in parts)]:
            yield f"a player {listed(leads)}"

    def _about_summary(self, saved: SavedWorkbook) -> Iterator[str]:
        if self.summary_runs:
            yield (
                f"The {len(saved.map.summary_cells):,} figures, verdicts and checks agree in "
                f"{counted(self.summary_runs, 'chosen run')}"
                f"{_under_settings(self.summary_input_sets)}."
            )

    def _about_exact_answers(self) -> str:
        if not self.exact_input_sets:
            return "Its labels and charts were not checked: an earlier dicebook did not list them."
        return (
            "The workbook's exact answers match dicebook's own to six places"
            f"{_under_settings(self.exact_input_sets)}. "
            "Its labels, and what its charts plot, are as built."
        )

    def _about_distribution(self) -> Iterator[str]:
        check = self.distribution
        if check.results:
            yield (
                f"With its own dice, {check.results:,} results from "
                f"{check.recalculations:,} recalculations fit the exact distributions; a "
                f"right workbook fails that test less than once in {1 / FALSE_ALARM:,.0f} checks."
            )
        for title, reason in check.skipped.items():
            yield f"'{title}' was not compared with an exact distribution, because {reason}."


def _under_settings(input_sets: int) -> str:
    return f", under {input_sets} settings of the inputs" if input_sets > 1 else ""
