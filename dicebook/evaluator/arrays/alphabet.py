"""Put texts in Excel's alphabetical order, which is not ASCII's.

`sorted(["b", "Á", "2", "?"], key=alphabetical)` is ["?", "2", "Á", "b"].
"""

import string
import unicodedata

from dicebook.evaluator.problems import FormulaError

_ALPHABET = ' !"#$%&()*,./:;?@[\\]^_`{|}~+<=>' + string.digits + string.ascii_lowercase
_PLACE_IN_ALPHABET = {character: place for place, character in enumerate(_ALPHABET)}


def alphabetical(text: str) -> tuple[list[int], str]:
    """A sort key: punctuation, digits, letters. Accents, hyphens and apostrophes break ties."""
    decomposed = unicodedata.normalize("NFD", text.lower())
    places = [
        _PLACE_IN_ALPHABET.get(character, len(_ALPHABET) + ord(character))
        for character in decomposed
        if character not in "-'" and not unicodedata.combining(character)
    ]
    return places, decomposed


def check_order_is_known(text: str) -> None:
    """Refuse to sort text in another alphabet, whose order depends on the user's language."""
    places, _ = alphabetical(text)
    if any(place >= len(_ALPHABET) for place in places):
        detail = f'where "{text:.30}" comes in alphabetical order depends on the language'
        raise FormulaError("unsupported", detail)
