"""Decide which log plays which part, from its first rolls."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator import Calculator, Run, excerpt, with_fixed_cells
from dicebook.marking import quoting
from dicebook.marking.draw_codes import Codes, Draws, random_codes
from dicebook.marking.findings import Finding, doubt, fault
from dicebook.marking.infer.log_match import LogMatch
from dicebook.marking.infer.log_replay import LogReplay
from dicebook.marking.infer.log_search import LogSearch
from dicebook.marking.judge.mistakes import PARTS_SHARE
from dicebook.marking.locate.contents import Contents
from dicebook.marking.locate.game_logs import find_game_logs
from dicebook.marking.locate.labels import Labels
from dicebook.marking.locate.live_cells import FEWEST_TIMES
from dicebook.marking.locate.log_routes import Route
from dicebook.marking.locate.log_summary import LogSummary
from dicebook.marking.locate.logs import Log, LogValues, filled_down, last_cell
from dicebook.marking.locate.odd_logs import find_odd_logs
from dicebook.marking.locate.reported_numbers import reported_in, reports
from dicebook.marking.locate.round_logs import find_round_logs
from dicebook.marking.readings import PartToMark

_TIMES = 48  # recalculations of the first rows of a log of rounds
_OPENING = 100  # rows of a log of rounds
_MOST_LOGS = 3  # for each part; with more, each holds only a few rounds
# What each piece of evidence is worth, beside an agreement from 0 to 1.
_ALL_RIGHT = 0.7
_LISTS_GAMES = 0.3  # on top of that, a cell has the result of a game
_MISPLAYED = 0.2  # off, for being all right only under a usual mistake
_TITLE = 0.3  # a title nearby names the part; as much against, if it names another
_PLAYERS = 0.25  # in a match, a column says whose turn it is; as much against, if none does
_FOLLOWED = 0.25  # the least that shows a series among parts of other kinds
_BY_CHANCE = 0.5  # any log of rounds may agree so well, in the rolls that score nothing
_TIE = 0.05  # for a match over one of its players, and for parts that come in their own order


class LogsOfHandIn:
    def __init__(
        self,
        calculator: Calculator,
        labels: Labels,
        tasks: Sequence[PartToMark],
        rng: np.random.Generator,
    ) -> None:
        self.calculator, self.labels, self.rng, self._tasks = calculator, labels, rng, tasks
        self.draws = Draws(calculator)
        self._routes: dict[Log, Route] = {}
        # Not `cache`: on a method it makes a cycle, which keeps the whole workbook in memory.
        self._samples: dict[Log, tuple[LogValues, Codes]] = {}
        self._searches: dict[tuple[PartToMark, Log], LogSearch] = {}
        series = [task.part for task in tasks if task.part.is_series]
        rounds = [task.part for task in tasks if not task.part.is_series]
        self._of_games = find_game_logs(self.draws, calculator, labels, series) if series else []
        self.each = find_round_logs(self.draws, calculator, rounds) if rounds else []
        self.each += find_odd_logs(calculator, self.each, rng) if rounds else []
        self.assigned: dict[PartToMark, LogSearch] = {}
        self._assign(self.each if len(self.each) <= _MOST_LOGS * len(tasks) else [])
        taken = [search.log for search in self.assigned.values() if search.log in self._of_games]
        self.each = [
            log
            for log in [*self.each, *(taken if rounds else self._of_games)]
            if log in taken or not any(map(log.shares_dice_with, taken))
        ]

    def _assign(self, of_rounds: list[Log]) -> None:
        worth = dict(self._candidates([*of_rounds, *self._of_games]))
        chosen = self._choose(worth)
        settled = [t for t, log in chosen.items() if self._search(t, log).best.agreement == 1]
        for task, log in worth:
            search = self._search(task, log)
            if task not in settled and task.part.is_series and search.best.agreement < 1:
                misplays = (_shown_by(match) - _MISPLAYED for _, match in search.misplays())
                worth[task, log] += next((e - search.best.agreement for e in misplays), 0)
        chosen = self._choose(worth)
        for task in self._tasks:
            shared = (log for log in self._of_games if self._plays_too(task, log))
            if found := chosen.get(task) or next(shared, None):
                self.assigned[task] = self._search(task, found)

    def _choose(self, worth: dict[tuple[PartToMark, Log], float]) -> dict[PartToMark, Log]:
        chosen: dict[PartToMark, Log] = {}
        for task, log in sorted(worth, key=lambda pair: -worth[pair]):
            if task not in chosen and not any(self._clash(log, each) for each in chosen.values()):
                chosen[task] = log
        # A log that plays another part rightly may only have made a mistake in its own.
        for one, other in combinations(chosen, 2):
            swapped = [
                worth.get(pair, -math.inf) for pair in [(one, chosen[other]), (other, chosen[one])]
            ]
            if sum(swapped) > worth[one, chosen[one]] + worth[other, chosen[other]]:
                chosen[one], chosen[other] = chosen[other], chosen[one]
        return chosen

    def _clash(self, log: Log, other: Log) -> bool:
        return log is other or (log in self._of_games and log.shares_dice_with(other))

    def _candidates(self, logs: list[Log]) -> Iterator[tuple[tuple[PartToMark, Log], float]]:
        """The parts that each log may play, and what each is worth."""
        played: set[PartToMark] = set()
        for place, log in enumerate(logs):
            named = self.labels.part_at(log.places[0])
            tasks = sorted(self._tasks, key=lambda task: (task.part.name != named, task in played))
            for task in (task for task in tasks if self._may_play(task, log)):
                part, match = task.part, self._search(task, log).best
                title = 0 if named is None else _TITLE if named == part.name else -_TITLE
                moved = abs(place / len(logs) - self._tasks.index(task) / len(tasks))
                worth = _shown_by(match) + title + _TIE * (part.is_match - moved)
                # Any dice make a log of games, even those of a part with a row for each round.
                if worth > _FOLLOWED or not part.is_series or self._has_only_series:
                    yield (task, log), worth
                if match.agreement == 1 and title >= 0 and task not in played:
                    played.add(task)
                    if title or not part.is_series:
                        break

    def _may_play(self, task: PartToMark, log: Log) -> bool:
        route, players = self._routes.get(log), len(task.part.players)
        return task.part.name in log.routes and (not route or len(route.blocks[0]) == players)

    @property
    def _has_only_series(self) -> bool:
        return all(task.part.is_series for task in self._tasks)

    def _plays_too(self, task: PartToMark, log: Log) -> bool:
        """Whether a part's figures are worked out from dice that have gone to another."""
        if not self._may_play(task, log) or (match := self._search(task, log).best).agreement < 1:
            return False
        replay, summary = (
            LogReplay(match.way, match.replay.outcomes),
            LogSummary(log, match.way.games),
        )
        if not (times := np.flatnonzero(replay.is_finished)).size:
            return False
        reported = reported_in(self.run, summary.alone, summary.running, times)
        figures = replay.figures(times).items()
        return any(reports(each, *figure) for each in reported for figure in figures)

    def _search(self, task: PartToMark, log: Log) -> LogSearch:
        if (task, log) in self._searches:
            return self._searches[task, log]
        if log not in self._samples:
            self._samples[log] = self._sample(log)
        search = LogSearch(task, *self._samples[log], self._routes.get(log))
        self._searches[task, log] = search
        if search.best.agreement == 1 and search.best.lists_games:
            self._routes[log] = search.best.way.route
        return search

    def _sample(self, log: Log) -> tuple[LogValues, Codes]:
        """What a log shows by chance, and the codes by slot, recalculation and place."""
        if log in self._of_games:
            firsts = [[slot[0] if slot else 0 for slot in die] for die in log.slots]
            return LogValues(log, self.run), self._codes[np.array(firsts)].transpose(0, 2, 1)
        codes = random_codes(self.rng, len(log.slots), min(len(log.places), _OPENING), _TIMES)
        cells = [cell for cell in log.cells if cell.row < log.places[0].row + _OPENING]
        cells += [cell for dice in log.dice for cell in dice.cells()[:_OPENING]]
        small = excerpt(self.calculator, with_fixed_cells(self.calculator, cells))
        run = small.recalculate(_TIMES, self.rng, draws=self.draws.chosen(log.by_draw(codes)))
        return LogValues(log, run), codes.transpose(0, 2, 1)

    @cached_property
    def _codes(self) -> Codes:
        """By draw and recalculation. The draws that stand for one die agree."""
        codes = random_codes(self.rng, len(self.draws), FEWEST_TIMES)
        for slot in (slot for log in self._of_games for die in log.slots for slot in die):
            if len(slot) > 1:
                codes[list(slot)] = codes[slot[0]]
        return codes

    @cached_property
    def run(self) -> Run:
        """Of the whole workbook."""
        if not self._of_games:
            return self.calculator.recalculate(1, self.rng)
        draws = self.draws.chosen(dict(enumerate(self._codes)))
        return self.calculator.recalculate(FEWEST_TIMES, self.rng, draws=draws)

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.calculator, self.run, self.labels)

    @property
    def spare(self) -> list[Log]:
        """The logs that play no part."""
        taken = [search.log for search in self.assigned.values()]
        return [log for log in self.each if log not in taken]

    @cached_property
    def _set_aside(self) -> frozenset[Cell]:
        return frozenset().union(*(log.reached for log in self.each))

    @cached_property
    def remainder(self) -> Calculator:
        """The workbook without its logs, and without all that depends on them."""
        if not self.each:
            return self.calculator
        book, gone = self.calculator.book, self._set_aside
        formulas = {cell: text for cell, text in book.formulas.items() if cell not in gone}
        return Calculator(replace(book, formulas=formulas), self.calculator)

    @property
    def holds_every_draw(self) -> bool:
        """A formula that cannot be calculated may hide more."""
        return not self.calculator.problems and self._set_aside.issuperset(self.draws.by_cell)

    def borrowing(self, log: Log, task: PartToMark) -> Finding | None:
        """Dice belong to the part on whose sheet they are, or else to the first to use them."""
        dice_of = {other: set(each.log.dice) for other, each in self.assigned.items()}
        for dice in log.dice:
            users = [(t, each.log) for t, each in self.assigned.items() if dice in dice_of[t]]
            users.sort(key=lambda user: user[1].places[0].sheet != dice.sheet)
            if users and users[0][0] is not task:
                first, cells, owner = log.places[0], dice.cells(), users[0][0].part
                uses = f"The rolls from {first} on use the dice in {quoting.span(cells)}"
                text = f"{uses}, and so does {owner.title}. Each turn needs its own dice."
                readers = self.calculator.dependents(cells[0])
                own = [c for c in readers if c.sheet == first.sheet != dice.sheet]
                return fault(text, *own[:1], mistake=PARTS_SHARE, costs=("dice",))
        return None

    def unfollowed(self, task: PartToMark) -> Finding | None:
        """For a part that has not been found: cells that were set aside, and may play it."""
        spare = [log for log in self.spare if self.labels.may_belong(log.places[0], task.part)]
        titled = (self.borrowing(log, task) for log in spare if self.labels.part_at(log.places[0]))
        if finding := next(filter(None, titled), None):
            return finding
        cells = [log.places[0] for log in spare]
        for place in filled_down(self.calculator) if self.each else ():
            foot, is_long = last_cell(place), place.height > (task.rounds or task.part.games) / 2
            if is_long and foot in self._set_aside and self.labels.part_at(foot) == task.part.name:
                cells.append(foot._replace(row=place.top))
        if not cells:
            return None
        cause = "it finds no order in which they are used for this part alone"
        return doubt(f"dicebook cannot follow the rolls from {cells[0]} on: {cause}.", cells[0])


def _shown_by(match: LogMatch) -> float:
    """What a log's behaviour is worth, as evidence that it plays a part."""
    part = match.way.part
    if match.agreement == 1:
        return 1 + _ALL_RIGHT + _LISTS_GAMES * match.lists_games
    if part.is_match and not part.is_series:
        return match.agreement + (_PLAYERS if match.names_players() else -_PLAYERS)
    if not part.is_series:
        return max(match.agreement, _BY_CHANCE)
    return 0 if match.way.route.shares_dice else match.agreement
