from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from exercises._claims import dealt, judged
from exercises._groups import YES_OR_NO, with_two_groups
from exercises._inferring import SHARES
from exercises._normal import Quantile, in_table
from exercises._samples import Givens, Words, levels_of, one_of
from grader import Columns, Data, Decision, Exercise, Names, Option, PValue, Size, TrueFalse

DATA = Data(*YES_OR_NO, n=400, least=40, categories=("x", "y"), formulas=False)
FEWEST = 5  # Of each outcome in each group, for the normal approximation.


def event_in(outcomes: Any) -> Any:
    levels = levels_of(outcomes)
    return levels[-1] if len(levels) == 2 else outcomes.mode().tolist()[0]  # "yes" and 1 come last.


def has_enough(own: Any, outcomes: Any) -> bool:
    return bool(FEWEST <= (own == event_in(outcomes)).sum() <= len(own) - FEWEST)


def two_groups(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    """{{ about(story) }}
    In `{{ q }}data`, group 1 is the rows where {{ story.x[0]|code }} is {{ story.groups[0]|string|code }}, and group 2
    those where it is {{ story.groups[1]|string|code }}. Treat them as independent random samples. You will compare the
    share of each group for which {{ story.y|code }} is {{ story.event|string|code }}.
    """
    needs = f"{FEWEST} rows with and {FEWEST} without the counted value"
    givens = with_two_groups(rng, lambda: DATA.draw(rng, n, csv, y=y, x=x), has_enough, needs)
    event = event_in(givens["data"][givens["story"]["y"]])
    givens["story"] |= {"event": event, "confidence": one_of(rng, [90, 95, 99])} | dealt(rng, SHARES)
    return givens


shares = Exercise(
    "proportions", title="Comparing two proportions", topic="Hypothesis tests", draw=two_groups, show_code=True
)
shares.step("members", lambda data, story: np.array([data[story["x"][0]] == g for g in story["groups"]]), exact=True)
shares.step("sizes", lambda members: members.sum(axis=1), exact=True)
shares.step("hits", lambda members, data, story: members[:, data[story["y"]] == story["event"]].sum(axis=1), exact=True)
shares.step("se_1", lambda share_1, sizes: np.sqrt(share_1 * (1 - share_1) / sizes[0]))
critical = shares.use(Quantile, "critical", below=lambda story: 0.5 + story["confidence"] / 200)
shares.require(lambda story, p: p < 0.9 and (story["real"] or (0.001 < p < 0.3 and abs(p - 0.05) > 0.003)))
shares.require(lambda p: not 0.005 < p < 0.01)  # There a table's doubled tail looks precise, but is 2% off.


@shares.ask(valid=(0, 1))
def share_1(hits: Any, sizes: Any) -> float:
    r"""The share $\hat p_1$ in group 1, as a number from 0 to 1.
    ---
    ${{ hits[0] }} / {{ sizes[0] }} \approx {{ share_1 }}$."""
    return float(hits[0] / sizes[0])


@shares.ask(valid=(0, 1))
def share_2(hits: Any, sizes: Any) -> float:
    r"""The share $\hat p_2$ in group 2, as a number from 0 to 1.
    ---
    ${{ hits[1] }} / {{ sizes[1] }} \approx {{ share_2 }}$."""
    return float(hits[1] / sizes[1])


@shares.ask(weight=2)
def interval(share_1: float, se_1: float, critical_z: float) -> Any:
    r"""The {{ story.confidence }}% confidence interval for group 1's population share, lower end first. Use the usual
    normal (Wald) interval: $\hat p_1$ plus or minus $z$ standard errors.
    ---
    The standard error is $\sqrt{\hat p_1 (1 - \hat p_1) / {{ sizes[0] }} } \approx {{ se_1 }}$, so the interval is
    ${{ share_1 }} \pm {{ critical_z }} \times {{ se_1 }}$."""
    return share_1 + np.array([-1, 1]) * critical_z * se_1


@shares.ask(percent=True, places=2)
def points(share_1: float, share_2: float) -> float:
    r"""By how many percentage points is $\hat p_1$ above $\hat p_2$? If it is below, give a negative number.
    ---
    $100 \times ({{ share_1 }} - {{ share_2 }}) \approx {{ points|n(2) }}$ points."""
    return 100 * (share_1 - share_2)


@shares.ask(places=2)
def relative_pct(share_1: float, share_2: float) -> float:
    r"""By how many per cent is $\hat p_1$ above $\hat p_2$? If it is below, give a negative number.
    ---
    A difference in per cent is measured against the share that you compare with, $\hat p_2$:
    $100 \times ({{ share_1 }} - {{ share_2 }}) / {{ share_2 }} \approx {{ relative_pct|n(2) }}$ per cent."""
    return 100 * (share_1 - share_2) / share_2


@shares.step
def pooled(share_1: float, share_2: float, sizes: Any) -> float:
    r"""Under $H_0$ both groups have one share. Its estimate is
    $\hat p = {{ hits.sum() }} / {{ sizes.sum() }} \approx {{ pooled }}$."""
    return float(np.average([share_1, share_2], weights=sizes))


se = shares.step("se", lambda pooled, sizes: np.sqrt(pooled * (1 - pooled) * (1 / sizes).sum()))


@shares.ask()
def z(share_1: float, share_2: float, se: float) -> float:
    r"""The $z$ statistic of $\hat p_1 - \hat p_2$, for the hypothesis $H_0$ that the two population shares are equal.
    Use the pooled standard error, which assumes $H_0$, and no continuity correction.
    ---
    The standard error is $\sqrt{\hat p (1 - \hat p)(1 / {{ sizes[0] }} + 1 / {{ sizes[1] }})} \approx {{ se }}$, so
    $z = ({{ share_1 }} - {{ share_2 }}) / {{ se }} \approx {{ z }}$."""
    return (share_1 - share_2) / se


@shares.ask(PValue())
def p(z: float) -> float:
    """The two-sided $p$-value for the hypothesis that the two population shares are equal.
    ---
    Add both tails. In Python this is `2 * scipy.stats.norm.sf({{ abs(z) }})`."""
    return float(2 * ndtr(-abs(z)))


shares.ask(shares.use(Decision, p=p).reject, "At the 5% level, do you reject that the population shares are equal?")


@shares.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, SHARES)


p.shortcut("printed_table", lambda z: 2 * in_table(-abs(z)))
p.slip("one_tail", lambda p: p / 2, "You used one tail. Here a difference in either direction counts.")
share_1.slip("share_of_all_rows", lambda hits, sizes: hits[0] / sizes.sum(), "Divide by the size of this group.")
share_2.slip("share_of_all_rows", lambda hits, sizes: hits[1] / sizes.sum())
interval.slip("one_standard_error", lambda share_1, se_1: share_1 + np.array([-1, 1]) * se_1, "Multiply by $z$ too.")
critical.z.slip("usual_level", lambda: ndtri(0.975), "This is the 95% interval. Check the level that is asked for.")
MIXED = "You mixed up points and per cent. Points are a plain difference, and per cent is relative to $\\hat p_2$."
points.slip("points_and_per_cent", lambda share_1, share_2: 100 * (share_1 / share_2 - 1), MIXED)
relative_pct.slip("points_and_per_cent", lambda share_1, share_2: 100 * (share_1 - share_2))
WRONG_BASE = r"You divided by $\hat p_1$. Divide by $\hat p_2$, the share that you compare with."
relative_pct.slip("wrong_base", lambda share_1, share_2: 100 * (1 - share_2 / share_1), WRONG_BASE)
points.slip("factor_of_100", lambda share_1, share_2: share_1 - share_2, "Multiply by 100 to get percentage points.")
pooled.slip("shares_averaged", lambda share_1, share_2: (share_1 + share_2) / 2, "Pool the rows, and not the shares.")


@se.slip
def not_pooled(share_1: float, share_2: float, sizes: Any) -> float:
    """Your standard error uses each group's own share. Under $H_0$ there is one share, estimated from both groups."""
    return float(np.sqrt(share_1 * (1 - share_1) / sizes[0] + share_2 * (1 - share_2) / sizes[1]))
