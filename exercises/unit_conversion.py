from numpy.random import Generator

from exercises._conversions import CONVERSIONS, READINGS
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, Words, check_size, one_of, only
from grader import Exercise, Line, Option, Pick


def measurements(rng: Generator, n: int = 12) -> Givens:
    r"""{{ story.intro }} Here $x$ is {{ story.x }} in {{ story.x_old[1] }}, and $y$ is {{ story.y }} in
    {{ story.y_old[1] }}.

    {% if len(x) <= 30 %}{{ table({"$x$": x, "$y$": y}) }}{% endif %}

    {{ scatter(x, y, xlabel=story.x ~ " (" ~ story.x_old[1] ~ ")", ylabel=story.y ~ " (" ~ story.y_old[1] ~ ")",
               alt="Scatter plot of " ~ story.y ~ " against " ~ story.x ~ ". The points rise to the right.") }}

    Fit the least-squares line $\hat y = a + bx$. Then see how it changes in metric units, where
    **1 {{ story.x_old[0] }} = {{ x_factor }} {{ story.x_new[1] }}** and
    **1 {{ story.y_old[0] }} = {{ y_factor }} {{ story.y_new[1] }}**.
    You may reason it out, or convert the data and fit again.
    """
    check_size(n, 5, 1000)
    story = one_of(rng, CONVERSIONS)
    return story.givens(story.relation.sample(rng, n))


CLASSIC = CONVERSIONS[0].givens(HEIGHT_AND_WEIGHT)
units = Exercise(
    "unit-conversion",
    title="Changing the units of a regression",
    topic="Simple regression",
    draw=measurements,
    classic=CLASSIC,
)
new_x = units.step("new_x", lambda x, x_factor: x * x_factor)
new_y = units.step("new_y", lambda y, y_factor: y * y_factor)
old = units.use(Line, "old", x="x", y="y")
in_new_x = units.use(Line, x=new_x, y="y")
in_new_y = units.use(Line, x="x", y=new_y)
in_new_both = units.use(Line, x=new_x, y=new_y)
old.reword("x_on_y", "You regressed $x$ on $y$. The line should predict {{ story.y }} from {{ story.x }}.")
units.require(lambda r_new: 0.6 < r_new < 0.99)

units.ask(old.a, "The intercept $a$, in the original units.")
units.ask(
    old.b,
    "The slope $b$, in the original units.",
    "One more {{ story.x_old[0] }} of {{ story.x }} goes with {{ b }} more {{ story.y_old[1] }} of {{ story.y }}, "
    "on average.",
)


@units.ask(same_as=in_new_x.a)
def a_new_x(a: float) -> float:
    """The intercept with $x$ in {{ story.x_new[1] }} and $y$ as before.
    ---
    The intercept is the prediction at $x = 0$, and zero is zero in any of these units. It stays {{ a }}.
    """
    return a


@units.ask(same_as=in_new_x.b)
def b_new_x(b: float, x_factor: float) -> float:
    r"""The slope with $x$ in {{ story.x_new[1] }} and $y$ as before.
    ---
    The same rise is now spread over {{ x_factor }} times as many units of $x$, so the slope is
    ${{ b }} / {{ x_factor }} \approx {{ b_new_x }}$ {{ story.y_old[1] }} per {{ story.x_new[0] }}.
    """
    return b / x_factor


@units.ask(same_as=in_new_y.a)
def a_new_y(a: float, y_factor: float) -> float:
    r"""The intercept with $y$ in {{ story.y_new[1] }} and $x$ in {{ story.x_old[1] }}.
    ---
    Converting $y$ multiplies the whole equation by {{ y_factor }}, so the intercept is
    ${{ a }} \times {{ y_factor }} \approx {{ a_new_y }}$ {{ story.y_new[1] }}.
    """
    return a * y_factor


@units.ask(same_as=in_new_y.b)
def b_new_y(b: float, y_factor: float) -> float:
    r"""The slope with $y$ in {{ story.y_new[1] }} and $x$ in {{ story.x_old[1] }}.
    ---
    ${{ b }} \times {{ y_factor }} \approx {{ b_new_y }}$ {{ story.y_new[1] }} per {{ story.x_old[0] }}.
    """
    return b * y_factor


@units.ask(same_as=in_new_both.a)
def a_new_both(a_new_y: float) -> float:
    """The intercept with both converted.
    ---
    Only the units of $y$ matter to the intercept, so it is {{ a_new_both }} {{ story.y_new[1] }} again.
    """
    return a_new_y


@units.ask(same_as=in_new_both.b)
def b_new_both(b_new_y: float, x_factor: float) -> float:
    r"""The slope with both converted.
    ---
    ${{ b }} \times {{ y_factor }} / {{ x_factor }} \approx {{ b_new_both }}$ {{ story.y_new[1] }} per
    {{ story.x_new[0] }}. All four slopes describe the same line.
    """
    return b_new_y / x_factor


r_new = units.ask(
    old.r,
    "The correlation coefficient $r$ with both converted.",
    "That is in the original units. Each factor multiplies the top and the bottom alike, so $r$ does not change.",
    name="r_new",
)

# Which units the reading is about. The data decide, since issued stories have no entry for it.
units.step("converted", lambda y: ("new_x", "new_y", "new_both")[int(y[0]) % 3], exact=True)


@units.ask(Pick(), extra=True)
def slope_reading(story: Words, converted: str) -> dict[Option, bool]:
    """Write $k$ for the slope with {{ {"new_x": "only $x$", "new_y": "only $y$"}.get(converted, "both variables") }}
    converted. What does it say?
    ---
    A slope is in units of $y$ per unit of $x$, in whichever units the line was fitted.
    """
    options = [
        Option(name, *(text.format(**story, per=story[x][0], units=story[y][1]) for text in READINGS))
        for name, x, y in [
            ("original", "x_old", "y_old"),
            ("new_x", "x_new", "y_old"),
            ("new_y", "x_old", "y_new"),
            ("new_both", "x_new", "y_new"),
        ]
    ]
    return only(converted, options)


slope_reading.slip("read_in_old_units", lambda: "original", "Those are the units of the slope before any conversion.")

# Either variable may be converted first.
a_new_both.route(lambda a_new_x, y_factor: a_new_x * y_factor)
b_new_both.route(lambda b_new_x, y_factor: b_new_x * y_factor)

WITH_X = "You rescaled the intercept with $x$. It is measured in the units of $y$ alone."
a_new_x.slip("intercept_rescaled_with_x", lambda a, x_factor: a / x_factor, WITH_X)
a_new_x.slip("intercept_rescaled_with_x", lambda a, x_factor: a * x_factor)
a_new_both.slip("intercept_rescaled_with_x", lambda a_new_y, x_factor: a_new_y / x_factor)
a_new_both.slip("intercept_rescaled_with_x", lambda a_new_y, x_factor: a_new_y * x_factor)

a_new_y.slip("intercept_not_rescaled", lambda a: a, "The intercept is a value of $y$, so it is converted with $y$.")
a_new_both.slip("intercept_not_rescaled", lambda a: a)

b_new_x.slip("slope_not_rescaled", lambda b: b, "A slope has units, $y$ per unit of $x$, so it changes with both.")
b_new_y.slip("slope_not_rescaled", lambda b: b)
b_new_both.slip("slope_not_rescaled", lambda b: b)

MULTIPLIED = "You multiplied by the factor for $x$. A slope is $y$ *per* unit of $x$, so that factor divides."
b_new_x.slip("multiplied_for_divided", lambda b, x_factor: b * x_factor, MULTIPLIED)
b_new_both.slip("multiplied_for_divided", lambda b_new_y, x_factor: b_new_y * x_factor)

DIVIDED = "You divided by the factor for $y$. Every value of $y$ is multiplied by it, and so is the line."
a_new_y.slip("divided_for_multiplied", lambda a, y_factor: a / y_factor, DIVIDED)
b_new_y.slip("divided_for_multiplied", lambda b, y_factor: b / y_factor)
b_new_both.slip("divided_for_multiplied", lambda b_new_x, y_factor: b_new_x / y_factor)

UPSIDE_DOWN = "Your factors are upside down. The one for $y$ multiplies the slope, and the one for $x$ divides it."
b_new_both.slip("factors_swapped", lambda b, x_factor, y_factor: b * x_factor / y_factor, UPSIDE_DOWN)
b_new_y.slip("x_left_converted", lambda b_new_x, y_factor: b_new_x * y_factor, "Here $x$ is back in its old units.")

r_new.slip("r_rescaled", lambda r_new, x_factor, y_factor: r_new * y_factor / x_factor, "A correlation has no units.")
r_new.slip("r_rescaled", lambda r_new, x_factor, y_factor: r_new * y_factor * x_factor)
