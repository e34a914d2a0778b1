import numpy as np
from numpy.random import Generator

from exercises._elasticity import PercentChange
from exercises._samples import Givens, Words, check_size, measured, noise, one_of
from grader import Choice, Exercise, Line
from solutions.arrays import Vector

# Each with its usual price and quantity.
STORIES: list[tuple[Words, float, float]] = [
    ({"who": "A coffee seller", "good": "a cappuccino", "sold": "cups sold", "periods": "weeks"}, 3.2, 420),
    ({"who": "A cinema", "good": "an afternoon ticket", "sold": "tickets sold", "periods": "weeks"}, 7.5, 310),
    ({"who": "A ferry company", "good": "a trip", "sold": "passengers", "periods": "days"}, 5.0, 640),
    ({"who": "A parking garage", "good": "an hour's stay", "sold": "hours sold", "periods": "days"}, 2.4, 530),
]
CLASSIC = {
    "story": STORIES[0][0],
    "data": {"price": [2.0, 2.4, 2.8, 3.2, 3.6, 4.0, 4.5, 5.0], "quantity": [820, 590, 505, 390, 345, 275, 245, 195]},
    "price_change_pct": 10,
}


def prices_and_sales(rng: Generator, n: int = 10) -> Givens:
    r"""{{ story.who }} tried different prices $P$ (in euros) for {{ story.good }}, in random order, over
    {{ len(price) }} {{ story.periods }}. $Q$ is the number of {{ story.sold }}.

    {% if len(price) <= 30 %}{{ table({"$P$": price, "$Q$": quantity}) }}{% endif %}

    {{ scatter(price, quantity, xlabel="price (euros)", ylabel=story.sold,
               alt="Scatter plot of quantity against price. Quantity is lower at higher prices.") }}

    Suppose that demand is $Q = \alpha P^\beta$, apart from random noise. Its price elasticity is the same
    at every price:

    $$\frac{dQ}{dP} \cdot \frac{P}{Q} = \alpha \beta P^{\beta - 1} \cdot \frac{P}{\alpha P^\beta} = \beta$$

    Natural logs turn the curve into a line, $\ln Q = \ln \alpha + \beta \ln P$. Fit it by least squares.
    """
    check_size(n, 5, 1000)
    story, usual_price, usual_quantity = one_of(rng, STORIES)
    beta = -rng.uniform(*one_of(rng, [(0.35, 0.75), (1.3, 2.0)]))
    price = measured(usual_price * np.exp(rng.uniform(-0.7, 0.7, n)), 2)
    level = usual_quantity * rng.uniform(0.7, 1.4)
    quantity = measured(level * (price / usual_price) ** beta * np.exp(noise(rng, 0.06, n)), 0)
    change = rng.choice([-1, 1]) * rng.integers(6, 16)
    return {"story": story, "data": {"price": price, "quantity": quantity}, "price_change_pct": change}


curve = Exercise(
    "elasticity",
    title="Price elasticity from a log-log fit",
    topic="Functional form",
    draw=prices_and_sales,
    classic=CLASSIC,
)
curve.require(lambda elasticity: elasticity < -0.25 and abs(elasticity + 1) > 0.15)
log_p = curve.step("log_p", lambda price: np.log(price))


@curve.step
def log_q(quantity: Vector) -> Vector:
    r"""Write $x = \ln P$ and $y = \ln Q$, and fit $\hat y = a + bx$. The points lie close to this line.

    {{ scatter(log_p, log_q, lines=[(log_alpha, elasticity)], xlabel="ln P", ylabel="ln Q",
               alt="Log quantity against log price, with the falling least-squares line.") }}
    """
    return np.log(quantity)


line = curve.use(Line, x=log_p, y=log_q)
line.reword("x_on_y", r"You regressed $\ln P$ on $\ln Q$. Quantity is the dependent variable.", name="axes_swapped")
elasticity = curve.ask(
    line.b,
    r"The estimated elasticity $\hat\beta$, with its sign.",
    r"The slope in logs is the elasticity, so $\hat\beta = b$. It is negative: demand slopes downward.",
    name="elasticity",
)
curve.ask(line.a, r"The intercept of that line, which estimates $\ln \alpha$.", name="log_alpha")


@curve.ask(valid=(0, None))
def alpha(log_alpha: float) -> float:
    r"""The estimate of $\alpha$ that follows from it.
    ---
    Undo the log: $\hat\alpha = e^{ {{ log_alpha }} } \approx {{ alpha }}$.
    """
    return float(np.exp(log_alpha))


change = curve.ask(
    curve.use(PercentChange, elasticity=elasticity, change_pct="price_change_pct").result,
    """The predicted percentage change in quantity when the price {{ "rises" if price_change_pct > 0 else "falls" }}
    by {{ abs(price_change_pct) }}%. Write a fall of 2.5% as `-2.5`.""",
    name="quantity_change_pct",
)


@curve.ask(Choice("elastic", "inelastic", synonyms={"elastic": "demand elastic", "inelastic": "demand inelastic"}))
def demand(elasticity: float) -> str:
    """Is demand elastic or inelastic?
    ---
    The size of the elasticity, {{ abs(elasticity) }}, is {{ "above" if demand == "elastic" else "below" }} 1.
    Quantity changes by a {{ "larger" if demand == "elastic" else "smaller" }} percentage than price does,
    so demand is {{ demand }}.
    """
    return "elastic" if abs(elasticity) > 1 else "inelastic"


BASE_10 = "You used logs to base 10. That gives the same slope but a different intercept. Use `np.log`."
log_p.slip("base_10_logs", lambda price: np.log10(price), BASE_10)
log_q.slip("base_10_logs", lambda quantity: np.log10(quantity))
log_p.slip("levels_for_logs", lambda price: price, "You regressed $Q$ on $P$. An elasticity needs both in logs.")
log_q.slip("levels_for_logs", lambda quantity: quantity)
log_p.slip("only_quantity_logged", lambda price: price, "You took the log of $Q$ but not of $P$. Both need it.")
log_q.slip("only_price_logged", lambda quantity: quantity, "You took the log of $P$ but not of $Q$. Both need it.")

SIGN = "The size is right, but the sign is not. Price and quantity move in opposite directions here."
elasticity.slip("sign_dropped", lambda elasticity: -elasticity, SIGN)
change.slip("sign_dropped", lambda quantity_change_pct: -quantity_change_pct)
alpha.slip("not_exponentiated", lambda log_alpha: log_alpha, r"This is still $\ln \alpha$. Undo the log.")
alpha.slip(
    "wrong_antilog",
    lambda log_alpha: 10**log_alpha,
    "You raised 10 to this power. Natural logs need $e$. Use `np.exp`.",
)
demand.slip(
    "size_misjudged",
    lambda elasticity: "inelastic" if abs(elasticity) > 1 else "elastic",
    "Compare the *size* of the elasticity with 1, without its sign. Does quantity respond more than price, or less?",
)
