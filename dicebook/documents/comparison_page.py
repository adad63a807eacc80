"""comparison.pdf: the table, the heat maps and the charts of `compare`."""

from collections.abc import Sequence

from dicebook.documents import charts
from dicebook.documents.pages import Pages, PageStyle
from dicebook.documents.plot import Plot
from dicebook.results.comparison_charts import ComparisonCharts
from dicebook.results.comparison_table import ComparisonTable

# Heights, in points.
_LINE_CHART = 150
_HEAT_MAP_FRAME = 60
_HEAT_MAP_ROW = 16
_ALL_HEAT_MAP_ROWS = 500  # at most, so that a map fits on a page
# The relative widths of a table's columns: one for a setting that is varied, and any other.
_SETTING_WIDTH = 0.7
_OTHER_WIDTH = 1.2


def comparison_page(
    title: str, comparison: ComparisonTable, notes: Sequence[str], style: PageStyle
) -> Pages:
    """Compose the document: the notes, the charts, and then the numbers."""
    pages = Pages(title, "", style)
    pages.text("Each number is exact, over endless play, unless it is marked 'about'.")
    pages.bullets(notes)
    to_draw = ComparisonCharts(comparison)
    for heat_map in to_draw.heat_maps():
        height = _HEAT_MAP_FRAME + min(_HEAT_MAP_ROW * len(heat_map.rows), _ALL_HEAT_MAP_ROWS)
        plot = Plot(pages.fonts, heat_map.title, pages.width, height)
        pages.add(charts.heat_map(plot, heat_map))
    for lines in to_draw.lines():
        plot = Plot(pages.fonts, lines.title, pages.width, _LINE_CHART)
        pages.add(charts.lines(plot, lines))
    pages.heading("The numbers", of_long_table=True)
    for table in comparison.text_tables():
        widths = [
            _SETTING_WIDTH if heading in comparison.varied else _OTHER_WIDTH
            for heading in table.headings
        ]
        pages.table(table, widths)
    return pages
