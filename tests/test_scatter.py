"""Scatter plots, read back from their pixels."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from grader.course.figures import SHARPNESS, scatter
from grader.course.scatter import BOTTOM, LEFT, RIGHT, TOP


def pixels(*values, **style):
    png = base64.b64decode(re.search(r'base64,([^"]+)', scatter(*values, alt="A plot.", **style))[1])
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def as_values(found):
    """The places of some pixels, on a plot of the usual size whose axes both run from 0 to 10."""
    down, across = (np.array(np.nonzero(found)) + 0.5) / SHARPNESS
    return 10 * (across - LEFT) / (480 - LEFT - RIGHT), 10 * (320 - BOTTOM - down) / (320 - TOP - BOTTOM)


def test_a_point_and_a_line_lie_where_their_values_say():
    drawn = pixels([2.3, np.nan], [8.1, 5], lines=[(-4, 2)], xlim=(0, 10), ylim=(0, 10))
    x, y = as_values(drawn[..., 2] - drawn[..., 0] > 60)
    assert (x.mean(), y.mean()) == pytest.approx((2.3, 8.1), abs=0.03)
    x, y = as_values(drawn[..., 0] - drawn[..., 2] > 60)
    assert np.polyfit(x, y, 1) == pytest.approx((2, -4), abs=0.05)
    assert (y.min(), y.max()) == pytest.approx((0, 10), abs=0.05)


def test_a_plot_does_not_depend_on_the_one_before_and_its_labels_are_only_text():
    first = pixels([1, 2, 3], [3, 1, 2], xlabel=r"$\broken{ and 価格$")
    pixels([1, 1], [0, 0], groups=["a", "b"], labels=["far", "off"], title="Another", ylim=(1e-9, 2e-9))
    assert np.array_equal(first, pixels([1, 2, 3], [3, 1, 2], xlabel=r"$\broken{ and 価格$"))
    assert not np.array_equal(first, pixels([1, 2, 3], [3, 1, 2], xlabel="price"))
