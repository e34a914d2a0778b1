from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from exercises._correlating import worked_r
from exercises._own_data import own_or_story
from exercises._relations import BODIES, WITH_TIES
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, Words, check_size, one_of, only
from grader import Columns, Exercise, Moments, Option, Pick
from solutions.arrays import Vector
from solutions.moments import correlation
from solutions.ranks import from_rank_differences

EFFECTS = [
    Option("only_r", "$r$ could change, but not $r_s$.", "Only $r$ could change.",
           "$r_s$ would stay as it is, but $r$ could change."),
    Option("only_rho", "$r_s$ could change, but not $r$.", "Only $r_s$ could change.",
           "$r$ would stay as it is, but $r_s$ could change."),
    Option("both", "Both $r$ and $r_s$ could change.", "Both of them could change.",
           "$r$ could change, and $r_s$ could change as well."),
    Option("neither", "Neither $r$ nor $r_s$ could change.", "Neither could change.",
           "$r$ would stay as it is, and so would $r_s$."),
]  # fmt: skip
# For each effect, a change to the data that has it, and the reason.
CHANGES = {
    "only_r": ("the mistyped value were made ten times as far above the rest",
               "It is the largest already, so every rank stays as it is. Pearson's $r$ uses the value itself."),
    "neither": ("every value in `y_typo` were multiplied by ten",
                "A change of units moves no rank, and $r$ has no units."),
    "both": ("the mistyped value were moved to far below all the rest", "That changes both its size and the ranks."),
}  # fmt: skip


def with_a_typo(
    rng: Generator, n: int = 12, csv: Columns | None = None, x: str | None = None, y: str | None = None
) -> Givens:
    """{{ story.intro }} Here $x$ is {{ story.x|text }}, and $y$ is {{ story.y|text }}.

    Spearman's coefficient $r_s$ is Pearson's $r$, computed on the ranks. Give rank 1 to the smallest value.
    Equal values share the average of the ranks that they would fill.

    To see what an outlier does, suppose that somebody copies $y$ and types {{ y_typo[story.row] }} in place of
    the {{ y[story.row] }} in row {{ story.row + 1 }}. The column `y_typo` is that copy.

    {{ table({"Row": range(1, len(x) + 1), "$x$": x, "$y$": y, "`y_typo`": y_typo}) }}
    """
    check_size(n, 6, 30)
    givens = own_or_story(rng, WITH_TIES, n, csv, x, y)
    values = givens["data"]["y"]
    middling_row = int(rng.choice(np.argsort(values)[n // 4 : n - n // 4]))
    typo = int(np.ceil(values.max() + rng.uniform(3, 7) * np.ptp(values)))
    return mistyped(givens, middling_row, typo, one_of(rng, list(CHANGES)))


def mistyped(givens: Givens, row: int, value: int, effect: str) -> Givens:
    y_typo = np.array(givens["data"]["y"])
    y_typo[row] = value
    return {"story": givens["story"] | {"row": row, "effect": effect}, "data": givens["data"] | {"y_typo": y_typo}}


CLASSIC = mistyped({"story": BODIES.labels | {"own": False}, "data": HEIGHT_AND_WEIGHT}, 4, 651, "only_r")
ranked = Exercise(
    "spearman", title="Spearman's rank correlation", topic="Correlation", draw=with_a_typo, classic=CLASSIC
)
ranked.require(lambda story, x, rho: story["own"] or (len(set(x)) < len(x) and 0.5 < abs(rho) < 0.98))
ranked.require(lambda story, r, r_typo, rho, rho_typo: story["own"] or abs(r_typo - r) > 1.5 * abs(rho_typo - rho))
ranked.require(lambda r_typo: abs(r_typo) > 0.06)  # Or working to four places would leave too few figures.
ranked.step("repeated", lambda x: [value for value in np.unique(x) if (x == value).sum() > 1])
ranked.step("change", lambda story: CHANGES[story.get("effect", "only_r")])  # Format 1 had only that one.


def ranks(method: str, sign: int = 1) -> Callable[[Vector], Vector]:
    from scipy.stats import rankdata  # Slow to import, and most sheets do not need it.

    return lambda values: rankdata(sign * values, method).astype(float)


ranking = ranked.step("ranking", lambda: ranks("average"))


@ranked.ask(places=1, atol=0)
def rank_x(ranking: Callable[[Vector], Vector], x: Vector) -> Vector:
    """The rank of each $x$, in the table's order.
    ---
    Sort the values and number them from 1 to {{ len(x) }}.
    {% for value in repeated[:1] -%}
    The value {{ value }} fills places {{ (x < value).sum() + 1 }} to {{ (x <= value).sum() }}, so each of its rows gets
    their average, {{ rank_x[x == value][0] }}.
    {%- else %}No two are equal here, so there is nothing to average.{% endfor %}
    """
    return ranking(x)


@ranked.ask(places=1, atol=0)
def rank_y(ranking: Callable[[Vector], Vector], y: Vector) -> Vector:
    """The rank of each $y$, in the table's order.
    ---
    Rank $y$ by itself, and leave each rank in its own row. With or without ties, {{ len(y) }} ranks add up to
    {{ rank_y.sum() }}, which is a useful check.
    """
    return ranking(y)


rank_typo = ranked.step("rank_typo", lambda ranking, y_typo: ranking(y_typo), exact=True)
rho = ranked.ask(
    ranked.use(Moments, "ranks", x=rank_x, y=rank_y, worked=False).r,
    "Spearman's $r_s$ between $x$ and $y$.",
    worked_r("ranks", "rho", "Use the ranks as $x$ and $y$.", "It measures how steadily $y$ rises or falls.", "r_s"),
    name="rho",
)
r = ranked.ask(
    ranked.use(Moments, "values", x="x", y="y", worked=False).r,
    "Pearson's $r$ between $x$ and $y$.",
    worked_r("values", "r", "Use the values of $x$ and $y$, not their ranks."),
)
rho_typo = ranked.ask(
    ranked.use(Moments, "new_ranks", x=rank_x, y=rank_typo, worked=False).r,
    "Spearman's $r_s$ between $x$ and `y_typo`.",
    worked_r(
        "new_ranks",
        "rho_typo",
        """Rank `y_typo`. Row {{ story.row + 1 }} goes from rank {{ rank_y[story.row] }} to rank {{ len(y) }}, and no
        other rank moves by more than one. Use the ranks of $x$ and these new ranks.""",
        symbol="r_s",
    ),
    name="rho_typo",
)
ranked.ask(
    ranked.use(Moments, "typo", x="x", y="y_typo", worked=False).r,
    "Pearson's $r$ between $x$ and `y_typo`.",
    worked_r(
        "typo",
        "r_typo",
        "Use the values of $x$ and `y_typo`.",
        """The outlier enters the sums at its full size. It has moved $r$ by {{ abs(r_typo - r)|n(2) }}, and $r_s$ by
        {{ abs(rho_typo - rho)|n(2) }}.{% if abs(r_typo - r) <= abs(rho_typo - rho) %} An outlier usually moves $r$
        more than $r_s$, but not in this sample.{% endif %}

        {{ scatter(x, y_typo, xlabel=story.x|truncate(60), ylabel="y_typo",
                   alt="Scatter plot of the mistyped copy against x. One point lies far above the rest.") }}""",
    ),
    name="r_typo",
)


@ranked.ask(Pick())
def larger_typo(story: Words) -> dict[Option, bool]:
    """Suppose that {{ change[0] }}. What would happen to the two correlations between $x$ and `y_typo`?
    ---
    {{ change[1] }} No point can move further than the first or the last rank, which is what makes $r_s$ robust.
    """
    return only(story.get("effect", "only_r"), EFFECTS)


def short_formula(first: Vector, second: Vector) -> float:
    """Its value, unless the ties are so few that four decimals could not tell it from the right one."""
    short, right = from_rank_differences(first, second), correlation(first, second)
    return short if abs(short - right) > 4e-4 else right


ranking.slip(
    "ties_given_lowest_rank", lambda: ranks("min"), "You gave equal values their lowest rank, not the average."
)
ranking.slip("ties_broken_by_row", lambda: ranks("ordinal"), "You gave equal values different ranks, not the average.")
ranking.slip("no_rank_skipped", lambda: ranks("dense"), "Equal values fill several places, and share their average.")
ranking.slip("largest_first", lambda: ranks("average", -1), "You gave rank 1 to the largest value, not the smallest.")
ARGSORT = "This is `argsort`, which lists the rows in sorted order. A rank is each row's own place in that order."
ranking.slip("sorting_order_for_ranks", lambda: lambda values: values.argsort(kind="stable") + 1, ARGSORT)
ranking.slip("sorting_order_for_ranks", lambda: lambda values: values.argsort(kind="stable"))
SHORT = r"You used $1 - 6 \sum d^2 / (n^3 - n)$, which is exact only without ties. Correlate the ranks instead."
rho.slip("short_formula_with_ties", lambda rank_x, rank_y: short_formula(rank_x, rank_y), SHORT)
rho_typo.slip("short_formula_with_ties", lambda rank_x, rank_typo: short_formula(rank_x, rank_typo), once=True)
rho.slip("values_for_ranks", lambda x, y: correlation(x, y), "You correlated the values. Correlate their ranks.")
rho_typo.slip("values_for_ranks", lambda x, y_typo: correlation(x, y_typo), once=True)
rho_typo.slip("not_ranked_again", lambda rho: rho, "The typo changes the order of the values, so rank them again.")
r.slip("ranks_for_values", lambda rho: rho, "You correlated the ranks. Pearson's $r$ uses the values themselves.")
larger_typo.slip(
    "one_value_taken_for_units",
    lambda: "neither",
    "Rescaling a whole column changes no correlation, but one value moves.",
)
