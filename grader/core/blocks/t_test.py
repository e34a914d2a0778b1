"""A two-sided t test of an estimate, with its confidence interval."""

from typing import Any

import numpy as np

from grader.core.block import Block
from grader.core.blocks.decision import Decision
from grader.core.kinds.p_value import PValue
from grader.core.look_up import CriticalTable

TTest = Block("estimate", "se", "df", null=0, level=0.05)


def t_sf(t: float, df: float) -> Any:
    from scipy import special  # Slow to import, and most exercises have no test.

    return special.stdtr(df, -t)


def t_isf(tail: float, df: float) -> Any:
    from scipy import special

    return -special.stdtrit(df, tail)


@TTest.step
def t(estimate: float, null: float, se: float) -> float:
    r"""Count the standard errors from the null value to the estimate:
    $t = ({{ estimate }} - {{ null|b }}) / {{ se }} \approx {{ t }}$."""
    return (estimate - null) / se


degrees = TTest.step("degrees", lambda df: df, exact=True)
tails = TTest.step("tails", lambda: 2, exact=True)
tail = TTest.step("tail", lambda t, degrees: t_sf(abs(t), degrees))


@TTest.step(kind=PValue())
def p(tail: float, tails: int) -> float:
    r"""With {{ df }} degrees of freedom, $p = 2 \times P(T > {{ abs(t) }}) \approx {{ p }}$. In Python this is
    `2 * scipy.stats.t.sf({{ abs(t) }}, {{ df }})`."""
    return tails * tail


critical = TTest.step("critical", lambda level, tails, degrees: t_isf(level / tails, degrees))
critical.shortcut("printed_table", lambda level, tails, degrees: round(t_isf(level / tails, degrees), 3))
critical.look_up(lambda level, tails, degrees: CriticalTable("t", degrees, level / tails))
TTest.step("margin", lambda critical, se: critical * se)


@TTest.step
def interval(estimate: float, margin: float) -> Any:
    r"""With {{ df }} degrees of freedom, {{ 50 * level }}% of the $t$ distribution lies above {{ critical }}. The
    interval is ${{ estimate }} \pm {{ critical }} \times {{ se }}$, from ${{ interval[0] }}$ to ${{ interval[1] }}$."""
    return np.array([estimate - margin, estimate + margin])


# The short formula and a printed table are each a shortcut, and a student may well take both.
critical.shortcut("short_formula", lambda level, tails, degrees: round(t_isf(level / tails, degrees), 3))
critical.shortcut("short_formula", lambda level, tails, degrees: t_isf(level / tails, degrees))

reject = TTest.use(Decision, "", p=p, level="level", worked=False).reject
reject.look_up(lambda t, level, tails, degrees: CriticalTable("t", degrees, level / tails, abs(t)))
reject.route(lambda t, critical: "yes" if abs(t) > critical else "no")
reject.route(lambda interval, null: "no" if min(interval) <= null <= max(interval) else "yes")

t.slip("null_minus_estimate", lambda t: -t, "The sign of $t$ is reversed. Subtract the null value from the estimate.")
t.slip(
    "tested_against_zero", lambda estimate, se: estimate / se, "Software's $t$ tests zero. Use this test's null value."
)
t.slip("t_upside_down", lambda t: 1 / t, "Your ratio is upside down. The standard error is the denominator of $t$.")
degrees.slip("normal_for_t", lambda: np.inf, "You used the normal distribution. With an estimated variance, use $t$.")
critical.slip("normal_for_t", lambda level, tails: t_isf(level / tails, np.inf))
critical.slip("normal_for_t", lambda level, tails: round(t_isf(level / tails, np.inf), 3))  # As in 1.645.
tails.slip("one_tail", lambda: 1, "You used one tail of the distribution. Here both sides of the null value count.")

p.slip("cdf_for_p", lambda tail: 1 - tail, "This is the area below $t$. A $p$-value is the area in the two tails.")
p.slip("cdf_for_p", lambda tail: 2 * (1 - tail))
p.slip("cdf_for_p", lambda tail: 1 - 2 * tail)

interval.slip(
    "one_standard_error",
    lambda estimate, se: np.array([estimate - se, estimate + se]),
    "Your margin is one standard error. How many are needed for this level of confidence?",
)
interval.slip(
    "round_critical_value",
    lambda estimate, se: estimate + np.array([-2, 2]) * se,
    "You used 2 as the critical value. Take it from the $t$ distribution.",
)
interval.slip(
    "statistic_for_critical",
    lambda estimate, se, t: estimate + np.array([-1, 1]) * abs(t) * se,
    "You multiplied by your $t$ statistic. An interval uses the critical value of $t$.",
)
