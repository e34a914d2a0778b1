"""Studies with a regressor that is related to the error, and an instrument for it."""

from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import measured, noise
from grader import Option, Simulation


def _schooling(rng: Generator, n: int) -> tuple[Any, Any]:
    ability, distance, b = noise(rng, 1, n), rng.uniform(1, 60, n).round(), round(rng.uniform(1.1, 1.8), 2)
    school = measured(15 - 0.05 * distance + 1.3 * ability + noise(rng, 1.1, n), 0)
    wage = measured(5 + b * school + 2.5 * ability + noise(rng, 2, n), 2)
    return {"wage": wage, "school": school, "distance": distance}, {"slope": b}


def _fish(rng: Generator, n: int) -> tuple[Any, Any]:
    demand, waves, b = noise(rng, 1, n), rng.uniform(0.5, 4, n).round(1), -int(rng.integers(45, 70))
    price = measured(6 + 0.7 * waves + 0.9 * demand + noise(rng, 0.7, n), 2)
    sold = measured(1300 + b * price + 80 * demand + noise(rng, 40, n), 0)
    return {"sold": sold, "price": price, "waves": waves}, {"slope": b}


def _tutoring(rng: Generator, n: int) -> tuple[Any, Any]:
    need, voucher, b = noise(rng, 1, n), rng.integers(0, 2, n), round(rng.uniform(0.8, 1.3), 2)
    hours = measured(np.clip(8 + 4 * voucher + 2.8 * need + noise(rng, 2, n), 0, None), 0)
    mark = measured(50 + b * hours - 7 * need + noise(rng, 5, n), 0)
    return {"mark": mark, "hours": hours, "voucher": voucher}, {"slope": b}


STUDIES = [
    Simulation(_schooling, "A survey asked workers about their pay and education. Their ability was not measured.",
               n=300, y="wage", x="school", z="distance",
               labels={"wage": "the hourly wage, in euros", "school": "years of education",
                       "distance": "kilometres from the childhood home to the nearest college"},
               story={"facts": {
                   "relevance": "distance makes no difference to how long people study",
                   "exclusion": "a college teaches local children useful skills, even if they never study there",
                   "independence": "parents with more able children choose to live near colleges",
                   "none": "more able people study for longer, and would earn more even if they did not"}}),
    Simulation(_fish, "A fish market kept daily records. You want to know how buyers respond to the price.",
               n=250, y="sold", x="price", z="waves",
               labels={"sold": "kilograms of fish sold", "price": "the price of a kilogram, in euros",
                       "waves": "the height of the waves at sea on the day before, in metres"},
               story={"facts": {
                   "relevance": "frozen stocks keep the price the same, whatever the waves are like",
                   "exclusion": "high waves damage the road to the market, which keeps buyers away",
                   "independence": "waves are higher in winter, when people also want less fish at any price",
                   "none": "sellers raise the price on days when many buyers come"}}),
    Simulation(_tutoring, "A college gave some students a voucher that made private lessons cheaper.",
               n=300, y="mark", x="hours", z="voucher",
               labels={"mark": "the exam mark, out of 100", "hours": "hours of private lessons",
                       "voucher": "1 if the student got a voucher, and 0 if not"},
               story={"facts": {
                   "relevance": "students take the same number of lessons with or without a voucher",
                   "exclusion": "the voucher also pays for textbooks, which improve marks",
                   "independence": "teachers gave the vouchers to the students who already worked hardest",
                   "none": "weaker students choose to take more lessons"}}),
]  # fmt: skip
ANY_STUDY = {
    "relevance": "$x$ is the same on average, whatever the value of $z$",
    "exclusion": "changing $z$ would change $y$ even if $x$ were held fixed",
    "independence": "a variable that nobody measured affects both $z$ and $y$",
    "none": "a variable that nobody measured affects both $x$ and $y$, but is unrelated to $z$",
}
CONDITIONS = [
    Option("relevance", "The instrument would not be related to $x$.", "$z$ would not predict $x$.",
           "The instrument would tell us nothing about the value of the regressor."),
    Option("exclusion", "The instrument would affect $y$ by another path.", "$z$ would act on $y$ directly.",
           "The instrument would itself change the outcome, and not only through $x$."),
    Option("independence", "The instrument would share a cause with $y$.", "$z$ and $y$ would share a cause.",
           "The instrument would depend on something else that also affects the outcome."),
    Option("none", "The instrument would not be harmed by this.", "$z$ could still be valid.",
           "This would be a problem for OLS, but it would not be one for the instrument."),
]  # fmt: skip
