"""The percentage change in y that follows from one in x, on a curve of constant elasticity."""

import numpy as np

from grader import Block
from solutions.demand import quantity_ratio

PercentChange = Block("elasticity", "change_pct")

PercentChange.step("log_change", lambda change_pct: np.log1p(change_pct / 100))
PercentChange.step("log_ratio", lambda elasticity, log_change: elasticity * log_change)
ratio = PercentChange.step("ratio", lambda elasticity, change_pct: quantity_ratio(elasticity, change_pct))
ratio.route(lambda log_ratio: np.exp(log_ratio))


@PercentChange.step
def result(elasticity: float, change_pct: float) -> float:
    r"""The elasticity gives about ${{ elasticity }} \times {{ change_pct|b }} \approx {{ result }}$ per cent. The
    change in the log gives $100 \times {{ elasticity|b }} \times \ln {{ 1 + change_pct / 100 }} \approx
    {{ 100 * log_ratio }}$ per cent.
    The curve itself gives $100 \times ({{ 1 + change_pct / 100 }}^{ {{ elasticity }} } - 1) \approx
    {{ 100 * (ratio - 1) }}$ per cent. All three are right."""
    return elasticity * change_pct


result.route(lambda log_ratio: 100 * log_ratio)
result.route(lambda ratio: 100 * (ratio - 1))

result.slip("proportion_for_percentage", lambda result: result / 100, "This is a proportion. Multiply it by 100.")
result.slip(
    "level_for_change", lambda ratio: 100 * ratio, "This is the new level, with the old as 100. Give the change."
)
result.slip("level_for_change", lambda ratio: ratio)
result.slip(
    "divided_by_elasticity",
    lambda elasticity, change_pct: change_pct / elasticity,
    "You divided by the elasticity. It is the percentage change in $y$ for each 1% of change in $x$.",
)
