import numpy as np
from numpy.random import Generator

from exercises._samples import Givens, Span, Words, check_size, evenly, measured, noise, one_of
from grader import Choice, Exercise, Line, Option, Order, TTest
from solutions import inference, regression

# Each with the span of its incomes.
STORIES: list[tuple[Words, Span]] = [
    ({"intro": "A finance ministry has yearly accounts for a fictional economy.",
      "unit": "billions of euros at constant prices"}, (180, 300)),
    ({"intro": "A statistics office has figures per person for some regions.",
      "unit": "hundreds of euros a year"}, (150, 290)),
    ({"intro": "A welfare agency surveyed some households.", "unit": "euros a week"}, (380, 720)),
    ({"intro": "An island's government has yearly accounts for its households.",
      "unit": "millions of euros at constant prices"}, (320, 540)),
]  # fmt: skip
CLASSIC = {
    "story": STORIES[0][0],
    "data": {
        "income": [180, 192, 205, 214, 229, 241, 250, 266, 281, 295],
        "consumption": [171, 172, 190, 186, 206, 215, 212, 233, 236, 254],
    },
    "new_income": 305,
    "target": 240,
}
METHOD = [
    Option("theory", "State the theory: people consume part, but not all, of any extra income.",
           "Claim that consumption rises with income, but by less."),
    Option("line", "Write the mathematical model: an exact line that links consumption to income.",
           r"Write consumption as exactly $\alpha + \beta x$."),
    Option("disturbance", "Write the econometric model: allow for other influences with a disturbance.",
           "Add a term $u$ for all else that affects consumption."),
    Option("data", "Obtain the data: figures for consumption and for income.", "Collect observations."),
    Option("estimate", "Estimate the parameters: find the intercept and slope by least squares.", "Fit the line."),
    Option("test", "Test the hypothesis: ask whether the slope lies between 0 and 1.",
           "Check whether the estimates agree with the theory."),
    Option("forecast", "Forecast: predict consumption at a given level of income.", "Predict next year's consumption."),
    Option("policy", "Use the model for policy: find the income that meets a target for consumption.",
           "Advise the government on how to reach a target."),
]  # fmt: skip


def income_and_consumption(rng: Generator, n: int = 12) -> Givens:
    r"""{{ story.intro }} Disposable income $x$ and consumption $y$ are both in {{ story.unit }}.

    {% if len(income) <= 30 %}{{ table({"Income": income, "Consumption": consumption}) }}{% endif %}

    {{ scatter(income, consumption, xlabel="income", ylabel="consumption",
               alt="Scatter plot of consumption against income. The points rise to the right.") }}

    In the consumption function $y = \alpha + \beta x + u$, the slope $\beta$ is the *marginal propensity to
    consume* (MPC). Keynes held that $0 < \beta < 1$. Fit the line by least squares. For the tests, assume that the
    disturbances are independent of income and of each other, and normal with the same variance.
    """
    check_size(n, 8, 60)
    story, span = one_of(rng, STORIES)
    low, high = np.array(span) * rng.uniform(0.85, 1.2)
    income = measured(low + (high - low) * evenly(rng, n), 1)
    # The estimate and its error are set, not left to chance, so that each verdict is as likely as the other.
    se = rng.uniform(0.055, 0.08) * np.sqrt(12 / n)
    mpc = rng.uniform(0.6, 0.8) if rng.random() < 0.5 else 1 - se * rng.uniform(1.0, 1.5)
    misses = regression.residuals(income, noise(rng, 1, n))
    misses *= se / inference.fitted_slope_se(income, misses)
    # Keynes's intercept is positive, and people save a little on average.
    line = (1 - mpc) * rng.uniform(0.4, 0.7) * income.mean() + mpc * income
    asked = {"new_income": round(high * rng.uniform(1.01, 1.06)), "target": round(line[-1] * rng.uniform(0.86, 0.96))}
    return {"story": story, "data": {"income": income, "consumption": measured(line + misses, 1)}, **asked}


keynes = Exercise(
    "consumption-function",
    title="The consumption function and the econometric method",
    topic="Regression inference",
    draw=income_and_consumption,
    classic=CLASSIC,
)
line = keynes.use(Line, "line", x="income", y="consumption")
line.reword(
    "x_on_y", "You regressed income on consumption. Consumption depends on income.", name="income_on_consumption"
)
against_one = keynes.use(TTest, estimate=line.b, se=line.se, df=line.df, null=1)
# A one-sided test at 5% has the critical value of a two-sided one at 10%.
keynes.use(TTest, "one_sided", estimate=line.b, se=line.se, df=line.df, level=0.1)
keynes.require(lambda t_one, one_sided_critical: abs(t_one + one_sided_critical) > 0.1)


@keynes.ask(Order(), weight=2)
def method() -> list[Option]:
    """Put the eight steps of the traditional econometric method in order.
    ---
    Theory comes first, and is made exact as a mathematical model. Real data never lie on a line, so the
    econometric model adds a disturbance. The model says which data to obtain, and the data give the estimates.
    Only a model that has been tested is used: first to forecast, and then to guide policy.
    """
    return METHOD


keynes.ask(
    line.b,
    "The estimated marginal propensity to consume, $b$.",
    "One more euro of income goes with about {{ (100 * mpc)|n(0) }} cents more consumption, on average.",
    name="mpc",
)
keynes.ask(
    line.a,
    "The estimated intercept, $a$.",
    "Theory calls it autonomous consumption, but an income of zero is far outside these data.",
)
keynes.ask(line.se, "The usual standard error of the estimated MPC.")
keynes.ask(
    line.t,
    r"The $t$ statistic for testing $\beta = 0$ against $\beta > 0$.",
    r"$t = b / \text{se}(b) = {{ mpc }} / {{ se }} \approx {{ t_zero }}$",
    name="t_zero",
)
keynes.ask(
    against_one.t, r"The $t$ statistic for testing $\beta = 1$ against $\beta < 1$, with its sign.", name="t_one"
)


@keynes.ask(Choice("yes", "no", synonyms={"yes": "supported", "no": "not supported"}))
def supported(t_zero: float, t_one: float, one_sided_critical: float) -> str:
    r"""Do the data support the claim that $0 < \beta < 1$? They do if one-sided tests at the 5% level reject both
    $\beta = 0$, in favour of $\beta > 0$, and $\beta = 1$, in favour of $\beta < 1$. The critical values are
    $\pm {{ one_sided_critical|n(3) }}$.
    ---
    {% set critical = one_sided_critical|n(3) %}Since ${{ t_zero }} > {{ critical }}$, reject $\beta = 0$.
    {% if supported == "yes" %}Since ${{ t_one }} < -{{ critical }}$, reject $\beta = 1$ too. The data support
    both of Keynes's bounds.
    {% else %}But ${{ t_one }}$ is not below $-{{ critical }}$, so $\beta = 1$ cannot be rejected. The estimate
    is between 0 and 1, yet too imprecise to rule out 1. That does not show that Keynes was wrong.{% endif %}
    """
    return "yes" if t_zero > one_sided_critical and t_one < -one_sided_critical else "no"


@keynes.ask()
def forecast(a: float, mpc: float, new_income: float) -> float:
    r"""The forecast of consumption at an income of {{ new_income }}.
    ---
    $\hat y = {{ a }} + {{ mpc }} \times {{ new_income }} \approx {{ forecast }}$. This income is a little above any
    in the data, so the forecast assumes that the line continues.
    """
    return a + mpc * new_income


@keynes.ask()
def income_needed(a: float, mpc: float, target: float) -> float:
    r"""The income at which the fitted line gives a target consumption of {{ target }}.
    ---
    Solve ${{ target }} = a + bx$ for income: $x = ({{ target }} - {{ a }}) / {{ mpc }} \approx {{ income_needed }}$.
    As advice on policy, this assumes that the line would still hold if income were changed on purpose, which
    the regression alone cannot show.
    """
    return (target - a) / mpc


EARLY = "You obtained the data too early. In this method, what is to be measured is settled first."
method.slip("data_before_model", lambda: [METHOD[index] for index in (0, 3, 1, 2, 4, 5, 6, 7)], EARLY)
method.slip("data_before_model", lambda: [METHOD[index] for index in (3, 0, 1, 2, 4, 5, 6, 7)])
method.slip(
    "tested_before_estimating",
    lambda: [METHOD[index] for index in (0, 1, 2, 3, 5, 4, 6, 7)],
    "Look again at where the test stands. What does it need before it can be carried out?",
)
line.b.slip(
    "average_propensity",
    lambda income, consumption: consumption.sum() / income.sum(),
    "This is the *average* propensity, the share of income that is consumed. The marginal one is a slope.",
)
supported.slip("decision_reversed", lambda supported: "no" if supported == "yes" else "yes")
against_one.reword(
    "decision_reversed",
    "Your decision does not follow from the two tests. Compare each $t$, with its sign, with its critical value.",
)
forecast.slip("intercept_dropped", lambda mpc, new_income: mpc * new_income, "You left out the intercept.")
income_needed.slip("intercept_dropped", lambda mpc, target: target / mpc)
income_needed.slip(
    "target_taken_for_income",
    lambda a, mpc, target: a + mpc * target,
    "You put the target in for income. It is a value of consumption, so solve the line for income.",
)
income_needed.slip(
    "reverse_regression",
    lambda income, consumption, target: regression.fit(consumption, income).at(target),
    "You fitted income on consumption, which is a different line. Solve the consumption function for income.",
)
