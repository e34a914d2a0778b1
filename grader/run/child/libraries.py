"""Libraries that are imported before a notebook starts, so that a batch pays for them once."""

import importlib
import os
import random
import re
import sys
from contextlib import suppress

# The words that call for each family, and the modules that it stands for. Polars is not safe to fork.
FAMILIES = {
    "plots": (
        r"matplotlib|seaborn|pylab|datascience|\.(?:plot|hist|boxplot)\b",
        ["matplotlib.pyplot", "pandas.plotting._matplotlib"],
    ),
    "scipy": (r"scipy|statsmodels|seaborn|sklearn|linearmodels|spearman['\"]", ["scipy.stats", "scipy.optimize"]),
    "statsmodels": (r"statsmodels|linearmodels", ["statsmodels.api", "statsmodels.formula.api"]),
    "seaborn": (r"seaborn", ["seaborn"]),
    "sklearn": (r"sklearn", ["sklearn.linear_model", "sklearn.metrics", "sklearn.model_selection"]),
    "linearmodels": (r"linearmodels", ["linearmodels"]),
    "sympy": (r"sympy", ["sympy"]),
    "datascience": (r"datascience", ["datascience"]),
    "plotly": (r"plotly", ["plotly.express"]),
    "requests": (r"\brequests\b", ["requests"]),
    "otter": (r"init_grading_mode", ["otter"]),  # Only when grading with Otter's tests. A handout meets a stand-in.
}


def wanted_by(code: str) -> tuple[str, ...]:
    """Decided by a notebook's own code alone, so that no classmate can change what it finds imported."""
    return tuple(module for words, modules in FAMILIES.values() if re.search(words, code) for module in modules)


def preload(modules: list[str]) -> None:
    for module in ("numpy.random", *modules):
        with suppress(Exception):  # The notebook meets the same error, at its own import.
            importlib.import_module(module)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.switch_backend("agg")


def make_repeatable() -> None:
    """Unseeded random numbers come out the same at every grading."""
    import numpy as np

    random.seed(0)
    np.random.seed(0)
    # `default_rng()` and `secrets` seed themselves from here.
    os.urandom = random._urandom = random.Random(1).randbytes  # type: ignore[attr-defined]
