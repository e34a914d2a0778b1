"""What a fitted line says, in the words of a story. Wordings differ in length and form, so that none gives a clue."""

from exercises._samples import Words, only
from grader import Block, Option, Pick

# `words` names the variables as they stand in a sentence, and `size` is the slope's, as text.
SlopeReading = Block("words", "size", "rising")
meaning = SlopeReading.step("meaning", lambda: "right", exact=True)


@SlopeReading.step(kind=Pick())
def slope_reading(words: Words, size: str, rising: bool, meaning: str) -> dict[Option, bool]:
    """A slope is in units of $y$ per unit of $x$, here {{ story.y_units }} of {{ story.y }} per
    {{ story.x_unit }} of {{ story.x }}."""
    x, y, more, rise = words["x"], words["y"], *(("higher", "rise") if rising else ("lower", "fall"))
    x_step, y_step = f"1 {words['x_unit']}", f"{size} {words['y_units']}"
    y_one, x_many = f"1 {words['y_unit']}", f"{size} {words['x_units']}"
    options = [
        Option(
            "right",
            f"On average, where {x} is {x_step} higher, {y} is {y_step} {more}.",
            f"Our prediction of {y} {rise}s by {y_step} per {words['x_unit']} of {x}.",
            f"An extra {words['x_unit']} of {x} goes with a {rise} of {y_step} in {y}, on average.",
            why="Right. It compares averages, and claims no cause.",
        ),
        Option(
            "swapped",
            f"On average, where {y} is {y_one} higher, {x} is {x_many} {more}.",
            f"As {y} rises by {y_one}, the predicted $x$ {rise}s by {x_many}.",
            f"If {y} is {y_one} higher in one case than in another, {x} tends to be {x_many} {more} in that case.",
            why="This exchanges $x$ and $y$.",
        ),
        Option(
            "percent",
            f"On average, where {x} is 1 per cent higher, {y} is {size} per cent {more}.",
            f"For each 1% rise in {x}, the line predicts a {rise} of {size}% in {y}.",
            f"If {x} is 1% higher in one case than in another, {y} tends to be {size}% {more} in that case.",
            why="Percentages would need both variables in logs.",
        ),
        Option(
            "causal",
            f"On average, raising {x} by {x_step} causes {y} to {rise} by {y_step}.",
            f"Adding {x_step} to {x} makes {y} {y_step} {more}.",
            f"If {x} is made {x_step} higher, this causes {y} to be {y_step} {more}.",
            why="Nobody set $x$ in an experiment, so the line does not show what changing it would do.",
        ),
        Option(
            "certain",
            f"In any pair where {x} is {x_step} higher, {y} is {y_step} {more}.",
            f"When {x} is {x_step} higher, {y} is always {y_step} {more}.",
            f"If {x} is {x_step} higher in one case than in another, {y} must be exactly {y_step} {more} in that case.",
            why="Single cases scatter around the line.",
        ),
    ]
    return only(meaning, options)


meaning.slip("x_on_y", lambda: "swapped", "You read the line backwards. Which variable does it predict?")
slope_reading.slip(
    "read_as_percentages", lambda: "percent", "A slope compares percentages only when both variables are in logs."
)
slope_reading.slip(
    "read_as_a_cause",
    lambda: "causal",
    "These data were only observed. Something else could lie behind both variables.",
)
slope_reading.slip("read_as_a_certainty", lambda: "certain", "That would need every point to lie exactly on the line.")

InterceptReading = Block("x", "a")
zero_in_range = InterceptReading.step("zero_in_range", lambda x: bool(x.min() <= 0 <= x.max()), exact=True)


@InterceptReading.step(kind=Pick())
def intercept_reading(story: Words, zero_in_range: bool) -> dict[Option, bool]:
    """The intercept, ${{ a }}$, is the fitted value at $x = 0$. In the data, {{ story.x }} runs from
    ${{ x.min() }}$ to ${{ x.max() }}$ {{ story.x_units }}.
    {% if zero_in_range -%}
    That range includes zero, so the intercept estimates the average {{ story.y }} there.
    {%- else -%}
    Zero is far outside that range, and nothing says that the line holds out there. The intercept is needed
    to place the line, but has no meaning of its own.
    {%- endif %}
    """
    x, y = story["x"], story["y"]
    options = [
        Option(
            "supported",
            f"It positions the line, and these data support it as the average {y} where {x} is 0.",
            f"It is a reliable estimate of {y} when {x} is 0.",
            "The data reach $x = 0$, so we can trust it as a prediction there.",
        ),
        Option(
            "anchor",
            f"It positions the line, but these data say little about {y} where {x} is 0.",
            f"It has no meaning of its own, since {x} is never near 0 in these data.",
            f"It is the height of the line where {x} is 0, which is far outside these data.",
        ),
        Option(
            "mean",
            f"It is the average {y} over all of the cases in these data, whatever their {x} may be.",
            f"It is the average {y} in these data, whether or not {x} is 0.",
            f"It positions the line, and it is the average {y} of all the cases in these data, at every {x}.",
        ),
        Option(
            "crossing",
            f"It is the {x} at which the line that was fitted to these data predicts {y} to be 0.",
            f"It is the average {x} where {y} is 0.",
            "It is the value of $x$ where the line reaches $y = 0$.",
        ),
    ]
    return only("supported" if zero_in_range else "anchor", options)


zero_in_range.slip(
    "range_not_checked",
    lambda zero_in_range: not zero_in_range,
    "Look at the values of {{ story.x }} in the data. A line can be trusted only where there are points.",
)
intercept_reading.slip(
    "intercept_as_mean", lambda: "mean", r"The line reaches $\bar y$ at $x = \bar x$. At which $x$ is its height $a$?"
)
intercept_reading.slip(
    "intercept_on_x_axis", lambda: "crossing", "That is where the line meets the $x$ axis. $a$ is in the units of $y$."
)

FIT_READINGS = [
    Option(
        "explained",
        "The share of the variation in $y$ between students that the line accounts for.",
        "The explained sum of squares, divided by the total sum of squares.",
        "The sum of squares that the line explains, as a share of the total sum of squares of $y$.",
    ),
    Option(
        "students",
        "The share of the students whose value of $y$ the line predicts correctly.",
        "The share of the predictions of $y$ that are correct.",
        "The number of students whose $y$ lies on the line, divided by the total number of students.",
    ),
    Option(
        "cause",
        "The share of a typical student's value of $y$ that is produced by their $x$.",
        "The share of the value of $y$ that is caused by $x$.",
        "The share of the grade $y$ that a typical student would lose if their $x$ were zero.",
    ),
    Option(
        "chance",
        "The probability that $x$ and $y$ are related among all students of this kind.",
        "The probability that the line for $y$ is correct.",
        "The probability that the line would account for the variation in $y$ in another sample.",
    ),
    Option(
        "unexplained",
        "The share of the variation in $y$ between students that is left in the residuals.",
        "The fraction of the variation in $y$ that the line does not explain.",
        "The residual sum of squares, divided by the total sum of squares.",
    ),
]
