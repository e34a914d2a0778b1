from typing import Any

from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._describing import MISSING
from exercises._groups import WITH_BLANKS, with_groups_that_vary
from exercises._samples import Givens, Words, levels_of, one_of
from grader import Columns, Data, Exercise, Names, Option, Plot, Size, TrueFalse

DATA = Data(*WITH_BLANKS, least=20, categories=("x",), blanks=("y",), formulas=False)
THIRD_COLUMNS = {"median": "the median", "std": "the sample standard deviation", "max": "the largest value"}


def a_survey(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    """{{ about(story) }}
    `{{ q }}data` has {{ len(data) }} rows. Where a value of {{ story.y|code }} is missing, it is unknown: leave it out
    of every summary of {{ story.y|code }}.
    """
    givens = with_groups_that_vary(rng, lambda: DATA.draw(rng, n, csv, y=y, x=x))
    story = givens["story"]
    values, groups, focus = givens["data"][story["y"]], givens["data"][story["x"][0]], story["groups"][0]
    # A group with no known value would be in some students' tables and not in others', all of them right.
    givens["data"] = givens["data"][groups.isin(groups[values.notna()])]
    # One of the group's own values, and not its largest, so that the share is neither 0 nor 1.
    seen = sorted(set(values[groups == focus].dropna().tolist()))
    limit = one_of(rng, seen[len(seen) // 5 : len(seen) * 4 // 5])
    story |= {"focus": focus, "limit": limit, "third": one_of(rng, list(THIRD_COLUMNS))} | dealt(rng, MISSING)
    return givens


groups = Exercise("group-summaries", title="Summaries by group", topic="Describing data", draw=a_survey, show_code=True)
groups.step("third_column", lambda story: THIRD_COLUMNS[story["third"]])


@groups.ask(valid=(0, None))
def missing(data: Any, story: Words) -> Any:
    """In how many rows is {{ story.y|code }} missing?
    ---
    That leaves {{ len(data) - missing }} known values."""
    return data[story["y"]].isna().sum()


@groups.ask(weight=3)
def by_group(data: Any, story: Words) -> Any:
    """A table with a row for each value of {{ story.x[0]|code }}. Its columns are the number of known values of
    {{ story.y|code }}, their mean, and {{ third_column }}.
    ---
    pandas leaves out missing values by itself. The mean is highest for {{ by_group["mean"].idxmax()|string|code }}, and
    lowest for {{ by_group["mean"].idxmin()|string|code }}."""
    return data.groupby(story["x"][0])[story["y"]].agg(["count", "mean", story["third"]])


@groups.ask()
def overall_mean(data: Any, story: Words) -> Any:
    """The mean of {{ story.y|code }} in the whole sample.
    ---
    This weights each group's mean by its count. The plain average of the groups' means is
    {{ by_group["mean"].mean() }}, which gives a small group as much weight as a large one."""
    return data[story["y"]].mean()


@groups.step(exact=True)
def in_group(data: Any, story: Words) -> Any:
    return data.loc[data[story["x"][0]] == story["focus"], story["y"]]


@groups.ask(valid=(0, 1))
def share(in_group: Any, story: Words) -> Any:
    """Take the rows where {{ story.x[0]|code }} is {{ story.focus|string|code }}. What share of their known values of
    {{ story.y|code }} are greater than {{ story.limit|string }}? Give a number from 0 to 1.
    ---
    It is {{ (in_group > story.limit).sum() }} of {{ in_group.count() }}. Drop missing values first, or the comparison
    counts them as not greater."""
    return (in_group.dropna() > story["limit"]).mean()


@groups.ask(Plot(), weight=2)
def plot(data: Any, story: Words) -> Any:
    """Draw one figure that compares the distribution of {{ story.y|code }} between the groups. Label its axes.
    ---
    Box plots side by side do this well, and `{{ q }}data.boxplot(column, by=group)` draws them. Histograms or violin
    plots on one scale are as good. A good figure shows every group, shows spread as well as centre, has labelled axes,
    and draws no missing value as zero."""
    from matplotlib.figure import Figure  # Slow to import, and marking draws nothing.

    x, y, axes = story["x"][0], story["y"], Figure(figsize=(5.5, 3.4)).subplots()
    levels = levels_of(data[x])
    axes.boxplot([data.loc[data[x] == level, y].dropna() for level in levels])
    axes.set_xticklabels(levels, rotation=30 * (len(levels) > 4), parse_math=False)
    axes.set_xlabel(x, parse_math=False)
    axes.set_ylabel(y, parse_math=False)
    return axes


@groups.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, MISSING)


@by_group.slip(once=True)
def missing_as_zero(data: Any, story: Words) -> Any:
    """You counted missing values as zeros. They are unknown, so leave them out."""
    return data.fillna({story["y"]: 0}).groupby(story["x"][0])[story["y"]].agg(["count", "mean", story["third"]])


@by_group.slip
def size_for_count(by_group: Any, data: Any, story: Words) -> Any:
    """Your counts include the rows with a missing value, as `size` and `len` do. Use `count`."""
    return by_group.assign(count=data.groupby(story["x"][0]).size())


overall_mean.route(lambda by_group: (by_group["count"] * by_group["mean"]).sum() / by_group["count"].sum())
overall_mean.slip("missing_as_zero", lambda data, story: data[story["y"]].fillna(0).mean(), once=True)
MEAN_OF_MEANS = "You took the plain average of the groups' means. A larger group must have more weight."
overall_mean.slip("mean_of_means", lambda by_group: by_group["mean"].mean(), MEAN_OF_MEANS)
share.slip(
    "missing_as_zero",
    lambda in_group, story: (in_group > story["limit"]).mean(),
    "You divided by all the group's rows. Divide by the number of known values.",
    once=True,
)
share.slip(
    "limit_included",
    lambda in_group, story: (in_group.dropna() >= story["limit"]).mean(),
    "A value that equals the limit is not greater than it.",
)
