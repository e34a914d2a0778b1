from numpy.random import Generator

from exercises._grades import SCHOOLS, textbook_grades
from exercises._readings import FIT_READINGS, InterceptReading, SlopeReading
from exercises._samples import Givens, Words, check_size, one_of, only
from grader import Exercise, Line, Option, Pick
from solutions.arrays import Vector


def a_year_of_grades(rng: Generator, n: int = 801) -> Givens:
    r"""{{ story.intro }}

    The table `{{ q }}data` holds simulated grades of {{ len(maths) }} past students, in points out of 100, in the
    columns `maths` and `statistics`. Decide which is $y$ and which is $x$, and fit $\hat y = a + bx$ by least
    squares.
    """
    check_size(n, 50, 5000)
    centre = rng.uniform(60, 68)
    x = centre + bell(rng, rng.uniform(9, 12), n)
    y = rng.uniform(54, 64) + rng.uniform(0.4, 0.75) * (x - centre) + bell(rng, rng.uniform(7, 11), n)
    x_new = round(centre + rng.choice([-1, 1]) * rng.uniform(6, 16))
    return one_of(rng, SCHOOLS).givens(x.clip(0, 100), y.clip(0, 100), x_new, one_of(rng, ["explained", "unexplained"]))


def bell(rng: Generator, spread: float, n: int) -> Vector:
    """Nearly normal, but bounded. Cutting off a normal sample this large would pile points up at its ends."""
    return spread * 11**0.5 * (2 * rng.beta(5, 5, n) - 1)


grades = Exercise(
    "predict-grades",
    title="Predicting one grade from another",
    topic="Simple regression",
    draw=a_year_of_grades,
    classic=textbook_grades,
)
grades.step("x", lambda story, maths, statistics: maths if story["first"] == "maths" else statistics, exact=True)
grades.step("y", lambda story, maths, statistics: statistics if story["first"] == "maths" else maths, exact=True)
line = grades.use(Line, "line", x="x", y="y")
line.reword("x_on_y", "You have the two grades the wrong way round. Which one is known when the forecast is made?")
grades.require(lambda line_r, x, x_new: line_r > 0.25 and 20 < x.min() < x_new < x.max())


@grades.ask(Pick())
def model(story: Words) -> dict[Option, bool]:
    """Which model suits this purpose? Here $u$ is a random error.
    ---
    The dependent variable is the one to be predicted, the {{ story.y }}. The {{ story.x }} is known by then, so it
    is $x$. Students with the same {{ story.x }} do not all get the same {{ story.y }}, so the model needs an error
    term.
    """
    options = []
    for name, y, x in (("forward", story["second"], story["first"]), ("backward", story["first"], story["second"])):
        equation = rf"\text{{{y}}} = \alpha + \beta \cdot \text{{{x}}}"
        noisy, exact = f"${equation} + u$", f"${equation}$"
        options.append(Option(name, noisy, f"{noisy} for each student", f"For every student, {noisy}"))
        options.append(Option(f"{name}_exact", exact, f"{exact} for each of the students", f"For everyone, {exact}"))
    return only("forward", options)


grades.ask(
    line.b,
    "The slope $b$.",
    """In Python, `np.polyfit({{ q }}data["{{ story.first }}"], {{ q }}data["{{ story.second }}"], 1)` gives the slope
    and then the intercept.""",
)
grades.ask(
    line.a,
    "The intercept $a$.",
    """{{ scatter(x, y, lines=[(a, b)], xlabel=story.x, ylabel=story.y, xlim=(0, 100), ylim=(0, 100),
               alt="A wide cloud of points that rises to the right, with the least-squares line.") }}""",
)

grades.step("words", lambda story: story | {"x": f"the {story['x']}", "y": f"the {story['y']}"})
slope = grades.use(SlopeReading, words="words", size="$b$", rising=True)
grades.ask(slope.slope_reading, "Which reading of the slope follows from the fitted line alone?")
intercept = grades.use(InterceptReading, x="x", a=line.a)
grades.ask(intercept.intercept_reading, "Which statement about the intercept is right?")
grades.ask(
    line.r_squared,
    "The coefficient of determination $R^2$, as a proportion.",
    r"With one regressor, it is the square of the correlation: ${{ line_r }}^2 \approx {{ r_squared }}$.",
)


@grades.ask(Pick())
def fit_reading(story: Words) -> dict[Option, bool]:
    """What does ${{ "1 - " if story.get("share") == "unexplained" }}R^2$ measure?
    ---
    $R^2$ is the explained sum of squares over the total. The line accounts for about {{ (100 * r_squared)|n(0) }}% of
    the variation in the {{ story.y }}, and leaves the rest, $1 - R^2$, in the residuals.
    """
    # Format 1 asked everybody about R², with four options.
    return only(story.get("share", "explained"), FIT_READINGS if "share" in story else FIT_READINGS[:4])


@grades.ask()
def prediction(a: float, b: float, x_new: int) -> float:
    r"""The forecast for a student who got {{ x_new }} points in the earlier subject.
    ---
    $\hat y = {{ a }} {{ b|signed }} \times {{ x_new }} \approx {{ prediction }}$ points in {{ story.second }}.
    That is an average for such students. One student's grade typically lies about {{ line_s|n(0) }} points from it.
    """
    return a + b * x_new


model.slip("x_on_y", lambda: "backward")
model.slip("no_error_term", lambda: "forward_exact", "This says that one grade fixes the other exactly. Plot the data.")
fit_reading.slip("share_of_students", lambda: "students", "$R^2$ can be high though no point lies exactly on the line.")
prediction.slip(
    "intercept_dropped", lambda b, x_new: b * x_new, "You left out the intercept. Every prediction needs it."
)
prediction.slip("x_left_out", lambda a, b: a + b, "You added the two coefficients. Multiply the slope by the grade.")
