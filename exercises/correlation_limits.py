import numpy as np
from numpy.random import Generator

from exercises._correlating import worked_r
from exercises._curves import HUMPS, Curve
from exercises._reports import REPORTS, Report, reasons
from exercises._samples import Givens, Words, measured, noise, one_of, only
from grader import Exercise, Moments, Option, Pick, Text
from solutions.moments import correlation

POINTS = 13
RELATIONS = [
    Option("curved", "A curve in $x$ predicts $y$ well, but a straight line does not.",
           "$x$ and $y$ are closely related.", "The relation between $x$ and $y$ changes its direction along the way.",
           "Two straight lines, one for each half, predict $y$ much better than one line does."),
    Option("straight", "A straight line in $x$ predicts $y$ about as well as any curve.",
           "$x$ and $y$ are linearly related.", "The relation between $x$ and $y$ keeps one slope all along the way.",
           "Two straight lines, one for each half, predict $y$ no better than one line does."),
    Option("carries_on", "The line for the lower values of $x$ also predicts the higher ones.",
           "A higher $x$ means a higher $y$.", "The relation that holds for the lower half goes on in the upper half.",
           "One straight line, fitted to the lower half, predicts $y$ well in the upper half."),
    Option("unrelated", "Knowing $x$ is of little or no use in predicting $y$.",
           "$x$ and $y$ are hardly related.", "The relation between $x$ and $y$ is too weak to be of any real use.",
           "The mean of $y$ predicts $y$ about as well as a curve or a straight line in $x$ does."),
]  # fmt: skip


def a_hump(rng: Generator) -> Givens:
    """{{ story.intro }} Here $x$ is {{ story.x }}, and $y$ is {{ story.y }}. Plot the data before you answer.

    {{ table({"$x$": x, "$y$": y}) }}
    """
    hump = one_of(rng, HUMPS)
    edge, peak = hump.y.ends * rng.uniform(0.87, 1.13, 2)
    # Lopsided, so that r over all the rows is not zero, and of varying shape, so that classmates' answers differ.
    from_peak = np.linspace(-1, 1, POINTS) - rng.choice([-1, 1]) * rng.uniform(0.015, 0.06)
    y = peak - (peak - edge) * np.abs(from_peak) ** rng.uniform(1.6, 4.5) + noise(rng, 0.05 * (peak - edge), POINTS)
    return told(hump, one_of(rng, REPORTS), measured(y, hump.y.places))


def told(hump: Curve, report: Report, y: object) -> Givens:
    x = measured(np.linspace(*hump.x.ends, POINTS), 0)
    return {"story": hump.words | {"report": report._asdict()}, "data": {"x": x, "y": y}, "x_limit": x[POINTS // 2]}


CLASSIC = told(HUMPS[0], REPORTS[0], [18, 27, 36, 42, 47, 50, 52, 51, 48, 42, 35, 29, 23])
limits = Exercise(
    "correlation-limits", title="What a correlation cannot tell you", topic="Correlation", draw=a_hump, classic=CLASSIC
)
limits.require(lambda r_lower, r_upper, r_full: r_lower > 0.75 and r_upper < -0.75 and 0.03 < abs(r_full) < 0.28)

limits.step("below", lambda x, x_limit: x <= x_limit)
limits.step("above", lambda x, x_limit: x >= x_limit)
lower = limits.use(Moments, "lower", x=lambda x, below: x[below], y=lambda y, below: y[below], worked=False)
upper = limits.use(Moments, "upper", x=lambda x, above: x[above], y=lambda y, above: y[above], worked=False)
full = limits.use(Moments, "full", x="x", y="y", worked=False)

limits.ask(
    lower.r,
    "The correlation $r$ for only the rows with $x$ from {{ x[0] }} to {{ x_limit }}, both included.",
    worked_r("lower", "r_lower", "Use the first {{ below.sum() }} rows.", "A rising line describes them well."),
    name="r_lower",
)
limits.ask(
    upper.r,
    "The correlation $r$ for only the rows with $x$ from {{ x_limit }} to {{ x[-1] }}, both included.",
    worked_r("upper", "r_upper", "Use the last {{ above.sum() }} rows.", "Here the points follow a falling line."),
    name="r_upper",
)
limits.ask(
    full.r,
    "The correlation $r$ for all the rows, with $x$ from {{ x[0] }} to {{ x[-1] }}.",
    worked_r("full", "r_full", "Use all {{ len(x) }} rows.", "The positive and negative products largely cancel."),
    name="r_full",
)


@limits.ask(Pick())
def relation() -> dict[Option, bool]:
    """Which statement describes the whole range of the table?
    ---
    {{ scatter(x, y, lines=[(full_y_bar - full_sxy / full_sxx * full_x_bar, full_sxy / full_sxx)],
               xlabel=story.x, ylabel=story.y, alt="An arch of points, with a nearly flat least-squares line.") }}

    The points rise and then fall, so a curve, or one line for each half, predicts $y$ well. The best single line
    is nearly flat. A correlation near zero means little *linear* relation, which is not the same as no relation.
    """
    return only("curved", RELATIONS)


@limits.ask(Text())
def explanation(x_limit: float) -> str:
    """Explain why the correlation for $x$ up to {{ x_limit }} differs from the correlation for all the rows. What
    would somebody get wrong who had seen only one of the two numbers?"""
    return (
        f"Up to about {x_limit}, $y$ rises with $x$, so $r$ is high. Then $y$ falls, and over the whole range the "
        "rise and the fall largely cancel: $r$ measures only linear association. The first number alone wrongly "
        "suggests that the rise goes on, and the second that the variables are unrelated."
    )


@limits.ask(Pick())
def link(story: Words) -> dict[Option, bool]:
    """Now a different study. {{ story.report.cases }}, {{ story.report.a }} and {{ story.report.b }} are
    positively correlated. What is the most likely reason?
    ---
    This is a {{ "shared trend" if story.report.trend else "common cause" }}. {{ story.report.why }} The
    correlation is real, but it gives no reason to think that changing one would change the other.
    """
    return only("trend" if story["report"]["trend"] else "third", reasons(story["report"]))


LEFT_OUT = "You left out the row where $x$ is {{ x_limit }}. The range includes it."
lower.r.slip("limit_left_out", lambda x, y, x_limit: correlation(x[x < x_limit], y[x < x_limit]), LEFT_OUT)
upper.r.slip("limit_left_out", lambda x, y, x_limit: correlation(x[x > x_limit], y[x > x_limit]))
lower.r.slip("all_rows_kept", lambda x, y: correlation(x, y), "You used every row. Keep only those in this range.")
upper.r.slip("all_rows_kept", lambda x, y: correlation(x, y))
full.r.slip("halves_averaged", lambda r_lower, r_upper: (r_lower + r_upper) / 2, "Correlations cannot be averaged.")
relation.slip("low_r_read_as_unrelated", lambda: "unrelated", "You judged by $r$ alone. Plot the data, and look.")
CAUSE = "A correlation does not show that one variable acts on the other. Would changing one really move the other?"
link.slip("correlation_read_as_cause", lambda: "a_causes_b", CAUSE)
link.slip("correlation_read_as_cause", lambda: "b_causes_a")
