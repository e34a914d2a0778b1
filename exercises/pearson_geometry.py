import numpy as np
from numpy.random import Generator

from exercises._relations import PAIRS
from exercises._samples import FOUR_POINTS, Givens, check_size, one_of
from grader import Exercise, Moments
from solutions import moments


def two_vectors(rng: Generator, n: int = 5) -> Givens:
    r"""{{ story.intro }} Here $x$ is {{ story.x }}, and $y$ is {{ story.y }}.

    {{ table({"$x$": x, "$y$": y}) }}

    A scatter plot would show {{ len(x) }} points in two dimensions. Look at the table the other way: each
    column is one vector in {{ len(x) }} dimensions. Centre each on its own mean, to get
    $u = x - \bar x$ and $v = y - \bar y$, and find the angle $\theta$ between $u$ and $v$.
    """
    check_size(n, 4, 30)
    story = one_of(rng, PAIRS)
    data = story.sample(rng, n)
    # A few points can slope against their story by chance.
    return {"story": story.labels | {"as_told": story.slope[0] * moments.sum_of_products(**data) > 0}, "data": data}


vectors = Exercise(
    "pearson-geometry", title="Correlation as an angle", topic="Correlation", draw=two_vectors, classic=FOUR_POINTS
)
both = vectors.use(Moments, "all", x="x", y="y", worked=False)
vectors.require(lambda story, cosine: story["as_told"] and 0.3 < abs(cosine) < 0.98)

vectors.ask(
    both.dx,
    "The centred vector $u$, in the table's order.",
    r"Subtract $\bar x = {{ all_x_bar }}$ from each $x$. The entries of a centred vector sum to zero.",
    name="u",
)
vectors.ask(both.dy, "The centred vector $v$.", r"Subtract $\bar y = {{ all_y_bar }}$ from each $y$.", name="v")
vectors.ask(
    both.sxy,
    r"The dot product $u \cdot v$.",
    "Multiply the matching entries and add: ${{ all_dxdy|terms }} = {{ dot }}$. This is the sum of products, $S_{xy}$.",
    name="dot",
)


@vectors.ask(valid=(0, None))
def norm_u(all_sxx: float) -> float:
    r"""The length $\lVert u \rVert$.
    ---
    By Pythagoras, $\lVert u \rVert = \sqrt{\sum u_i^2} = \sqrt{ {{ all_sxx }} } \approx {{ norm_u }}$. This is
    $\sqrt{S_{xx} }$.
    """
    return float(np.sqrt(all_sxx))


@vectors.ask(valid=(0, None))
def norm_v(all_syy: float) -> float:
    r"""The length $\lVert v \rVert$.
    ---
    $\lVert v \rVert = \sqrt{ {{ all_syy }} } \approx {{ norm_v }}$, which is $\sqrt{S_{yy} }$.
    """
    return float(np.sqrt(all_syy))


@vectors.ask(valid=(-1, 1))
def cosine(dot: float, norm_u: float, norm_v: float) -> float:
    r"""The cosine of the angle, $\cos \theta$.
    ---
    $\cos \theta = \dfrac{u \cdot v}{\lVert u \rVert \, \lVert v \rVert}
    = \dfrac{ {{ dot }} }{ {{ norm_u }} \times {{ norm_v }} } \approx {{ cosine }}$
    """
    return dot / (norm_u * norm_v)


vectors.step("radians", lambda cosine: np.arccos(cosine))


@vectors.ask(places=2, valid=(0, 180))
def angle(radians: float) -> float:
    r"""The angle $\theta$, in degrees.
    ---
    $\theta = \arccos({{ cosine }}) \approx {{ angle|n(2) }}$ degrees. Two vectors lie in one plane, however many
    dimensions they have. Here is that plane, with both scaled to length 1:

    {{ scatter([1, cosine], [0, (1 - cosine ** 2) ** 0.5], labels=["u", "v"], arrows=True,
               xlim=(-1.2, 1.2), ylim=(-0.2, 1.2), size=(488, 298), xlabel="along u", ylabel="at right angles to u",
               alt="The two vectors, at " ~ ("an acute" if cosine > 0 else "an obtuse") ~ " angle.") }}
    """
    return float(np.degrees(radians))


@vectors.ask(valid=(-1, 1), same_as=both.r)
def r(cosine: float) -> float:
    r"""Pearson's correlation coefficient $r$ between $x$ and $y$.
    ---
    $r = S_{xy} / \sqrt{S_{xx} S_{yy} }$ is the cosine's formula in other symbols, so $r = \cos \theta = {{ r }}$.
    That is why $r$ lies between $-1$ and $1$. It is 1 when the centred vectors point the same way, 0 when they
    are at right angles, and $-1$ when they point in opposite ways.
    """
    return cosine


norm_u.slip("root_forgotten", lambda all_sxx: all_sxx, "This is the sum of the squares. The length is its square root.")
norm_v.slip("root_forgotten", lambda all_syy: all_syy)
norm_u.slip("sd_for_length", lambda all_sd_x: all_sd_x, "This is the standard deviation. A length is not divided.")
norm_v.slip("sd_for_length", lambda all_sd_y: all_sd_y)
angle.slip("radians_for_degrees", lambda radians: radians, "This is in radians. Give degrees. Use `np.degrees`.")
angle.slip("arccos_forgotten", lambda cosine: np.degrees(cosine), "You converted the cosine. Take `np.arccos` first.")
angle.slip("sign_ignored", lambda cosine: np.degrees(np.arccos(abs(cosine))), "You lost the sign of the cosine.")
