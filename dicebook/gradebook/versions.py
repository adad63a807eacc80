"""Deal each student a version of the assignment, and write and read versions.csv, which lists them.

A version is one value for each varied setting or input, such as (("low", "2"), ("sides", "8")).
With numbers of their own, students cannot pass off each other's workbooks.
"""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import product
from typing import NamedTuple

from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.game.model import Version
from dicebook.gradebook.names import folded
from dicebook.gradebook.roster import Student
from dicebook.gradebook.table_reading import read_table
from dicebook.gradebook.tables import StudentTable, csv_bytes, id_key, number_in
from dicebook.number_words import ALL_DIGITS, value_text


class Deal(NamedTuple):
    """Who has which version. Both are empty if the whole class has the same numbers."""

    students: dict[Student, Version]
    absent: dict[str, Version]
    """By ID, the versions given earlier to students who are not on this roster."""


def deal_versions(
    students: Sequence[Student],
    values: Mapping[str, Sequence[str]],
    given: Mapping[Student, Version],
    seed: int,
) -> dict[Student, Version]:
    """Deal out the combinations of some values at random, using none again until all are used.

    `values` is like {"low": ["1", "2"], "sides": ["6", "8"]}, which makes four versions. A student
    who was `given` one of those before keeps it. The order of the names, of the values and of the
    students makes no difference.
    """
    versions = _every_version(values)
    random.Random(seed).shuffle(versions)
    dealt = {student: version for student, version in given.items() if version in versions}
    uses = Counter(dealt.values())
    for student in sorted(students, key=lambda student: id_key(student.id)):
        if student not in dealt:
            least_used = min(versions, key=lambda version: uses[version])
            dealt[student] = least_used
            uses[least_used] += 1
    return {student: dealt[student] for student in students}


def _every_version(values: Mapping[str, Sequence[str]]) -> list[Version]:
    choices = []
    for name in sorted(values):
        different = set(map(_standard_spelling, values[name]))
        choices.append([(name, value) for value in sorted(different, key=_numbers_then_words)])
    return list(product(*choices))


def _standard_spelling(text: str) -> str:
    """Write a number in one way, so that "3,0" and "3" are one value. A word stays as it is."""
    number = number_in(text)
    return text if number is None else value_text(number, ALL_DIGITS)


def _numbers_then_words(value: str) -> tuple[float, str]:
    number = number_in(value)
    return (math.inf if number is None else number), value


def versions_csv(deal: Deal) -> bytes:
    """Write versions.csv: a row for each ID, and a column for each varied name."""
    versions = {student.id: version for student, version in deal.students.items()} | deal.absent
    any_version = next(iter(versions.values()))
    rows = [["ID", *(name for name, _ in any_version)]]
    for id_, version in versions.items():
        rows.append([id_, *(value for _, value in version)])
    return csv_bytes(rows)


def read_versions(data: bytes, file: str, game: Game) -> dict[str, Version]:
    """Read each ID's version. Columns that name nothing in the game, such as Name, are ignored."""
    names = [*(setting.name for setting in game.settings), *(input_.name for input_ in game.inputs)]
    by_heading = {folded(name): name for name in names}
    table = read_table(data, file, {"id", *by_heading})
    id_column = table.column("ID")
    columns = {
        by_heading[heading]: column
        for column, heading in enumerate(map(folded, table.headings))
        if heading in by_heading
    }
    if id_column is None or not columns:
        cause = f"this needs a column ID, and one for a setting or an input of '{game.name}'"
        fix = "give the versions.csv that handout wrote, and its --game."
        raise InputError(file, cause, fix, "not-versions")

    versions: dict[str, Version] = {}
    first_spellings: dict[str, str] = {}  # "042" and "42" are one ID
    for row in table.body:
        written_id = table.cell(row, id_column)
        if folded(written_id) in ("", "id"):  # a blank row, or the headings again
            continue
        id_ = first_spellings.setdefault(id_key(written_id), written_id)
        version = _version_in(table, row, columns)
        if id_ in versions and versions[id_] != version:
            raise table.error(row, "this student has another version above", "delete one row.")
        versions[id_] = version
    return versions


def _version_in(table: StudentTable, row: int, columns: Mapping[str, int]) -> Version:
    version = []
    for name in sorted(columns):
        value = table.cell(row, columns[name])
        if not value:
            raise table.error(row, f"'{name}' has no value", "fill in the one that was given.")
        version.append((name, _standard_spelling(value)))
    return tuple(version)


def likeliest_first(versions: Set[Version], numbers: Set[float]) -> list[Version]:
    """Sort versions by how well their values show among the numbers in a workbook."""
    return sorted(versions, key=lambda version: (_misfit(version, numbers), version))


def _misfit(version: Version, numbers: Set[float]) -> int:
    """Count 2 for each value that is not among the numbers, or 1 if a neighbour of it is.

    A neighbour counts because a student may write "at most 2" as "< 3".
    """
    misfit = 0
    for _, text in version:
        value = number_in(text)
        if value is None or value in numbers:
            continue
        has_a_neighbour = value - 1 in numbers or value + 1 in numbers
        misfit += 1 if has_a_neighbour else 2
    return misfit
