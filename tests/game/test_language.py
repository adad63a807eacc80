"""The editor's help covers the language, and says where each key belongs."""

import tomllib
from dataclasses import fields

import pytest

from dicebook.game import language
from dicebook.game.files import templates
from dicebook.game.model import MarkScheme, Words
from dicebook.game.reading.signatures import _ARITIES


def test_every_function_has_its_help():
    assert language.FUNCTION_HELP.keys() == _ARITIES.keys()


def test_the_keys_of_words_and_marks_are_their_fields():
    assert set(language.WORDS_KEYS) == {field.name for field in fields(Words)}
    assert set(language.MARKS_KEYS) == {field.name for field in fields(MarkScheme)}


def tables_in(value, path=()):
    if isinstance(value, list):
        for item in value:
            yield from tables_in(item, (*path, "[]"))
    elif isinstance(value, dict):
        yield path, value
        for key, item in value.items():
            yield from tables_in(item, (*path, key))


def is_at(path, place):
    steps = place.split(".") if place else []
    if len(steps) != len(path):
        return False
    return all(step in ("*", own) for step, own in zip(steps, path, strict=True))


@pytest.mark.parametrize("place", language.KEYS_BY_PLACE)
def test_the_keys_offered_in_a_place_are_those_that_the_templates_use_there(place):
    documents = [tomllib.loads(file.read_text("utf-8")) for file in templates().values()]
    documents.append({"marks": {"report": 20}})  # no template changes the marks
    tables = [table for document in documents for table in tables_in(document)]
    used = {key for path, table in tables if is_at(path, place) for key in table}
    offered = language.KEYS_BY_PLACE[place] | ({} if place else language.SECTIONS)
    assert used
    assert used <= offered.keys()
