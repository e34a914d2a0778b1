import numpy as np
from numpy.random import Generator

from exercises._groups import PAIRS, TWO_AMOUNTS, with_groups_that_vary
from exercises._inferring import DESIGNS
from exercises._means import Mean
from exercises._samples import Givens, Words, some_of
from grader import Choice, Columns, Data, Decision, Exercise, Names, Size, TTest

GROUPED = Data(*TWO_AMOUNTS, n=60, categories=("x",), formulas=False)
PAIRED = Data(*PAIRS, n=20, least=6, formulas=False)


def two_studies(
    rng: Generator,
    n: Size = None,
    csv: Columns | None = None,
    y: Names = None,
    x: Names = None,
    before: Names = None,
    after: Names = None,
) -> Givens:
    """For each study, use the two-sided $t$ test that fits its design. For independent samples, use Welch's test, which
    does not assume equal variances. The hypothesis $H_0$ is always that the two population means are equal.

    **Study 1** is in `{{ q }}data`. {{ about(story) }}
    Take the mean of {{ story.y|code }} where {{ story.x[0]|code }} is {{ story.groups[0]|string|code }}, minus its mean
    where {{ story.x[0]|code }} is {{ story.groups[1]|string|code }}.

    **Study 2** is in `{{ q }}second`. {{ about(story.second) }}
    Both values in a row belong to the same case. Take the mean of {{ story.second.after|code }} minus the mean of
    {{ story.second.before|code }}.
    """
    own_pairs = before is not None or after is not None
    only_pairs = own_pairs and y is None and x is None
    givens = with_groups_that_vary(
        rng, lambda: GROUPED.draw(rng) if only_pairs else GROUPED.draw(rng, n, csv, y=y, x=x)
    )
    second = PAIRED.draw(rng, n, csv, before=before, after=after) if own_pairs else PAIRED.draw(rng)
    givens["story"] |= {"second": second["story"], "designs": some_of(rng, DESIGNS, 4)}
    return givens | {"second": second["data"]}


means = Exercise("two-means", title="Comparing two means", topic="Hypothesis tests", draw=two_studies, show_code=True)
means.step("outcome", lambda data, story: data[story["y"]].to_numpy(float), exact=True)
means.step("first", lambda outcome, data, story: outcome[data[story["x"][0]] == story["groups"][0]], exact=True)
means.step("other", lambda outcome, data, story: outcome[data[story["x"][0]] == story["groups"][1]], exact=True)
means.step("pairs", lambda second: second.to_numpy(float), exact=True)  # `before`, and then `after`.
means.step("changes", lambda pairs: pairs[:, 1] - pairs[:, 0], exact=True)
means.use(Mean, "a", x="first", worked=False)
means.use(Mean, "b", x="other", worked=False)
change = means.use(Mean, "d", x="changes", worked=False)
means.step("design_texts", lambda story: [DESIGNS[name][0] for name in story["designs"]])
means.require(lambda p_1, p_2: max(p_1, p_2) < 0.9)  # Or rounding the means would leave little of a difference.
means.require(lambda story, p_1: story["real"] or (0.001 < p_1 < 0.5 and abs(p_1 - 0.05) > 0.005))
means.require(lambda story, p_2: story["second"]["real"] or 0.001 < p_2 < 0.5)


@means.ask()
def difference_1(a_x_bar: float, b_x_bar: float) -> float:
    r"""Study 1: the difference between the means.
    ---
    ${{ a_x_bar }} - {{ b_x_bar|b }} \approx {{ difference_1 }}$."""
    return a_x_bar - b_x_bar


@means.ask(valid=(0, None))
def se_1(a_se: float, b_se: float) -> float:
    r"""Study 1: the standard error of that difference.
    ---
    The groups hold different cases, so they are independent, and the variances of their means add:
    $\sqrt{s_1^2 / n_1 + s_2^2 / n_2} = \sqrt{ {{ a_var_x }} / {{ a_n }} + {{ b_var_x }} / {{ b_n }} } \approx
    {{ se_1 }}$."""
    return float(np.hypot(a_se, b_se))


@means.step
def satterthwaite(a_se: float, b_se: float, a_n: int, b_n: int) -> float:
    r"""With $v_i = s_i^2 / n_i$, Welch's degrees of freedom are
    $(v_1 + v_2)^2 / (v_1^2 / (n_1 - 1) + v_2^2 / (n_2 - 1)) \approx {{ satterthwaite }}$.
    `scipy.stats.ttest_ind(a, b, equal_var=False)` does the whole test."""
    return (a_se**2 + b_se**2) ** 2 / (a_se**4 / (a_n - 1) + b_se**4 / (b_n - 1))


welch_df = means.step("welch_df", lambda satterthwaite: satterthwaite)
# A printed table has only whole degrees of freedom.
welch_df.shortcut("whole_degrees", lambda satterthwaite: np.floor(satterthwaite))
welch_df.shortcut("whole_degrees", lambda satterthwaite: np.round(satterthwaite))
welch = means.use(TTest, estimate=difference_1, se=se_1, df=welch_df)
means.ask(welch.t, "Study 1: the $t$ statistic, with its sign.", name="t_1")
means.ask(
    welch.p,
    "Study 1: the $p$-value. For Welch's test, use the Welch–Satterthwaite degrees of freedom"
    "{% if in_notebook %}, as SciPy does{% endif %}.",
    name="p_1",
)
means.ask(means.use(Decision, p=welch.p).reject, "Study 1: do you reject $H_0$ at the 5% level?", name="reject_1")

paired_df = means.step("paired_df", lambda changes: len(changes) - 1, exact=True)
paired = means.use(TTest, estimate=change.x_bar, se=change.se, df=paired_df)
means.ask(
    change.x_bar,
    "Study 2: the difference between the means.",
    "The values come in pairs, so find the difference in each row. The mean of these is {{ difference_2 }}.",
    name="difference_2",
)
means.ask(
    change.se,
    "Study 2: the standard error of that difference.",
    r"""Use the standard deviation of the rows' differences: ${{ d_sd_x }} / \sqrt{ {{ d_n }} } \approx {{ se_2 }}$.
    `scipy.stats.ttest_rel` does the whole test.""",
    name="se_2",
)
means.ask(paired.t, "Study 2: the $t$ statistic, with its sign.", name="t_2")
means.ask(paired.p, "Study 2: the $p$-value.", name="p_2")


@means.ask(Choice("paired", "independent", synonyms={"independent": ["welch", "unpaired"]}), weight=3)
def designs(story: Words) -> list[str]:
    """Which test fits each of these other studies: the one for paired values, or the one for independent samples?

    {% for text in design_texts %}{{ loop.index }}. {{ text }}
    {% endfor %}
    ---
    Values are paired when each one has its own partner in the other sample. Equal sample sizes do not make pairs."""
    return ["paired" if DESIGNS[name][1] else "independent" for name in story["designs"]]


se_1.slip("errors_added", lambda a_se, b_se: a_se + b_se, "Standard errors do not add. Their squares do.")
se_1.slip(
    "variances_pooled",
    lambda a_sxx, b_sxx, a_n, b_n: np.sqrt((a_sxx + b_sxx) / (a_n + b_n - 2) * (1 / a_n + 1 / b_n)),
    "You assumed equal variances. SciPy's `ttest_ind` does too, unless you pass `equal_var=False`.",
)
welch_df.slip("variances_pooled", lambda a_n, b_n: a_n + b_n - 2)
change.se.slip(
    "pairs_ignored",
    lambda pairs: np.sqrt(pairs.var(axis=0, ddof=1).sum() / len(pairs)),
    "You treated the two columns as independent samples. Look at how the study was designed.",
)
paired_df.slip("pairs_ignored", lambda changes: 2 * len(changes) - 2)
paired_df.slip("pairs_ignored", lambda pairs: (len(pairs) - 1) * pairs.var(0).sum() ** 2 / (pairs.var(0) ** 2).sum())
