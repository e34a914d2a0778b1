import numpy as np
from numpy.random import Generator

from exercises._panel import COUNTRIES, ECONOMIES, Within, country_panel
from exercises._samples import Givens
from exercises._weighted import WeightedLine, WeightedWithin
from grader import Exercise
from solutions import panel

CLASSIC = {
    "story": ECONOMIES[0].words,
    "data": {
        "country": np.repeat(COUNTRIES[:2], 4),
        "year": [2016, 2017, 2018, 2019] * 2,
        "x": [18.0, 21.0, 19.0, 22.0, 25.0, 24.0, 28.0, 27.0],
        "y": [3.4, 4.6, 3.5, 4.9, 2.2, 1.7, 2.6, 2.3],
        "weight": [0.25] * 4 + [0.75] * 4,
    },
}


def weighted_countries(rng: Generator, countries: int = 3, years: int = 5, balanced: bool = False) -> Givens:
    r"""An economist follows {{ len(own_names) }} fictional countries over several years. For country $i$ in
    year $t$, $x_{it}$ is {{ story.x }} and $y_{it}$ is {{ story.y }}. Larger countries should count for more, so
    each has a weight $w_i$: its share of their total population. The countries' weights sum to 1.
    {% if not is_balanced %}One country's records start later than the rest.{% endif %}

    {% if len(x) <= 30 %}
    {{ table({"Country": country, "Year": year, "$w$": weight, "$x$": x, "$y$": y}) }}
    {% endif %}

    Estimate $y_{it} = \alpha_i + \beta x_{it} + u_{it}$ by weighted least squares, in which every row carries
    its country's weight: minimise

    $$\sum_i \sum_t w_i \, (y_{it} - \alpha_i - \beta x_{it})^2$$

    As without weights, subtracting each country's means over time removes $\alpha_i$. Write
    $\tilde x_{it} = x_{it} - \bar x_i$ and $\tilde y_{it} = y_{it} - \bar y_i$.
    """
    words, data = country_panel(rng, countries, years, balanced)
    sizes = rng.permutation(np.geomspace(1, 4, countries)) * rng.uniform(0.75, 1.25, countries)
    percent = (100 * sizes / sizes.sum()).round()
    percent[percent.argmax()] += 100 - percent.sum()
    return {"story": words, "data": data | {"weight": percent[panel.positions(data["country"])] / 100}}


weighted = Exercise(
    "weighted-fixed-effects",
    title="Fixed effects with a weight for each country",
    topic="Panels and causality",
    draw=weighted_countries,
    classic=CLASSIC,
)
weighted.require(lambda b_pooled: abs(b_pooled) > 0.06)  # Or working to four places would leave too few figures.
own = weighted.use(Within, "own")
weighted.step("is_balanced", lambda country, year: len(year) == len(set(country)) * len(set(year)))
weighted.step("weights", lambda weight, country: panel.group_means(weight, country), exact=True)

weighted.ask(own.x_means, r"Each country's mean of $x$ over its own years, $\bar x_i$, in the order {{ own_names }}.")
weighted.ask(
    own.y_means,
    r"Each country's mean of $y$ over its own years, $\bar y_i$, in the order {{ own_names }}.",
    "A country's weight is the same in every year, so it cancels out of that country's own means.",
)
weighted.ask(
    own.squares,
    r"Each country's sum of squares $\sum_t \tilde x_{it}^2$, without its weight, in the order {{ own_names }}.",
    r"""For {{ own_names[0] }}, $\tilde x$ is ${{ own_x_within[country == own_names[0]] }}$. The squares add up to
    {{ squares[0] }}.""",
)
weighted.ask(
    own.products,
    r"""Each country's sum of products $\sum_t \tilde x_{it} \tilde y_{it}$, without its weight, in the order
    {{ own_names }}.""",
    '{{ table({"Country": own_names, "$w_i$": weights, "Sum of squares": squares, "Sum of products": products}) }}',
)


within = weighted.use(WeightedWithin, weights="weights", products="products", squares="squares", as_own=True)
weighted.ask(
    within.b_within, r"The weighted within slope, which is the weighted fixed-effects estimate of $\beta$.", weight=2
)

pooled = weighted.use(WeightedLine, "", x="x", y="y", weight="weight", as_own=True)
pooled.x_bar.route(lambda x_means, weight, country, total: panel.group_sums(weight, country) @ x_means / total)
weighted.ask(
    pooled.x_bar,
    "The weighted mean of $x$ over all the rows, each with its country's weight.",
    """{% if is_balanced %}That total is the number of years only because the weights sum to 1 in every year.
    {% else %}That total is less than the number of years, because one country is missing at the start.{% endif %}""",
)
weighted.ask(
    pooled.b_pooled,
    "The weighted pooled slope: the same weights, but one intercept for all the countries.",
    """The within slope is ${{ b_within }}$. Weights do not remove the differences in level between the countries:
    the pooled slope still contains them.""",
)


@weighted.ask(extra=True)
def a_within(y_bar: float, b_within: float, x_bar: float) -> float:
    r"""The overall intercept of the fixed-effects fit: the mean of the estimated $\alpha_i$ over all the rows, each
    row with its country's weight.
    ---
    Country $i$ has the intercept $\bar y_i - b_{\text{within} } \bar x_i$. Over all the rows, their weighted mean is

    $$\bar y_w - b_{\text{within} } \bar x_w = {{ y_bar }} - {{ b_within|b }} \times {{ x_bar }}
    \approx {{ a_within }}$$

    So a line with the within slope and this intercept passes through the point of weighted means.
    """
    return y_bar - b_within * x_bar


a_within.route(
    lambda x_means, y_means, b_within, weight, country, total: (
        panel.group_sums(weight, country) @ (y_means - b_within * x_means) / total
    )
)
own.squares.slip(
    "weighted_too_soon", lambda squares, weights: squares * weights, "Leave the weights out of these sums."
)
own.products.slip("weighted_too_soon", lambda products, weights: products * weights)

pooled.total.slip(
    "balanced_shortcut",
    lambda year: len(set(year)),
    "You divided by the number of years. That is the total weight of the rows only in a balanced panel.",
)
pooled.x_bar.slip(
    "countries_for_rows",
    lambda weights, x_means: weights @ x_means,
    "You weighted the countries' means. A country with fewer rows counts for less: weight each row.",
)
a_within.slip(
    "pooled_intercept",
    lambda y_bar, b_pooled, x_bar: y_bar - b_pooled * x_bar,
    "This is the intercept of the pooled line. Use the within slope.",
)
a_within.slip("weights_ignored", lambda x, y, b_within: y.mean() - b_within * x.mean())
