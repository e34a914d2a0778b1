import math

import numpy as np
from numpy.random import Generator

from exercises._relations import BODIES, RELATIONS
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, Words, check_size, one_of, some_of
from exercises._slope_formulas import POOL, Sample
from grader import Exercise, Line, Option, Select
from solutions import regression
from solutions.arrays import Vector

TEXTBOOK = ["written_out", "n_twice", "both_over_n", "both_over_df", "cov_over_var", "sy_cancels", "r_sy_sx"]
CLASSIC = {"story": BODIES.words | {"formulas": TEXTBOOK}, "data": HEIGHT_AND_WEIGHT}


def seven_formulas(rng: Generator, n: int = 8) -> Givens:
    r"""{{ story.intro }}

    {{ table({"$x$": x, "$y$": y}) }}

    The slope of the least-squares line $\hat y = a + bx$ can be written in many ways. In what follows,

    - $S_{xy} = \sum (x_i - \bar x)(y_i - \bar y)$, $S_{xx} = \sum (x_i - \bar x)^2$ and
      $S_{yy} = \sum (y_i - \bar y)^2$, over the $n$ observations;
    - $s_{xy}$ is the sample covariance, and $s_x$ and $s_y$ are the sample standard deviations, all with the
      divisor $n - 1$;
    - $r$ is the correlation coefficient.
    """
    check_size(n, 5, 30)
    relation = one_of(rng, RELATIONS)
    story = relation.words | {"formulas": some_of(rng, POOL, len(TEXTBOOK))}
    return {"story": story, "data": relation.observe(rng, relation.spread_out(rng, n))}


def evaluated(names: list[str], x: Vector, y: Vector, within: float = 1e-9) -> dict[Option, bool]:
    """Whether each formula gives the slope of these data."""
    sample, slope, options = Sample(x, y), regression.fit(x, y).b, {}
    for name in names:
        value = POOL[name].value(sample)
        equal = math.isclose(value, slope, rel_tol=within)
        why = f"{'Yes' if equal else 'No'}: it comes to ${value:.4f}$. {POOL[name].remark}"
        options[Option(name, f"${POOL[name].latex}$\n", why=why)] = equal  # A blank line keeps tall fractions apart.
    return options


formulas = Exercise(
    "slope-formulas", title="Many formulas, one slope", topic="Simple regression", draw=seven_formulas, classic=CLASSIC
)
formulas.require(lambda equal: 2 <= sum(equal.values()) <= 5)
formulas.require(lambda story, x, y: all(np.isfinite(POOL[name].value(Sample(x, y))) for name in story["formulas"]))


@formulas.require
def no_coincidence(story: Words, x: Vector, y: Vector) -> bool:
    # A formula that comes close on these data must hold on other data too, so that algebra and trial agree.
    other_x, other_y = (np.array(HEIGHT_AND_WEIGHT[column]) for column in "xy")
    return evaluated(story["formulas"], x, y, 0.02) == evaluated(story["formulas"], other_x, other_y)


formulas.ask(formulas.use(Line, x="x", y="y").b, "The slope $b$ for these data.")


@formulas.ask(Select(), weight=3)
def equal(story: Words, x: Vector, y: Vector) -> dict[Option, bool]:
    """Which of these formulas always equal the slope $b$? Use algebra, or try them on the data.
    ---
    One sample is enough to rule a formula out. To show that one always holds takes algebra.
    """
    return evaluated(story["formulas"], x, y)


def misjudged(equal: dict[Option, bool], *names: str) -> dict[Option, bool]:
    return {option: holds != (option in names) for option, holds in equal.items()}


equal.slip(
    "divisors_not_followed",
    lambda equal: misjudged(equal, "n_twice", "mixed_divisors", "n_times_var"),
    "Follow each $n$ and $n - 1$ through. A factor cancels only if it scales the top and the bottom alike.",
)
equal.slip(
    "direction_ignored",
    lambda equal: misjudged(equal, "over_syy", "r_sx_sy"),
    "Check the units of each formula. The slope of $y$ on $x$ is in units of $y$ per unit of $x$.",
)
equal.slip(
    "judged_by_looks",
    lambda equal: misjudged(equal, "raw_sums", "only_x_centred", "sy_cancels"),
    "A formula can look unfamiliar and still be the slope. Try each on the data before you rule it out.",
)
