"""The example data sets that ship as files."""

import plotly.data
import pytest

from ui.framework.examples import EXAMPLES


@pytest.mark.parametrize(("name", "x", "y"), [("iris", "petal_length", "petal_width"), ("tips", "total_bill", "tip")])
def test_shipped_columns_equal_their_source(name, x, y):
    source, data = getattr(plotly.data, name)(), EXAMPLES[name].data
    assert (data.x.tolist(), data.y.tolist()) == (source[x].tolist(), source[y].tolist())
