from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._groups import CATEGORIES
from exercises._inferring import TABLES
from exercises._samples import Givens, Words, levels_of
from grader import Columns, CriticalTable, Data, Decision, Exercise, Names, Option, PValue, Size, TrueFalse

DATA = Data(*CATEGORIES, n=300, least=40, categories=("x", "y"), formulas=False)


def two_variables(
    rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None
) -> Givens:
    r"""{{ about(story) }}
    Use the {{ len(data) }} rows of `{{ q }}data` for Pearson's $\chi^2$ (chi-square) test. The hypothesis $H_0$ is that
    {{ story.x[0]|code }} and {{ story.y|code }} are independent in the population. Use no continuity correction.
    """
    givens = DATA.draw(rng, n, csv, y=y, x=x)
    for _, column in givens["data"].items():
        levels_of(column)  # Refuses a column that has too many.
    givens["story"] |= dealt(rng, TABLES)
    return givens


test = Exercise(
    "chi-square",
    title="A chi-square test of independence",
    topic="Hypothesis tests",
    draw=two_variables,
    show_code=True,
)
test.require(lambda story, expected: story["real"] or expected.min(axis=None) >= 5)
test.require(lambda story, p: story["real"] or (0.001 < p < 0.6 and abs(p - 0.05) > 0.005))


@test.ask(valid=(0, None))
def observed(data: Any, story: Words) -> Any:
    """The table of counts, with a row for each value of {{ story.x[0]|code }} and a column for each value of
    {{ story.y|code }}.
    ---
    `pd.crosstab` counts the rows with each pair of values."""
    return pd.crosstab(data[story["x"][0]], data[story["y"]])


@test.ask(valid=(0, None), weight=2)
def expected(observed: Any) -> Any:
    r"""The counts that you would expect under $H_0$, in a table of the same shape.
    ---
    Each is its row's total times its column's total, divided by $n$. The first is
    ${{ observed.values[0].sum() }} \times {{ observed.values.T[0].sum() }} / {{ len(data) }} \approx
    {{ expected.values[0, 0] }}$. The smallest is {{ expected.values.min()|n(2) }},
    {% if expected.values.min() >= 5 %}so the usual rule of at least 5 is met.
    {%- else %}which is under 5, so the test's $p$-value is only a rough guide.{% endif %}"""
    counts = observed.to_numpy()
    return pd.DataFrame(
        np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum(), observed.index, observed.columns
    )


def cells(table: Any) -> Any:
    return table.to_numpy().ravel()


terms = test.step("terms", lambda observed, expected: (cells(observed) - cells(expected)) ** 2 / cells(expected))


@test.ask(valid=(0, None), weight=2)
def statistic(terms: Any) -> float:
    r"""The $\chi^2$ statistic.
    ---
    Add $(\text{observed} - \text{expected})^2 / \text{expected}$ over the cells:
    ${{ terms|terms }} \approx {{ statistic }}$. `scipy.stats.chi2_contingency(table, correction=False)` does it all."""
    return float(terms.sum())


@test.ask(valid=(1, None))
def df(observed: Any) -> int:
    r"""The degrees of freedom.
    ---
    $({{ observed.shape[0] }} - 1) \times ({{ observed.shape[1] }} - 1) = {{ df }}$. Once the totals are known, only so
    many cells are free."""
    return int((observed.shape[0] - 1) * (observed.shape[1] - 1))


@test.ask(PValue())
def p(statistic: float, df: int) -> float:
    """The $p$-value.
    ---
    Only large values count against $H_0$, so take the upper tail. In Python this is
    `scipy.stats.chi2.sf({{ statistic }}, {{ df }})`."""
    from scipy import stats

    return float(stats.chi2.sf(statistic, df))


test.ask(test.use(Decision, p=p).reject, "At the 5% level, do you reject that the two variables are independent?")
test.steps["reject"].look_up(lambda statistic, df: CriticalTable("chi2", df, 0.05, statistic))


@test.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement about this kind of test true or false?"""
    return judged(story, TABLES)


@terms.slip
def divided_by_observed(observed: Any, expected: Any) -> Any:
    """You divided each squared gap by the observed count. Divide by the expected count."""
    return (cells(observed) - cells(expected)) ** 2 / cells(observed)


@terms.slip
def continuity_correction(observed: Any, expected: Any) -> Any:
    """This has Yates's continuity correction. SciPy makes it in a two-by-two table. Pass `correction=False`."""
    gaps = np.abs(cells(observed) - cells(expected)) - 0.5 * (observed.shape == (2, 2))
    return gaps.clip(0) ** 2 / cells(expected)


expected.slip(
    "cells_made_equal",
    lambda observed: 0 * observed + observed.to_numpy().mean(),
    "Independence does not make the cells equal. Use the totals of the rows and the columns.",
)
df.slip("cells_counted", lambda observed: observed.size - 1, "You counted the cells. Use (rows − 1) × (columns − 1).")
df.slip("cells_counted", lambda observed: observed.size)
df.slip("observations_counted", lambda data: len(data) - 1, "Here they come from the table's shape, and not from $n$.")
p.slip("lower_tail", lambda p: 1 - p, "This is the area below the statistic. Large values count against $H_0$.")
p.slip("tail_doubled", lambda p: 2 * p, "Do not double the tail. Squaring has already counted both directions.")
