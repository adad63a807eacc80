"""Dice that are chosen before the workbook is saved."""

import pytest

from dicebook.crosscheck import ChosenDice, choose_dice_ahead
from dicebook.crosscheck.scenarios import chosen_dice
from dicebook.game import load_game
from tests.crosscheck.books import checked, saved_game, saved_template


@pytest.fixture
def ahead(monkeypatch):
    monkeypatch.setattr(chosen_dice, "_MADE_AHEAD", [])
    return chosen_dice._MADE_AHEAD


def test_they_are_used_and_the_check_says_the_same(ahead):
    game = load_game("difference", rounds=8)
    planned, saved = saved_game(game), saved_template("difference", 8)
    usual = checked(saved, 1, quick=True)
    choose_dice_ahead(game.parts, planned.map.parts, 1)
    assert ChosenDice(saved, 1, quick=True).of(2, 0) is ahead[2][1]
    assert checked(saved, 1, quick=True) == usual


@pytest.mark.parametrize(("settings", "seed"), [({"low": 3}, 1), ({}, 2)])
def test_they_are_not_used_for_other_rules_or_another_seed(ahead, settings, seed):
    saved = saved_template("difference", 8)
    choose_dice_ahead(load_game("difference", settings, 8).parts, saved.map.parts, seed)
    assert ChosenDice(saved, 1, quick=True).of(0, 0) is not ahead[0][1]
