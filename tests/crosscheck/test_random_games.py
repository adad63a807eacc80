"""The workbook, the reference simulator, the exact solver and IronCalc agree on random games."""

from dataclasses import replace

import numpy as np
import pytest

from dicebook.crosscheck import stored_run
from dicebook.evaluator import Calculator, named_cells
from dicebook.exact import solve_part
from tests.crosscheck.books import checked, opened, workbook_bytes
from tests.oracles import recalculate_in_ironcalc
from tests.random_games import random_game

TIMES = 3_000


@pytest.mark.slow(every=10)
@pytest.mark.parametrize("seed", range(20))
def test_a_random_game(seed, tmp_path):
    game, path = random_game(seed), tmp_path / "game.xlsx"
    print(game.source.text)
    path.write_bytes(workbook_bytes(game, layout=("rounds", "rolls")[seed % 2]))
    saved, answer = opened(path), solve_part(game.parts[0])

    check = checked(saved, seed=seed, answers=[answer], quick=seed % 3 != 2)
    assert check.passed, str(check.faults[0])

    in_ironcalc = replace(saved.book, stored=recalculate_in_ironcalc(path))
    assert stored_run(replace(saved, book=in_ironcalc)).faults == []

    cells = named_cells(saved.book)
    run = Calculator(saved.book).recalculate(TIMES, np.random.default_rng(seed))
    for defined in game.figures:
        name, figure = defined.name, answer.figures[defined.name]
        (values,) = run.numbers([cells[name]])
        if not defined.is_additive:  # its cell need not average its long-run value
            shown, (low, high) = values[~np.isnan(values)], figure.usual
            is_usual = (shown > low - 1e-6) & (shown < high + 1e-6)
            assert len(shown) < 100 or is_usual.mean() > 0.85, name
            continue
        known_to = 1e-6 + 3 * (figure.expected.tolerance or 0)
        exact = in_ironcalc.stored[cells[f"Exact_{name}"]]
        assert exact == pytest.approx(figure.expected.value, abs=known_to), name
        # The last term allows for an outcome too rare to have come up.
        margin = 5 * values.std() / TIMES**0.5 + (figure.expected.tolerance or 0) + 0.01
        assert values.mean() == pytest.approx(figure.expected.value, abs=margin), name
