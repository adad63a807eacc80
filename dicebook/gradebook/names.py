"""Find the students whom a text names, and compare two spellings of a name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, permutations

from dicebook.gradebook.roster import Student
from dicebook.gradebook.tables import folded, id_key, words_of

_SHORTEST_ID = 3  # characters; a shorter one within a file's name may be a part or a version
_MOST_NAMES = 5
# How alike two spellings of a word are, from 0 to 1. Alfa and Alpha have 0.67, as do Ann and Dan.
_ALIKE, _ALIKE_WITH_SAME_INITIAL = 0.75, 0.6

Spellings = dict[str, set[Student]]


class Register:
    """The students, by all that a file could call them."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._names: Spellings = {}
        self._ids: Spellings = {}
        self._names_and_ids: Spellings = {}
        self._single_names: Spellings = {}
        for student in students:
            names = words_of(student.name) if student.has_name else []
            for spelling in _spellings(names):
                self._names.setdefault(spelling, set()).add(student)
                if len(names) > 1:  # within other words, a lone name may be just a word
                    self._names_and_ids.setdefault(spelling, set()).add(student)
            for name in names:
                self._single_names.setdefault(name, set()).add(student)
            for alias in student.aliases:
                self._ids.setdefault(_key(alias.partition("@")[0]), set()).add(student)
        for id_, holders in self._ids.items():
            if len(id_) >= _SHORTEST_ID:
                self._names_and_ids.setdefault(id_, set()).update(holders)

    def with_id(self, text: str) -> set[Student]:
        """Those whose ID or login is the whole text."""
        return self._ids.get(_key(text), set())

    def with_whole_name(self, text: str) -> set[Student]:
        """Those whose full name is the whole text."""
        return self._names.get(folded(text), set())

    def with_name_in(self, text: str) -> set[Student]:
        """Those whose full name is in the text."""
        return _spelt_in(text, self._names)

    def with_a_name_in(self, text: str) -> set[Student]:
        """Those who have any one of their names in the text. An initial does not count."""
        words = (word for word in words_of(text) if len(word) > 1 and not word.isdecimal())
        found = self.with_name_in(text)
        return found.union(*(self._single_names.get(word, ()) for word in words))

    def meant_by(self, text: str) -> set[Student]:
        """Those whose full name, ID or login is in the text, or who have it as one name."""
        whole = re.sub(r" ?\(\d+\)$", "", text)
        found = _spelt_in(text, self._names_and_ids)
        return found or self.with_id(whole) | self._single_names.get(folded(whole), set())


def _key(text: str) -> str:
    return id_key(folded(id_key(text)))


def _spellings(names: Sequence[str]) -> Iterator[str]:
    """A name's words run together: family name first or last, with middle names or without."""
    yield from ("".join((*names[at:], *names[:at])) for at in range(len(names)))
    long = [name for name in names[:_MOST_NAMES] if len(name) > 1]
    yield from map("".join, permutations(long, 2))


def _spelt_in(text: str, spellings: Spellings) -> set[Student]:
    """The students that all the spellings in a text agree on, or else all that any of them fits."""
    words = words_of(text)
    spans = {
        (start, end): found
        for start, end in combinations(range(len(words) + 1), 2)
        if (found := spellings.get(id_key("".join(words[start:end]))))
    }
    # "Ann Lee Park" is not also Ann Lee.
    longest = [
        found
        for (start, end), found in spans.items()
        if not any(s <= start and end <= e and (s, e) != (start, end) for s, e in spans)
    ]
    if not longest:
        return set()
    return set.intersection(*longest) or set().union(*longest)


def name_key(name: str) -> str:
    """The same for names that differ only in order, accents, capitals and punctuation."""
    return " ".join(sorted(words_of(name)))


def is_respelt(one: str, other: str) -> bool:
    """Whether one name could be a correction of the other, or the other with a middle name."""
    if folded(one) == folded(other):
        return True
    fewer, more = sorted((words_of(one), words_of(other)), key=len)
    if len(fewer) < min(2, len(more)):
        return False
    for word in fewer:
        alike = [candidate for candidate in more if _is_alike(word, candidate)]
        if not alike:
            return False
        more.remove(word if word in alike else alike[0])
    return True


def _is_alike(word: str, other: str) -> bool:
    if word.isdecimal():
        return word == other
    needed = _ALIKE_WITH_SAME_INITIAL if word[0] == other[0] else _ALIKE
    return SequenceMatcher(None, word, other).ratio() >= needed
