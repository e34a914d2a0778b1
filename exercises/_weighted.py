"""Weighted least squares, as blocks: one line through all the rows, and one slope within groups."""

import numpy as np

from grader import Block
from solutions import regression
from solutions.arrays import Vector

IGNORED = "You gave every row the same weight. Each should carry the weight of its country."
SQUARED = "You multiplied both $x$ and $y$ by the weight, which squares it. Each product takes the weight once."

WeightedLine = Block("x", "y", "weight")
total = WeightedLine.step("total", lambda weight: weight.sum(), exact=True)


@WeightedLine.step
def x_bar(x: Vector, weight: Vector, total: float) -> float:
    r"""Divide the weighted sum by the total weight of the rows:
    $\bar x_w = {{ weight.dot(x) }} / {{ total }} \approx {{ x_bar }}$."""
    return float(weight @ x / total)


WeightedLine.step("y_bar", lambda y, weight, total: weight @ y / total)
sxx = WeightedLine.step("sxx", lambda x, x_bar, weight: weight @ (x - x_bar) ** 2)
sxy = WeightedLine.step("sxy", lambda x, y, x_bar, y_bar, weight: weight @ ((x - x_bar) * (y - y_bar)))
sxx.route(lambda x, x_bar, weight, total: weight @ x**2 - total * x_bar**2)
sxy.route(lambda x, y, x_bar, y_bar, weight, total: weight @ (x * y) - total * x_bar * y_bar)


@WeightedLine.step
def b_pooled(sxy: float, sxx: float) -> float:
    r"""Measure every row from the weighted means $\bar x_w = {{ x_bar }}$ and $\bar y_w = {{ y_bar }}$:

    $$b_{\text{pooled} } = \frac{\sum_i \sum_t w_i (x_{it} - \bar x_w)(y_{it} - \bar y_w)}
    {\sum_i \sum_t w_i (x_{it} - \bar x_w)^2} = \frac{ {{ sxy }} }{ {{ sxx }} } \approx {{ b_pooled }}$$
    """
    return sxy / sxx


x_bar.slip("weights_ignored", lambda x: x.mean(), IGNORED)
b_pooled.slip("weights_ignored", lambda x, y: regression.fit(x, y).b)
b_pooled.slip("weights_squared", lambda x, y, weight: np.polyfit(x, y, 1, w=weight)[0], SQUARED)
total.slip(
    "total_weight_taken_as_one", lambda: 1.0, "The weights do not sum to 1 over the rows. Divide by their total."
)
total.slip("divided_by_n", lambda x: len(x), "You divided by the number of rows. Divide by their total weight.")

# Each group's weight, and its sums of products and squares from `Within`.
WeightedWithin = Block("weights", "products", "squares")


@WeightedWithin.step
def b_within(weights: Vector, products: Vector, squares: Vector) -> float:
    r"""Multiply each country's two sums by its weight, once, and add over the countries:

    $$b_{\text{within} } = \frac{\sum_i w_i \sum_t \tilde x_{it} \tilde y_{it} }{\sum_i w_i \sum_t \tilde x_{it}^2}
    = \frac{ {{ weights.dot(products) }} }{ {{ weights.dot(squares) }} } \approx {{ b_within }}$$

    This holds whether or not the panel is balanced, and multiplying every weight by one number changes nothing.
    A country's pull on the slope is its weight times its sum of squares, so it also depends on how much its
    $x$ moves. With equal weights the slope would be ${{ products.sum() / squares.sum() }}$.
    """
    return float(weights @ products / (weights @ squares))


b_within.slip("weights_ignored", lambda products, squares: products.sum() / squares.sum(), IGNORED)
b_within.slip(
    "weights_squared", lambda products, squares, weights: weights**2 @ products / (weights**2 @ squares), SQUARED
)
b_within.slip(
    "slopes_averaged",
    lambda products, squares, weights: weights @ (products / squares),
    "You averaged the countries' own slopes. Weight and add their sums first, and divide once at the end.",
)
b_within.slip(
    "only_numerator_weighted",
    lambda products, squares, weights: weights @ products / squares.sum(),
    "You weighted the products but not the squares. The weights belong in the denominator too.",
)
