import numpy as np
from numpy.random import Generator

from exercises._relations import AMBIGUOUS_PAIRS, BODIES, PAIRS, Relation
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, Words, check_size, one_of, only
from grader import Exercise, Line, Option, Pick, TrueFalse

# For each topic: a false statement, a true one, and the reason. A student gets one of the two statements.
CLAIMS = {
    "fit": ("The regression with the higher $R^2$ shows which variable causes the other.",
            "The two regressions have the same $R^2$, whichever variable is the cause.",
            "Both regressions have $R^2 = r^2$, so the fit cannot choose between them."),
    "cause": ("If $r$ is far enough from zero, these data prove that one variable affects the other.",
              "A third variable could produce this correlation even if neither variable affected the other.",
              "No correlation shows causation, however strong. A third variable could lie behind both."),
    "lines": ("Drawn on the same axes, the two fitted lines are one and the same line.",
              "Drawn on the same axes, the two fitted lines meet only at the point of means.",
              "Both lines pass through the point of means. They are different lines unless $r$ is $1$ or $-1$."),
    "choice": ("The dependent variable should be the one that gives the steeper slope.",
               "The dependent variable should be chosen from what we know about the subject.",
               "Only knowledge of the subject shows which variable is dependent. The slopes change with the units."),
}  # fmt: skip
# In three lengths, so that it does not stand out beside the variables.
NEITHER = Option("neither", "neither: one choice is as natural as the other", "neither of the two variables", "neither")


def unlabelled_pair(rng: Generator, n: int = 12, ambiguous: bool | float = False) -> Givens:
    """{{ story.intro }} Here $u$ is {{ story.u }}, and $v$ is {{ story.v }}.

    {% if len(u) <= 30 %}{{ table({"$u$": u, "$v$": v}) }}{% endif %}

    To regress $v$ on $u$ is to predict $v$ from $u$ by least squares, with an intercept. Try both directions.
    """
    check_size(n, 6, 1000)
    if not 0 <= ambiguous <= 1:
        raise ValueError("ambiguous is the share of students whose pair has no natural direction, from 0 to 1")
    pairs = AMBIGUOUS_PAIRS if ambiguous and rng.random() < ambiguous else PAIRS
    story, truths = one_of(rng, pairs), rng.permutation([0, 1, *rng.integers(2, size=len(CLAIMS) - 2)])
    givens = lettered(story, story.sample(rng, n), *one_of(rng, [("x", "y"), ("y", "x")]), truths)
    givens["story"] |= {"ambiguous": pairs is AMBIGUOUS_PAIRS} if ambiguous else {}
    return givens


def lettered(relation: Relation, data: Givens, u: str, v: str, truths: object) -> Givens:
    labels = relation.labels
    story = {"intro": relation.intro, "u": labels[u], "v": labels[v], "why": relation.why, "truths": truths}
    roles = {"dependent": labels["y"], "explanatory": labels["x"]}
    return {"story": story | roles, "data": {"u": data[u], "v": data[v]}}


CLASSIC = lettered(BODIES, HEIGHT_AND_WEIGHT, "x", "y", [0, 1, 0, 1])
both = Exercise(
    "choose-dependent",
    title="Which variable depends on which?",
    topic="Simple regression",
    draw=unlabelled_pair,
    classic=CLASSIC,
)
forward = both.use(Line, "line", x="u", y="v", worked=False)
backward = both.use(Line, x="v", y="u", worked=False)
both.require(lambda line_r: 0.55 < abs(line_r) < 0.96)


@both.ask(Pick())
def dependent(story: Words) -> dict[Option, bool]:
    """Which is the natural choice of dependent variable?
    ---
    {% if story.get("ambiguous") %}Neither is.{% else %}We want to explain {{ story.dependent }}.{% endif %}
    {{- " " ~ story.why }} This comes from the subject, not from the numbers.
    """
    options = [Option(role, story[role]) for role in ("dependent", "explanatory")]
    options += [NEITHER] if "ambiguous" in story else []
    return only("neither" if story.get("ambiguous") else "dependent", options)


both.ask(
    forward.b,
    "The slope when $v$ is regressed on $u$.",
    r"""With $\bar u = {{ line_x_bar }}$ and $\bar v = {{ line_y_bar }}$, the sum of products is
    $S_{uv} = \sum (u - \bar u)(v - \bar v) = {{ line_sxy }}$. Divide it by the predictor's sum of squares,
    $S_{uu} = \sum (u - \bar u)^2 = {{ line_sxx }}$, to get ${{ b_v_on_u }}$.""",
    name="b_v_on_u",
)
both.ask(
    backward.b,
    "The slope when $u$ is regressed on $v$.",
    r"""Now divide $S_{uv}$ by $S_{vv} = \sum (v - \bar v)^2 = {{ line_syy }}$, to get ${{ b_u_on_v }}$. This is
    not $1 / {{ b_v_on_u|b }}$: the solid line ($v$ on $u$) minimises squared vertical distances, and the dashed
    one ($u$ on $v$) horizontal ones.

    {{ scatter(u, v, xlabel="u: " ~ story.u, ylabel="v: " ~ story.v,
               lines=[(line_a, b_v_on_u), (line_y_bar - line_x_bar / b_u_on_v, 1 / b_u_on_v)],
               alt="Scatter plot of v against u. The two lines cross at the means; the dashed is steeper.") }}""",
    name="b_u_on_v",
)


@both.ask(valid=(0, None), same_as=forward.r_squared)
def slope_product(b_v_on_u: float, b_u_on_v: float) -> float:
    r"""The product of the slope of $v$ on $u$ and the slope of $u$ on $v$.
    ---
    ${{ b_v_on_u }} \times {{ b_u_on_v|b }} \approx {{ slope_product }}$. In symbols it is
    $S_{uv}^2 / (S_{uu} S_{vv})$, which is $r^2$. It would be 1 only if all the points lay on one line.
    """
    return b_v_on_u * b_u_on_v


@both.ask(valid=(-1, 1), same_as=forward.r)
def r(slope_product: float, line_sxy: float) -> float:
    r"""The correlation coefficient $r$ between $u$ and $v$.
    ---
    It has the sign of the slopes, so $r = {{ "-" if r < 0 else "" }}\sqrt{ {{ slope_product }} } \approx {{ r }}$.
    The usual formula, $S_{uv} / \sqrt{S_{uu} S_{vv} }$, gives the same.
    """
    return float(np.sign(line_sxy) * np.sqrt(slope_product))


@both.ask(TrueFalse())
def claims(story: Words) -> dict[Option, bool]:
    """Is each statement about the two regressions true or false?"""
    return {
        Option(topic, CLAIMS[topic][truth], why=f"**{bool(truth)}.** {CLAIMS[topic][2]}"): bool(truth)
        for topic, truth in zip(CLAIMS, story["truths"], strict=True)
    }


SWAPPED = "You regressed the other way round. `np.polyfit` and `linregress` take the predictor first."
forward.reword("x_on_y", SWAPPED, name="directions_swapped")
backward.reword("x_on_y", SWAPPED, name="directions_swapped")
backward.b.slip(
    "other_line_inverted",
    lambda b_v_on_u: 1 / b_v_on_u,
    "You solved the other line for $u$. Regressing $u$ on $v$ minimises different errors: fit a new line.",
)
r.slip("sign_lost", lambda r: abs(r), "A square root does not tell you the sign. Look at the slopes.")
r.slip("root_forgotten", lambda slope_product: slope_product, "This is $r^2$. The question asks for $r$.")
