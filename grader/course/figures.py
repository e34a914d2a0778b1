"""Matplotlib figures as images for Markdown. They are PNG, since Colab draws no SVG there."""

import base64
import io
import sys
import threading
from typing import Any

import numpy as np
from markupsafe import escape

from grader.core.kinds.plot import ModelFigure
from grader.core.variant import Variant

SHARPNESS = 1.5  # Pixels in the file for each on the page.
DOTS_PER_INCH = 96 * SHARPNESS  # CSS counts 96 pixels to the inch.

drawing = threading.RLock()  # Matplotlib's fonts are shared.


def scatter(*values: Any, **style: Any) -> str:
    from grader.course import scatter  # Matplotlib is slow to import, and many texts have no plot.

    return scatter.scatter(*values, **style)


def figure(drawn: Any, *, alt: str) -> str:
    """Any figure, or the axes or seaborn grid that belongs to one."""
    return image(_png(drawn), alt)


def image(png: bytes, alt: str) -> str:
    from PIL import Image

    # A palette makes the file a third of the size.
    return image_tag(Image.open(io.BytesIO(png)).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE), alt)


def model_figure(variant: Variant, part: str) -> bytes:
    """That of a `Plot`, as a PNG."""
    try:
        return _png(variant.value(part))
    except Exception as error:
        raise variant.exercise.steps[part].rule.crash(error) from error


def _png(drawn: Any) -> bytes:
    if isinstance(drawn, ModelFigure):
        with drawing:
            drawn = drawn.drawn
    if isinstance(drawn, np.ndarray) and drawn.size:  # The axes of several panels.
        drawn = drawn.flat[0]
    whole = getattr(drawn, "figure", drawn)
    if not hasattr(whole, "savefig"):
        raise ValueError(f"a Matplotlib figure is needed, not {type(drawn).__name__}")
    file = io.BytesIO()
    with drawing:
        whole.savefig(file, format="png", dpi=DOTS_PER_INCH, bbox_inches="tight", facecolor="white")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(whole)  # Or it would keep one for every student.
    return file.getvalue()


def image_tag(picture: Any, alt: str, **saving: Any) -> str:
    if not alt.strip():
        raise ValueError("a figure needs alt text, for students who cannot see it")
    file = io.BytesIO()
    picture.save(file, "png", **saving)
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<img alt="{escape(" ".join(alt.split()))}" width="{round(picture.width / SHARPNESS)}" src="{source}">'
