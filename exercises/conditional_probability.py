from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._chances import CLAIMS, TABLES, TESTS
from exercises._claims import dealt, judged
from exercises._samples import Givens, Words, one_of
from grader import Choice, Exercise, Option, TrueFalse


def a_table_and_a_test(rng: Generator) -> Givens:
    """Give each probability as a number from 0 to 1.

    **A table.** {{ story.intro }}

    {{ table(counts) }}

    One {{ story.one }} is picked at random from this table. $A$ is the event that the {{ story.one }} {{ story.a }},
    and $B$ is the event that the {{ story.one }} {{ story.b }}.

    {% set test = story.test %}**A check.** {{ test.intro }} Of all {{ test.all }}, {{ 100 * base_rate }}%
    {{ test.real }}. Of those that {{ test.real }}, {{ 100 * hit_rate }}% {{ test.alarm }}. Of those that
    {{ test.clear }}, {{ 100 * false_alarm_rate }}% {{ test.alarm }} too.
    """
    story = one_of(rng, TABLES)
    # Rows in proportion make the events independent. About half of the issued tables are moved away from that.
    counts = np.outer(rng.choice(np.arange(3, 14), 2, replace=False), rng.choice(np.arange(5, 20), 3, replace=False))
    if rng.random() < 0.6:
        counts = np.round(counts * rng.uniform(0.5, 1.5, counts.shape)).astype(int)
    row, column = one_of(rng, list(story["rows"])), one_of(rng, list(story["columns"]))
    events = {"row": row, "column": column, "a": story["rows"][row], "b": story["columns"][column]}
    return {
        "story": story | events | dealt(rng, CLAIMS) | {"test": one_of(rng, TESTS)},
        "data": {"group": list(story["rows"]), **dict(zip(story["columns"], counts.T, strict=True))},
        "base_rate": rng.integers(10, 81) / 1000,
        "hit_rate": rng.integers(80, 98) / 100,
        "false_alarm_rate": rng.integers(3, 13) / 100,
    }


events = Exercise("conditional-probability", topic="Probability", draw=a_table_and_a_test, show_code=True)
events.step("counts", lambda data: data.set_index("group").rename_axis(None), exact=True)
events.step("total", lambda counts: counts.to_numpy().sum(), exact=True)
events.step("in_a", lambda counts, story: counts.loc[story["row"]].sum(), exact=True)
events.step("in_b", lambda counts, story: counts[story["column"]].sum(), exact=True)
events.step("p_b", lambda in_b, total: in_b / total)
events.step("true_alarms", lambda base_rate, hit_rate: base_rate * hit_rate)
events.step("false_alarms", lambda base_rate, false_alarm_rate: (1 - base_rate) * false_alarm_rate)
events.require(lambda p_a, p_a_given_b: not 1e-9 < abs(p_a_given_b - p_a) < 0.04)


@events.step(exact=True)
def in_both(counts: Any, story: Words) -> int:
    """Of the {{ total }} in the table, {{ in_a }} are in $A$, {{ in_b }} in $B$ and {{ in_both }} in both."""
    return int(counts[story["column"]][story["row"]])


@events.ask(valid=(0, 1))
def p_a(in_a: int, total: int) -> float:
    r"""$P(A)$.
    ---
    Divide the total of the row by the total of the table: ${{ in_a }} / {{ total }} \approx {{ p_a }}$."""
    return in_a / total


@events.ask(valid=(0, 1))
def p_both(in_both: int, total: int) -> float:
    r"""$P(A \text{ and } B)$.
    ---
    ${{ in_both }} / {{ total }} \approx {{ p_both }}$."""
    return in_both / total


@events.ask(valid=(0, 1))
def p_either(p_a: float, p_b: float, p_both: float) -> float:
    r"""$P(A \text{ or } B)$: the probability that at least one of them happens.
    ---
    Count the overlap only once: $({{ in_a }} + {{ in_b }} - {{ in_both }}) / {{ total }} \approx {{ p_either }}$."""
    return p_a + p_b - p_both


@events.ask(valid=(0, 1))
def p_a_given_b(p_both: float, p_b: float) -> float:
    r"""You learn that the {{ story.one }} {{ story.b }}. What is now the probability that the {{ story.one }}
    {{ story.a }}?
    ---
    Only the column of $B$ is still possible: $P(A \mid B) = {{ in_both }} / {{ in_b }} \approx {{ p_a_given_b }}$."""
    return p_both / p_b


@events.ask(Choice("yes", "no", synonyms={"yes": "independent", "no": ["dependent", "not independent"]}))
def independent(p_a: float, p_a_given_b: float) -> str:
    r"""Are $A$ and $B$ independent?
    ---
    Compare $P(A \mid B) = {{ p_a_given_b }}$ with $P(A) = {{ p_a }}$. Learning $B$
    {{ "changes nothing, so they are" if independent == "yes" else "changes it, so they are not" }} independent."""
    return "yes" if abs(p_a_given_b - p_a) < 0.005 else "no"  # Rounding leaves a smaller gap than this.


@events.ask(valid=(0, 1))
def p_alarm(true_alarms: float, false_alarms: float) -> float:
    r"""What is the probability that a {{ story.test.one }} picked at random {{ story.test.is_alarm }}?
    ---
    Add the two ways in which it can happen: ${{ base_rate }} \times {{ hit_rate }} +
    {{ 1 - base_rate }} \times {{ false_alarm_rate }} \approx {{ p_alarm }}$."""
    return true_alarms + false_alarms


@events.ask(valid=(0, 1), weight=2)
def p_real_given_alarm(true_alarms: float, p_alarm: float) -> float:
    r"""You learn that a {{ story.test.one }} {{ story.test.is_alarm }}. What is the probability that this
    {{ story.test.one }} {{ story.test.is_real }}?
    ---
    By Bayes' rule it is ${{ base_rate }} \times {{ hit_rate }} / {{ p_alarm|n(5) }} \approx {{ p_real_given_alarm }}$.
    That is below {{ hit_rate }}, because only a few {{ story.test.all }} {{ story.test.real }}."""
    return true_alarms / p_alarm


@events.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false? Here $A$ and $B$ are any events with probabilities between 0 and 1."""
    return judged(story, CLAIMS)


p_both.slip("independence_assumed", lambda p_a, p_b: p_a * p_b, "Multiplying needs independence. Count in the table.")
p_either.slip("overlap_counted_twice", lambda p_a, p_b: p_a + p_b, "You counted twice what is in both events.")
p_either.slip("overlap_left_out", lambda p_either, p_both: p_either - p_both, "“Or” includes the case of both.")
p_a_given_b.slip(
    "condition_reversed",
    lambda p_both, p_a: p_both / p_a,
    "You reversed the condition. What you already know goes in the denominator.",
)
p_a_given_b.slip("joint_for_conditional", lambda p_both: p_both, "This is the probability of both. Use what you know.")
p_a_given_b.route(lambda in_both, in_b: in_both / in_b)
p_alarm.slip("false_alarms_dropped", lambda true_alarms: true_alarms, "It can happen in two ways. You counted one.")
p_alarm.slip(
    "false_alarms_not_weighted",
    lambda true_alarms, false_alarm_rate: true_alarms + false_alarm_rate,
    "Multiply each of the two rates by the share of the group that it belongs to.",
)
p_real_given_alarm.slip("condition_reversed", lambda hit_rate: hit_rate)
p_real_given_alarm.slip("joint_for_conditional", lambda true_alarms: true_alarms)
p_real_given_alarm.slip(
    "base_rate_dropped",
    lambda hit_rate, false_alarm_rate: hit_rate / (hit_rate + false_alarm_rate),
    "You treated the two groups as equally large. Use the share of each.",
)
