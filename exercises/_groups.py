"""Data in groups: where they come from, and which groups a student compares. The role `x` holds the group."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import Givens, Span, levels_of, measured, noise
from grader import Dataset, Simulation

Outcome = Callable[[Generator, Any], Any]  # From each row's group number to its outcome.
MOST_TRIES = 30


def with_two_groups(
    rng: Generator, sample: Callable[[], Givens], usable: Callable[[Any, Any], bool], needs: str
) -> Givens:
    """A sample whose story names two `groups`, in any order. `usable` takes one group's `y`, and everybody's."""
    for _ in range(MOST_TRIES):
        givens = sample()
        data, story = givens["data"], givens["story"]
        x, y = data[story["x"][0]], data[story["y"]]
        if len(levels := [level for level in levels_of(x) if usable(y[x == level], y)]) > 1:
            story["groups"] = [levels[place] for place in rng.permutation(len(levels))[:2]]
            return givens
    raise ValueError(f"two groups of {x.name!r} must each have {needs} of {y.name!r}: raise n, or use other columns")


def with_groups_that_vary(rng: Generator, sample: Callable[[], Givens]) -> Givens:
    return with_two_groups(rng, sample, lambda own, _: own.nunique() > 1, "different values")


def _study(intro: str, n: int, groups: Mapping[str, float], outcome: Outcome, **labels: str) -> Simulation:
    """`groups` has each one's share of the rows. `labels` describes the column of groups, and then the outcome."""
    x, y = labels

    def simulate(rng: Generator, n: int) -> tuple[Any, Any]:
        numbers = rng.choice(len(groups), n, p=list(groups.values()))
        return {x: np.array(list(groups))[numbers], y: outcome(rng, numbers)}, {}

    return Simulation(simulate, intro, n=n, labels=labels, x=x, y=y)


def _amounts(typical: list[Span], places: int, blank: float = 0) -> Outcome:
    """Positive, and skewed to the right. Groups differ in spread and in how often a value is missing."""

    def outcome(rng: Generator, numbers: Any) -> Any:
        middle, spread = rng.uniform(*np.transpose(typical)), rng.permutation(np.linspace(0.16, 0.3, len(typical)))
        values = measured(middle[numbers] * np.exp(spread[numbers] * noise(rng, 1, len(numbers))), places)
        missing = rng.random(len(numbers)) < blank * rng.uniform(0.5, 1.5, len(typical))[numbers]
        return np.where(missing, np.nan, values) if blank else values

    return outcome


def _answers(strength: float, **shares: float) -> Outcome:
    """Each story's `strength` is such that a test at the 5% level rejects about half of the time."""

    def outcome(rng: Generator, numbers: Any) -> Any:
        sizes = numbers.max() + 1, len(shares)
        tilt = strength * np.outer(*(rng.permutation(np.linspace(-1, 1, size)) for size in sizes))
        weights = np.cumsum(np.exp(tilt) * list(shares.values()), axis=1)[numbers]
        return np.array(list(shares))[(rng.random((len(numbers), 1)) * weights[:, -1:] > weights).sum(axis=1)]

    return outcome


def _in_words(voters: Any) -> Any:
    degree, vote = np.where(voters["educ"] >= 5, "degree", "no degree"), np.where(voters["vote"], "Dole", "Clinton")
    age = np.where(voters["age"] < 45, "under 45", "45 or over")
    return voters.assign(education=degree, vote=vote, age=age, news=voters["TVnews"])


def _voters(n: int, x: str, y: str) -> Dataset:
    labels = {
        "education": "whether the person has a college degree",
        "vote": "the candidate that the person expected to vote for",
        "age": "the person's age group",
        "news": "how many times a week the person watches the news on television",
    }
    intro = "A survey asked people in the USA about the 1996 election for president."
    return Dataset("anes96", intro, prepare=_in_words, n=n, labels=labels, x=x, y=y)


WITH_BLANKS = [
    _study("A survey asked workers about their pay. Some did not answer.", 240,
           {"retail": 0.45, "building": 0.25, "health": 0.18, "finance": 0.12},
           _amounts([(13, 16), (18, 22), (20, 25), (27, 34)], 2, blank=0.12),
           sector="where the person works", pay="the pay for an hour, in euros"),
    _study("A website lists flats for rent. Some owners gave no price.", 200,
           {"suburbs": 0.55, "harbour": 0.28, "centre": 0.17},
           _amounts([(600, 750), (800, 950), (1050, 1300)], 0, 0.12),
           district="where the flat is", rent="the monthly rent, in euros"),
    _study("A college asked its students how they travel to class. Some did not say how long it takes.", 220,
           {"bus": 0.45, "bicycle": 0.25, "walking": 0.18, "train": 0.12},
           _amounts([(32, 42), (17, 23), (12, 17), (45, 58)], 0, blank=0.12),
           travel="how the student travels", minutes="the length of the journey"),
]  # fmt: skip
TWO_AMOUNTS: list[Simulation | Dataset] = [
    _study("A shop timed a random sample of deliveries by each of two firms.", 48, {"Arrow": 0.65, "Swift": 0.35},
           _amounts([(40, 42), (47, 52)], 1), firm="who made the delivery", hours="how long it took"),
    _study("A farm gave a new fertiliser to some tomato plants, chosen at random. The others got the usual one.", 54,
           {"usual": 0.65, "new": 0.35}, _amounts([(4.0, 4.2), (4.7, 5.2)], 2),
           fertiliser="what the plant was given", harvest="the weight of its tomatoes, in kg"),
    _voters(40, x="age", y="news"),
]  # fmt: skip
YES_OR_NO: list[Simulation | Dataset] = [
    _study("A shop sent each customer one of two emails, chosen at random.", 500, {"long": 0.68, "short": 0.32},
           _answers(0.115, no=0.75, yes=0.25), email="the email that was sent", opened="whether it was opened"),
    _study("A bank looked at a random sample of its small loans.", 450, {"branch": 0.68, "online": 0.32},
           _answers(0.125, no=0.78, yes=0.22), channel="where it was arranged", late="whether a payment was late"),
    _study("A survey asked a random sample of adults how they travel to work.", 400, {"city": 0.68, "village": 0.32},
           _answers(0.125, no=0.74, yes=0.26), home="where the person lives", cycles="whether the person cycles"),
    _voters(300, x="education", y="vote"),
]  # fmt: skip
CATEGORIES: list[Simulation | Dataset] = [
    _study("A company looked at a random sample of its shops' sales.", 300,
           {"centre": 0.45, "station": 0.3, "airport": 0.25},
           _answers(0.24, card=0.5, cash=0.25, phone=0.25),
           branch="which shop it was", payment="how it was paid"),
    _study("A town asked a random sample of adults about a new bridge.", 260, {"east": 0.6, "west": 0.4},
           _answers(0.17, against=0.3, support=0.45, unsure=0.25),
           side="where the person lives", opinion="the answer"),
    *YES_OR_NO[1:],
]  # fmt: skip


def _pairs(intro: str, typical: Span, places: int, **labels: str) -> Simulation:
    """Cases differ much more from each other than their own two values do."""
    before, after = labels

    def simulate(rng: Generator, n: int) -> tuple[Any, Any]:
        size = rng.uniform(*typical)
        own, change = size * (1 + noise(rng, 0.18, n)), size * (rng.uniform(-0.06, 0.06) + noise(rng, 0.06, n))
        return {before: measured(own, places), after: measured(own + change, places)}, {}

    return Simulation(simulate, intro, n=12, labels=labels, before=before, after=after)


PAIRS = [
    _pairs("Each of several typists, chosen at random, tried two keyboards.", (50, 65), 0,
           flat="words per minute on the flat keyboard", curved="words per minute on the curved keyboard"),
    _pairs("An energy company read the meters of a random sample of homes in two years.", (2800, 3600), 0,
           last_year="the kWh used last year", this_year="the kWh used this year"),
    _pairs("Two garages each gave a price for repairing the same damaged cars, chosen at random.", (900, 1400), 0,
           north="the north garage's price, in euros", south="the south garage's price, in euros"),
]  # fmt: skip
