"""Recognise text that some region would read as a date or a time, such as "1/2" or "2. Mai 2024".

The date is never worked out, since "1/2" is in January in America and in February in Britain. It is
enough to notice such text, so that a formula whose result depends on it can be refused.
"""

import re

_MONTHS_A_YEAR = 12
_ENGLISH_MONTHS = (
    "january february march april may june july august september october november december"
)
_OTHER_MONTHS = """
    januar februar märz mrz mai juni juli oktober dezember
    janvier février mars avril juin juillet août septembre octobre novembre décembre
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre
    janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
    januari februari maart mrt mei augustus
"""


def _month_pattern(names: str) -> str:
    """The pattern of the months' names, in full or cut to three or four letters."""
    spellings = {name[:length] for name in names.split() for length in (3, 4, None)}
    return rf"(?:{'|'.join(sorted(spellings))})\.?"


_MONTH = _month_pattern(_ENGLISH_MONTHS)
_ANY_MONTH = _month_pattern(f"{_ENGLISH_MONTHS} {_OTHER_MONTHS}")
_DATE_FORMS = (
    r"\d+(?:[-/]\d+){1,2}",  # 1/2 or 2024-01-02
    r"\d{1,4}\. ?\d{1,2}\.(?: ?\d{1,4}\.?)?",  # 2.1. or 2.1.2024
    r"\d{4}年\d+月(?:\d+日)?",
    rf"\d+[-/ ]{_MONTH}(?:[-/ ]\d+)?",  # 2 January 2024
    rf"{_MONTH}[-/ ]\d+(?:, ?\d+)?",  # January 2, 2024
    # In other languages a year is needed, or labels such as "Set 1" would pass for dates.
    rf"\d+\.?(?: de |[-/ ])?{_ANY_MONTH}(?: de |[-/ ])\d+",  # 2. Mai 2024
    rf"{_ANY_MONTH}[-/ ]\d{{4}}",
)
_DATE = "|".join(_DATE_FORMS)
_TIME = r"\d+(?::\d+){1,2}(?:[.,]\d+)?(?: ?[ap]m)?|\d+ [ap]m"  # 12:30, 0:07,5 or 3 pm
_FRACTION = r"[-+]?\d+ \d+/\d+"  # 1 1/2, a mixed number. A bare 1/2 is among the dates.
DATE_OR_TIME = re.compile(rf"(?:{_DATE})(?:[ T](?:{_TIME}))?|{_TIME}|{_FRACTION}", re.IGNORECASE)


def parts_of_date(text: str) -> tuple[float | str, ...]:
    """A key for spellings that may mean the same: (2, 2024, "jan") for "2 January 2024"."""
    numbers = [float(digits) for digits in re.findall(r"\d+", text)]
    words = [word[:3] for word in re.findall(r"[^\W\d]+", text.lower())]
    is_time = ":" in text
    if is_time and len(numbers) == 2:
        numbers.append(0.0)  # 12:30 is 12:30:00
    elif len(numbers) == 2 and max(numbers) > _MONTHS_A_YEAR:
        numbers.sort()  # 13 is no month, so "13-1" and "1-13" may both be 13 January
    return (*numbers, *words)
