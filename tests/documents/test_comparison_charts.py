"""Which heat maps a comparison gets."""

from itertools import product

from dicebook.results.answers import Expectation
from dicebook.results.comparison import ComparedRow
from dicebook.results.comparison_charts import ComparisonCharts
from dicebook.results.comparison_table import ComparisonTable


def rows_of(game, figure):
    """A game whose one figure is the product of two settings."""
    return [
        ComparedRow(game, {"a": a, "b": b}, {figure: Expectation(a * b, label=figure)}, {}, {})
        for a, b in product((1, 2), (3, 4))
    ]


def test_a_game_gets_no_heat_map_of_a_figure_that_it_lacks():
    table = ComparisonTable([*rows_of("attack", "Hits"), *rows_of("defence", "Saves")])
    assert {heat_map.title: heat_map.rows for heat_map in ComparisonCharts(table).heat_maps()} == {
        "attack. Hits": {"1": [3, 4], "2": [6, 8]},
        "defence. Saves": {"1": [3, 4], "2": [6, 8]},
    }
