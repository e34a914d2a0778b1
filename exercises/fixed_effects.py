import numpy as np
from numpy.random import Generator

from exercises._panel import COUNTRIES, ECONOMIES, INFLUENCES, Within, country_panel
from exercises._samples import Givens, Words, named, some_of
from grader import Exercise, Line, Option, Select
from solutions import panel, regression
from solutions.arrays import Vector

CLASSIC = {
    "story": ECONOMIES[1].words | {"influences": [str(name) for name in INFLUENCES][2:8]},
    "data": {
        "country": np.repeat(COUNTRIES[:3], 4),
        "year": [2016, 2017, 2018, 2019] * 3,
        "x": [5.6, 4.2, 6.1, 4.5, 8.9, 7.3, 6.8, 8.6, 9.7, 11.8, 10.9, 9.6],
        "y": [2.3, 3.1, 2.2, 2.8, 4.1, 4.7, 5.2, 4.0, 7.0, 5.9, 6.5, 7.4],
    },
}


def countries_over_time(rng: Generator, countries: int = 3, years: int = 4, balanced: bool = True) -> Givens:
    r"""An economist follows {{ len(own_names) }} fictional countries over several years. For country $i$ in
    year $t$, $x_{it}$ is {{ story.x }} and $y_{it}$ is {{ story.y }}.

    {% if len(x) <= 30 %}{{ table({"Country": country, "Year": year, "$x$": x, "$y$": y}) }}{% endif %}

    {{ scatter(x, y, groups=country, xlabel=story.x, ylabel=story.y, size=(560, 340),
               alt="Scatter plot of y against x, with a symbol for each country.") }}

    The fixed-effects model gives the countries one slope, but each its own intercept:

    $$y_{it} = \alpha_i + \beta x_{it} + u_{it}$$

    Subtracting each country's means over time removes $\alpha_i$. The least-squares slope of what is left is
    the *within* slope. The *pooled* slope comes from one line through all the rows, whatever their country.
    """
    words, data = country_panel(rng, countries, years, balanced)
    return {"story": words | {"influences": some_of(rng, INFLUENCES, 6)}, "data": data}


fixed = Exercise(
    "fixed-effects",
    title="Fixed effects: the within slope and the pooled slope",
    topic="Panels and causality",
    draw=countries_over_time,
    classic=CLASSIC,
)
own = fixed.use(Within, "own")
pooled = fixed.use(Line, x="x", y="y")
pooled.reword("no_constant", name="no_intercept")
fixed.require(lambda b_within, b_pooled: abs(b_pooled - b_within) > 0.25 * abs(b_within) and abs(b_pooled) > 0.06)

fixed.ask(own.x_means, r"Each country's mean of $x$ over its own years, $\bar x_i$, in the order {{ own_names }}.")
fixed.ask(own.y_means, r"Each country's mean of $y$ over its own years, $\bar y_i$, in the order {{ own_names }}.")
fixed.ask(
    own.x_within,
    r"The demeaned values $\tilde x_{it} = x_{it} - \bar x_i$, one for each row of the data, in order.",
    r"""In the first row, $\tilde x = {{ x[0] }} - {{ x_means[0]|b }} = {{ x_within[0] }}$. In pandas, the column is
    `{{ q }}data["x"] - {{ q }}data.groupby("country")["x"].transform("mean")`.""",
)
fixed.ask(
    own.y_within,
    r"The demeaned values $\tilde y_{it} = y_{it} - \bar y_i$, one for each row of the data, in order.",
    r"""In the first row, $\tilde y = {{ y[0] }} - {{ y_means[0]|b }} = {{ y_within[0] }}$. As a check, each country's
    demeaned values add up to zero.""",
)


@fixed.ask(weight=2, same_as=fixed.use(Line, x=own.x_within, y=own.y_within).b)
def b_within(own_products: Vector, own_squares: Vector) -> float:
    r"""The within slope, which is the fixed-effects estimate of $\beta$.
    ---
    $$b_{\text{within} } = \frac{\sum \tilde x_{it} \tilde y_{it} }{\sum \tilde x_{it}^2}
    = \frac{ {{ own_products.sum() }} }{ {{ own_squares.sum() }} } \approx {{ b_within }}$$

    It compares each country only with itself: in years when its $x$ is one unit higher, its $y$ is
    {{ abs(b_within) }} percentage points {{ "higher" if b_within > 0 else "lower" }}, on average.

    {{ scatter(x_within, y_within, groups=country, lines=[(0, b_within)], size=(560, 340),
               xlabel="x minus the country's mean", ylabel="y minus the country's mean",
               alt="The demeaned points of all the countries, with the within line through the origin.") }}
    """
    return float(own_products.sum() / own_squares.sum())


@fixed.ask()
def intercepts(b_within: float, x_means: Vector, y_means: Vector) -> Vector:
    r"""The estimate of each country's own intercept $\alpha_i$, in the order {{ own_names }}.
    ---
    Each country's line passes through its own means, so $a_i = \bar y_i - b_{\text{within} } \bar x_i$. For
    {{ own_names[0] }}, ${{ y_means[0] }} - {{ b_within|b }} \times {{ x_means[0] }} \approx {{ intercepts[0] }}$.
    """
    return y_means - b_within * x_means


fixed.ask(
    pooled.b,
    "The pooled slope: least squares of $y$ on $x$ over all the rows, with one intercept.",
    """This treats all {{ len(y) }} rows as one sample. Within countries the slope is ${{ b_within }}$. Here countries
    with higher $x$ tend to have {{ "higher" if b_pooled > b_within else "lower" }} intercepts. The pooled line counts
    those differences as part of the slope, which pulls it {{ "up" if b_pooled > b_within else "down" }}.""",
    name="b_pooled",
)


@fixed.ask(Select())
def absorbed(story: Words) -> dict[Option, bool]:
    r"""Each of these may raise or lower $y$, but none is in the data. The country intercepts $\alpha_i$ control fully
    for some of them. Which?
    ---
    Demeaning removes whatever stays the same over time within a country, measured or not, if its effect does too.
    What changes from year to year stays in $u_{it}$, even if all countries share it. If that moves with $x$ it
    biases the within slope, so fixed effects alone do not show that $x$ causes $y$.
    """
    return {influence: INFLUENCES[influence] for influence in named(INFLUENCES, story["influences"])}


b_within.slip(
    "slope_between_countries",
    lambda x_means, y_means: regression.fit(x_means, y_means).b,
    "You fitted a line to the country means. The within slope uses what is left once they are subtracted.",
)
b_within.slip(
    "slopes_averaged",
    lambda own_products, own_squares: np.mean(own_products / own_squares),
    "You averaged the countries' own slopes. Add up their sums first, and divide once at the end.",
)
DUMMIES = "These are differences from the first country, as dummy variables give. Add its intercept to each."
intercepts.slip("relative_to_first_country", lambda intercepts: intercepts - intercepts[0], DUMMIES)
intercepts.slip("relative_to_first_country", lambda intercepts: np.r_[intercepts[0], intercepts[1:] - intercepts[0]])
intercepts.slip(
    "constant_left_out",
    lambda intercepts, country: intercepts - intercepts[panel.positions(country)].mean(),
    "These are differences from a common constant, as some software reports them. Add that constant to each.",
)
intercepts.slip(
    "means_for_intercepts", lambda y_means: y_means, "These are means. An intercept is a height at $x = 0$."
)
intercepts.slip(
    "added_for_subtracted",
    lambda b_within, x_means, y_means: y_means + b_within * x_means,
    r"Check the sign in front of $b \bar x_i$. Each country's line must pass through its means.",
)
intercepts.slip(
    "pooled_slope_used",
    lambda x, y, x_means, y_means: y_means - regression.fit(x, y).b * x_means,
    "You used the pooled slope. Each country's line has the within slope.",
)
absorbed.slip(
    "chose_what_varies",
    lambda absorbed: {influence: not constant for influence, constant in absorbed.items()},
    r"Look at the subscript of $\alpha_i$, and ask what one number for each country can stand for.",
)
