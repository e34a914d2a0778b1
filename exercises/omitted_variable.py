from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._model_claims import OMISSION
from exercises._samples import Givens, Words, one_of
from exercises._specifying import estimable
from exercises._studies import FLATS, HARVESTS, MARKS, STATES
from grader import Choice, Columns, Data, Exercise, Model, Names, Option, Size, TrueFalse, formula, ols, term

DATA = Data(FLATS, MARKS, HARVESTS, STATES, x=(2, 8), least=12)

# The regression, what is left out, and the signs of its effect and of its relation to the regressor.
CASES = [
    ("wages on years of school", "ability. Able people earn more, and stay longer at school", 1, 1),
    ("ice-cream sales on hours of sun", "heat. Heat raises sales, and sunny days are hotter", 1, 1),
    ("test scores on class size", "family income. It raises scores, and richer areas have smaller classes", 1, -1),
    ("rents on distance from the centre", "noise. Noise lowers rents, and the centre is the noisiest place", -1, -1),
    ("length of life on cups of coffee", "smoking. It shortens life, and smokers drink more coffee", -1, 1),
    ("harvests on fertiliser", "soil quality. Good soil gives more, and poor soil gets more fertiliser", 1, -1),
    ("health on visits to a doctor", "age. Health gets worse with age, and older people make more visits", -1, 1),
    ("used cars' prices on safety scores", "age. Older cars sell for less, and have lower scores", -1, -1),
]
SIGN = Choice("positive", "negative", synonyms={"positive": ["up", "upward"], "negative": ["down", "downward"]})


def study(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    """{{ about(story) }}
    What happens to the slope of {{ story.focus|code }} if {{ story.omitted|code }} is left out? Use `{{ q }}data`, and
    give every regression an intercept.

    - The **long** model regresses {{ story.y|code }} on {{ story.x|map("code")|join(", ") }}.
    - The **short** model is the same, without {{ story.omitted|code }}.
    """

    def sample() -> Givens:
        givens = DATA.draw(rng, n, csv, y=y, x=x)
        story = givens["story"]
        omitted = story["omitted"] = one_of(rng, story["x"])
        kept = story["kept"] = [name for name in story["x"] if name != omitted]
        story |= {"focus": one_of(rng, kept), "equation": formula(story["y"], story["x"])}
        story |= {"case": one_of(rng, CASES), **dealt(rng, OMISSION)}
        return givens

    return estimable(sample)


exercise = Exercise(
    "omitted-variable",
    title="Omitted-variable bias",
    topic="Multiple regression",
    draw=study,
    classic=lambda: study(np.random.default_rng(0)),
    show_code=True,
)
exercise.step("focus", lambda story: term(story["focus"]))
exercise.step("omitted", lambda story: term(story["omitted"]))
exercise.use(Model, "short", formula=lambda story: formula(story["y"], story["kept"]), worked=False)
exercise.use(Model, "long", formula=lambda story: story["equation"], worked=False)
exercise.use(Model, "auxiliary", formula=lambda story: formula(story["omitted"], story["kept"]), worked=False)
exercise.require(lambda story, auxiliary_t_values, focus: story["real"] or abs(auxiliary_t_values[focus]) > 2)


@exercise.ask()
def b_short(short_coefficients: Any, focus: str) -> Any:
    """The coefficient of {{ story.focus|code }} in the short model.
    ---
    This does not hold {{ story.omitted|code }} fixed.
    """
    return short_coefficients[focus]


@exercise.ask()
def b_long(long_coefficients: Any, focus: str) -> Any:
    """The coefficient of {{ story.focus|code }} in the long model.
    ---
    This compares cases with the same {{ story.omitted|code }}.
    {%- if not story.real %} The simulation's true slope is {{ story.truth[story.focus] }}.{% endif %}
    """
    return long_coefficients[focus]


@exercise.ask()
def b_omitted(long_coefficients: Any, omitted: str) -> Any:
    """The coefficient of {{ story.omitted|code }} in the long model.
    ---
    This is the first factor of the bias: how the outcome moves with the omitted variable.
    """
    return long_coefficients[omitted]


@exercise.ask()
def delta(auxiliary_coefficients: Any, focus: str) -> Any:
    """The **auxiliary** regression explains the omitted variable by all the regressors of the short model. What is
    the coefficient of {{ story.focus|code }} in it?
    ---
    This is the second factor: {{ story.omitted|code }} tends to be {{ "higher" if delta > 0 else "lower" }} where
    {{ story.focus|code }} is higher, with any other regressors fixed.
    """
    return auxiliary_coefficients[focus]


@exercise.ask()
def bias(b_omitted: float, delta: float) -> float:
    """Use the formula for omitted-variable bias to estimate the bias in the short model's coefficient of
    {{ story.focus|code }}. Give its sign too.
    ---
    The short slope minus the long one is the same number: ${{ b_short }} - {{ b_long|b }} \\approx {{ bias }}$.
    The short model gives {{ story.focus|code }} the credit for what moves with it.
    """
    return b_omitted * delta


@exercise.ask(SIGN)
def direction(story: Words) -> str:
    """Another study regresses {{ story.case[0] }}, and leaves out {{ story.case[1] }}. What is the sign of the bias
    in its slope?
    ---
    The omitted variable has a {{ "positive" if story.case[2] > 0 else "negative" }} effect, and a
    {{ "positive" if story.case[3] > 0 else "negative" }} relation to the regressor. The bias is their product.
    """
    return "positive" if story["case"][2] * story["case"][3] > 0 else "negative"


@exercise.ask(TrueFalse(), weight=1.5)
def claims(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, OMISSION)


@delta.slip
def auxiliary_reversed(data: Any, story: Words, omitted: str) -> Any:
    """Your auxiliary regression is the wrong way round. The omitted variable belongs on the left."""
    others = [name for name in story["x"] if name != story["focus"]]
    return ols(formula(story["focus"], others), data).params[omitted]


bias.route(lambda b_short, b_long: b_short - b_long)
bias.slip("long_minus_short", lambda bias: -bias, "The sign is reversed. The bias is what the short slope has extra.")
bias.slip("wrong_coefficient", lambda b_long, delta: b_long * delta, "Use the omitted variable's own coefficient.")
