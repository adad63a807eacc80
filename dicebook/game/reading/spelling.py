"""Catch a misspelt word in an expression, by knowing which words each name can hold."""

from collections.abc import Callable

from dicebook.errors import suggest
from dicebook.game.expression import Call, Constant, LookupTable, Name, Node, TableName, kind_of
from dicebook.game.reading.entry import Entry

WordsOfName = Callable[[str], frozenset[str] | None]
"""Gives the words that a name can hold, or None if they are not known."""


def possible_words(node: Node, words_of: WordsOfName) -> frozenset[str] | None:
    """The words that an expression can come to, or None if they are not known."""
    match node:
        case Constant(str(word)):
            return frozenset({word})
        case Name(name):
            return words_of(name)
        case Call("if", (_, then, otherwise)):
            first, second = possible_words(then, words_of), possible_words(otherwise, words_of)
            if first and second:
                return first | second
        case Call("lookup", (TableName(table), _, otherwise)):
            if defaults := possible_words(otherwise, words_of):
                return defaults.union(map(str, table.values))
    return None


class SpellingCheck:
    """Refuses the misspelt words in one entry's expression."""

    def __init__(self, entry: Entry, words_of: WordsOfName) -> None:
        self._entry, self._words_of = entry, words_of

    def check(self, holder: Node, word: Node) -> None:
        """Refuse a word that a name can never hold, which would otherwise just never match.

        In `coin == 'haeds'`, the `holder` is `coin`. Anything but a name and a quoted word passes.
        """
        match holder, word:
            case Name(name), Constant(str(text)):
                known = self._words_of(name)
                if known and text.lower() not in map(str.lower, known):
                    raise self._entry.error(f"'{name}' is never '{text}'", suggest(text, known))

    def check_keys(self, table: LookupTable, key: Node) -> None:
        """Refuse a table that both lacks one of a die's words and has a word that the die lacks.

        Either alone is fine: a missing word gets the default, and a table may serve several dice.
        """
        words = possible_words(key, self._words_of) or frozenset()
        listed = {str(word).lower() for word in table.keys}
        lacks_a_word = any(word.lower() not in listed for word in words)
        if lacks_a_word:
            for word in table.keys:
                self.check(key, Constant(word, kind_of(word)))
