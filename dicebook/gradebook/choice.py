"""Choose which of a student's workbooks each part is marked from, or leave that to a person.

Say that a student hands in dice.xlsx, "dice (2).xlsx" and values.xlsx. Each is one of these:

- A *frozen copy* of a *live* workbook, which is one that rolls dice. values.xlsx has the same
  sheets, with numbers pasted over the dice or over everything. The recorded workbook that dicebook
  writes is a frozen copy too.
- An *earlier attempt*. dice.xlsx is one if "dice (2).xlsx" has every part that it has.
- A *candidate*, which is any other. Each part is marked from a candidate that has it.

A person decides if a candidate cannot be read or understood, if two candidates earn different
marks for one part, or if a part may come from an attempt that the student gave up.

A workbook's `traits` sum up its labels, columns and formulas. Its `evidence[part].met` says which
criteria it meets, such as "dice" and "strategy". A *credit* is one line of the mark scheme, whose
`earned` is None if a person must decide.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from dicebook.game import Game
from dicebook.gradebook.attempts import HandedIn
from dicebook.gradebook.marked_file import MarkedFile
from dicebook.gradebook.names import folded
from dicebook.gradebook.rubric import graded_parts
from dicebook.number_words import value_text
from dicebook.results.marks import credits_of, worth_of
from dicebook.results.wording import listed


class _Merit(NamedTuple):
    """How good a source a workbook is for one part. Each field breaks a tie in those above it."""

    mark: float
    has_the_part: bool
    parts_found: int
    workbooks_before_it: int


class WorkbookChoice:
    """The choice among one student's workbooks, which go by their paths. Parts go by index."""

    def __init__(self, handed_in: HandedIn, marks: Mapping[str, MarkedFile], game: Game) -> None:
        """`marks` has what the marker found in each of the student's spreadsheets."""
        self._handed_in = handed_in
        self._marks = marks
        self._game = game
        self._every_part = range(len(game.parts))
        self._graded = {path: graded_parts(game, marked) for path, marked in marks.items()}

    @cached_property
    def sources(self) -> list[str]:
        """For each part, the workbook that it is marked from. Empty if none could be marked.

        While there is a `doubt`, these are only the ones that earn the most.
        """
        readable = [path for path in self._candidates if self._graded[path]]
        if not readable:
            return []
        return [self._best_for(part, readable) for part in self._every_part]

    @property
    def main(self) -> str | None:
        """The workbook that stands for the student's work: that with their first part."""
        with_a_part = [path for part, path in enumerate(self.sources) if self._has(path, part)]
        return next(iter([*with_a_part, *self.sources, *self._candidates]), None)

    @property
    def doubt(self) -> str:
        """Why a person must choose, and what each workbook earns. Empty if there is no need."""
        reason = next(self._doubts(), None)
        if reason is None:
            return ""
        return f"{reason}: {'; '.join(map(self._what_it_earns, self._marks))}."

    # Accounting for each workbook

    @cached_property
    def _candidates(self) -> list[str]:
        # A .csv or an .ods cannot be marked. It matters only if it may hold a part that is lacking.
        paths = self._handed_in.workbooks if self._are_all_parts_live else list(self._marks)
        originals = [
            path for path in paths if not any(self._is_frozen_copy(path, live) for live in paths)
        ]
        latest = [
            path
            for path in originals
            if not any(self._is_earlier_attempt(path, later) for later in originals)
        ]
        return sorted(latest or originals)  # names and times that disagree can lead in a circle

    @cached_property
    def _are_all_parts_live(self) -> bool:
        """Whether the workbooks that roll dice have every part between them."""
        live = [
            path
            for path, marked in self._marks.items()
            if marked.is_understood and marked.traits.dice_formulas
        ]
        return all(any(self._has(path, part) for path in live) for part in self._every_part)

    def _is_frozen_copy(self, path: str, live: str) -> bool:
        """Whether the workbook at `path` is the one at `live`, with its dice fixed."""
        copy, original = self._marks[path], self._marks[live]
        if copy.traits.is_recorded:
            return original.traits.is_model_answer and bool(original.traits.dice_formulas)
        if not copy.parts or not self._is_understood(live):
            return False
        if not copy.traits.could_be_frozen_from(original.traits) or self._gains_on(path, live):
            return False
        if self._are_all_parts_live:
            return copy.traits.has_mostly_labels_of(original.traits)
        # Numbers alone do not show which part they are, and this may be one that is lacking.
        return copy.traits.is_laid_out_as(original.traits)

    def _is_earlier_attempt(self, path: str, later: str) -> bool:
        """Whether the workbook at `later` surely came after that at `path`, and replaces it."""
        if not self._is_understood(later) or not self._handed_in.is_before(path, later):
            return False
        later_has_lost_dice = bool(self._with_fair_dice(path) - self._with_fair_dice(later))
        if later_has_lost_dice:  # it may have been frozen for the report
            return False
        may_have_come_together = self._handed_in.may_have_come_together(path, later)
        if may_have_come_together and self._earned(path) > self._earned(later):
            return False
        return all(
            self._has(later, part) for part in self._every_part if self._may_have(path, part)
        )

    def _best_for(self, part: int, paths: list[str]) -> str:
        def merit(path: str) -> _Merit:
            return _Merit(
                mark=self._graded[path][part].mark,
                has_the_part=self._has(path, part),
                parts_found=len(self._marks[path].parts_found),
                workbooks_before_it=sum(self._handed_in.is_before(other, path) for other in paths),
            )

        return max(paths, key=merit)

    # What a person must decide

    def _doubts(self) -> Iterator[str]:
        if len(self._marks) == 1:
            return
        if len(self._candidates) > 1:
            for path in self._candidates:
                if not self._is_understood(path):
                    yield f"It is not known what {path} holds"
        for part in self._every_part:
            yield from self._doubts_on(part)

    def _doubts_on(self, part: int) -> Iterator[str]:
        name = self._game.parts[part].sheet
        holders = [path for path in self._candidates if self._has(path, part)]
        if not holders:
            for path in self._marks:
                if self.sources and self._is_named_for(path, part):
                    yield f"{name} was not found, although {path} is named for it"
        elif len({self._earned_and_undecided(path, part) for path in holders}) > 1:
            yield f"It is not known which workbook counts for {name}"
        elif all(self._may_be_given_up(path, part) for path in holders):
            yield f"It is not known whether {holders[0]} is {name}, or an earlier attempt"

    def _may_be_given_up(self, path: str, part: int) -> bool:
        """Whether a workbook may be an old attempt, and not the student's answer to this part."""
        without_it = [other for other in self._candidates if not self._has(other, part)]
        if not without_it:
            return False
        is_numbered_for_it = self._handed_in.number_of(path) == part + 1
        if is_numbered_for_it or self._is_named_for(path, part):
            return False
        if any(self._seems_replaced(path, other) for other in without_it):
            return True
        # A faulty draft of one part can pass for a faulty answer to another.
        marked = self._marks[path]
        title = folded(self._game.parts[part].sheet)
        has_its_sheet = title in map(folded, marked.traits.sheets)
        plays_its_strategy = marked.evidence[part].met["strategy"]
        return not has_its_sheet and not plays_its_strategy

    def _seems_replaced(self, path: str, later: str) -> bool:
        share_a_part = bool(self._marks[path].parts_found & self._marks[later].parts_found)
        are_alike = share_a_part or self._handed_in.are_namesakes(path, later)
        return are_alike and self._handed_in.is_before(path, later)

    def _what_it_earns(self, path: str) -> str:
        """Word one workbook's result: "a.xlsx earns 40 for Part 1, with 5 to decide"."""
        if unusable := self._marks[path].unusable:
            return f"{path} was not marked ({unusable.cause})"
        text = f"{path} earns {value_text(self._earned(path))}"
        found = [self._game.parts[part].sheet for part in self._every_part if self._has(path, part)]
        if self._is_understood(path) and len(found) < len(self._game.parts):
            text += f" for {listed(found)}"
        if undecided := worth_of(earned=None, credits=credits_of(self._graded[path])):
            text += f", with {value_text(undecided)} to decide"
        return text

    # What is known of one workbook

    def _is_understood(self, path: str) -> bool:
        """Whether it has formulas, and the marker found some part of it right or wrong."""
        return self._marks[path].is_understood

    def _has(self, path: str, part: int) -> bool:
        return self._game.parts[part].name in self._marks[path].parts_found

    def _may_have(self, path: str, part: int) -> bool:
        return self._has(path, part) or not self._is_understood(path)

    def _is_named_for(self, path: str, part: int) -> bool:
        return folded(self._game.parts[part].sheet) in folded(self._handed_in.own_name(path))

    def _earned(self, path: str) -> float:
        return worth_of(earned=True, credits=credits_of(self._graded[path]))

    def _earned_and_undecided(self, path: str, part: int) -> tuple[float, float]:
        graded = self._graded[path][part]
        return graded.mark, worth_of(earned=None, credits=graded.credits)

    def _with_fair_dice(self, path: str) -> set[int]:
        return {part for part, found in enumerate(self._marks[path].evidence) if found.met["dice"]}

    def _gains_on(self, path: str, other: str) -> bool:
        """Whether a workbook earns any line of the mark scheme that another does not."""
        pairs = zip(credits_of(self._graded[path]), credits_of(self._graded[other]), strict=True)
        return any(credit.earned and not others.earned for credit, others in pairs)
