"""Stories in which y is roughly linear in x."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from numpy.random import Generator

from exercises._samples import HEIGHT_AND_WEIGHT, Givens, Span, Words, measured, noise
from solutions.arrays import Vector


class Variable(NamedTuple):
    name: str
    unit: str
    units: str
    places: int = 0

    @property
    def label(self) -> str:
        return f"{self.name} ({self.units})"


@dataclass(frozen=True)
class Relation:
    intro: str
    x: Variable
    y: Variable
    span: tuple[int, int]  # The values of x that are sampled.
    level: float  # The usual y in the middle of that span.
    slope: Span
    noise: float
    possible: tuple[int, int] = (0, 0)  # A wider span, about which a question may ask.
    why: str = ""  # The reason why y is the variable to explain.

    @property
    def labels(self) -> Words:
        """For a text that introduces the variables itself."""
        return {"intro": self.intro, "x": self.x.label, "y": self.y.label, "why": self.why}

    @property
    def words(self) -> Words:
        """For a text that speaks of the variables' units."""
        x, y = self.x, self.y
        words = {"intro": f"{self.intro} Here $x$ is {x.name} in {x.units}, and $y$ is {y.name} in {y.units}."}
        for axis, each in (("x", x), ("y", y)):
            words |= {axis: each.name, f"{axis}_unit": each.unit, f"{axis}_units": each.units}
            words[f"{axis}_label"] = each.label
        return words

    def spread_out(self, rng: Generator, n: int) -> Vector:
        """Whole values of x, some near each end of the span so that the slope is well defined."""
        low, high = self.span
        x = rng.integers(low, high + 1, n)
        x[:2] = low + rng.integers(3), high - rng.integers(3)
        return rng.permutation(x)

    def on_a_line(self, x: Vector, b: float, errors: Vector) -> dict[str, Vector]:
        return {"x": x, "y": measured(self.level + b * (x - sum(self.span) / 2) + errors, self.y.places)}

    def observe(self, rng: Generator, x: Vector, noisier: float = 1) -> dict[str, Vector]:
        return self.on_a_line(x, rng.uniform(*self.slope), noise(rng, noisier * self.noise, len(x)))

    def sample(self, rng: Generator, n: int) -> dict[str, Vector]:
        return self.observe(rng, measured(rng.uniform(*self.span, n), self.x.places), rng.uniform(0.7, 1.3))


def euros(name: str, places: int = 0) -> Variable:
    return Variable(name, "euro", "euros", places)


def celsius(name: str, places: int = 0) -> Variable:
    return Variable(name, "degree Celsius", "degrees Celsius", places)


def years(name: str) -> Variable:
    return Variable(name, "year", "years")


MONTHS_OLD = Variable("age", "month", "months")
EXAM_SCORE = Variable("exam score", "point", "points out of 100")
DISTANCE = Variable("distance from the centre", "kilometre", "kilometres", 1)

# fmt: off
BODIES = Relation(
    "A sports club measured some of its members.", Variable("height", "inch", "inches"),
    Variable("weight", "pound", "pounds"), span=(60, 76), level=158, slope=(2.8, 4.6), noise=9.5, possible=(48, 86),
    why="Adults reach their height first, and their weight builds on it.")
CAFE = Relation(
    "A café kept records on some summer days.", celsius("midday temperature"),
    Variable("demand for hot drinks", "cup", "cups"), span=(16, 32), level=140, slope=(-6, -3.5), noise=12,
    possible=(2, 42))

# Zero is far outside the span in the first three, and within it in the others.
RELATIONS = [
    BODIES,
    CAFE,
    Relation("A rental agency listed some apartments in one town.",
             Variable("floor area", "square metre", "square metres"), euros("monthly rent"),
             span=(40, 90), level=850, slope=(7, 11), noise=65, possible=(15, 160)),
    Relation("A household read its gas meter on some winter days.", celsius("outdoor temperature"),
             Variable("daily gas use", "kilowatt-hour", "kilowatt-hours", 1),
             span=(-5, 11), level=85, slope=(-5.5, -3), noise=9, possible=(-18, 28)),
    Relation("A shop tested some new and used phones of one model.", MONTHS_OLD,
             Variable("battery life", "minute", "minutes"),
             span=(0, 30), level=560, slope=(-5.5, -3), noise=20, possible=(0, 66)),
    Relation("A trade union surveyed some electricians.", years("experience"), euros("weekly pay"),
             span=(0, 20), level=780, slope=(9, 16), noise=40, possible=(0, 44)),
]

# Each says why y is the natural one to explain.
PAIRS = [
    BODIES,
    Relation("A dealer listed some used cars of one model.", MONTHS_OLD,
             Variable("price", "hundred euros", "hundreds of euros"),
             span=(12, 96), level=140, slope=(-1.4, -0.9), noise=18,
             why="A car's age can affect its price, but no price can change its age."),
    Relation("A household read its meter on some winter days.", celsius("outdoor temperature", 1),
             Variable("gas used", "kilowatt-hour", "kilowatt-hours"),
             span=(-3, 13), level=62, slope=(-3.6, -2.2), noise=7.5,
             why="The weather can affect the heating, but one heater does not change the weather."),
    Relation("A seed company grew one kind of wheat at several dry sites.", Variable("spring rain", "mm", "mm"),
             Variable("yield", "kilogram per plot", "kilograms per plot", 1),
             span=(60, 180), level=58, slope=(0.2, 0.34), noise=6,
             why="The rain falls before the harvest, which cannot change it afterwards."),
    Relation("An agency listed some rooms for rent.", DISTANCE, euros("weekly rent"),
             span=(1, 15), level=150, slope=(-6.5, -4), noise=13.5,
             why="Where a room is can affect its rent, but a new rent does not move the room."),
    Relation("A teacher kept records for some students.", Variable("time spent studying", "hour", "hours"), EXAM_SCORE,
             span=(4, 40), level=60, slope=(0.6, 1), noise=6,
             why="The studying comes before the exam, so the score cannot change it."),
]

# Each says why neither variable is.
AMBIGUOUS_PAIRS = [
    Relation("A school gave some pupils two tests on the same day.",
             Variable("French score", "point", "points"), Variable("Spanish score", "point", "points"),
             span=(35, 85), level=60, slope=(0.6, 0.9), noise=7,
             why="Neither score comes first or causes the other. Both reflect a pupil's skill and effort."),
    Relation("A clinic measured some pairs of adult twins, who live in different cities.",
             Variable("height of the twin in the north", "cm", "cm"),
             Variable("height of the twin in the south", "cm", "cm"),
             span=(156, 186), level=171, slope=(0.7, 0.95), noise=4,
             why="One twin's height does not affect the other's. Both come from the same family."),
    Relation("An analyst recorded how the share prices of two similar banks changed in some years.",
             Variable("return of North Bank", "per cent", "per cent", 1),
             Variable("return of South Bank", "per cent", "per cent", 1),
             span=(-15, 25), level=5, slope=(0.7, 1.1), noise=6,
             why="Both returns respond to the same news at the same time. Either could be used to predict the other."),
    Relation("A sports club tested the grip of some members who use both hands equally.",
             Variable("strength of the left hand", "kilogram", "kilograms"),
             Variable("strength of the right hand", "kilogram", "kilograms"),
             span=(25, 55), level=40, slope=(0.7, 1), noise=4,
             why="One hand does not make the other strong. Both reflect the person's size and training."),
]

# In each, x takes few values, so that there are ties.
WITH_TIES = [
    BODIES,
    Relation("A travel site listed some guest houses.", Variable("guests' rating", "point", "points out of 10"),
             euros("price of a night"), span=(4, 10), level=95, slope=(7, 12), noise=12.5),
    Relation("A lecturer kept class records.", Variable("absence", "class missed", "classes missed"), EXAM_SCORE,
             span=(0, 9), level=60, slope=(-4, -2.5), noise=6.5),
    Relation("A dealer listed some used scooters.", years("age"), euros("price", -1),
             span=(1, 9), level=1500, slope=(-170, -110), noise=200),
]

# Small numbers, whose raw sums can be added up by hand.
FOR_RAW_SUMS = [
    Relation("A school kept records on some winter days.", celsius("outdoor temperature", 1),
             Variable("gas used", "cubic metre", "cubic metres"), span=(1, 14), level=118, slope=(-8.5, -5.5), noise=9),
    Relation("A moving company timed some jobs.", Variable("load", "cubic metre", "cubic metres", 1),
             Variable("loading time", "minute", "minutes"), span=(6, 32), level=120, slope=(3.2, 5.4), noise=9),
    Relation("A rental agency listed some apartments.", DISTANCE, euros("weekly rent"),
             span=(1, 16), level=235, slope=(-9, -5), noise=14),
    Relation("A kiosk kept records on some summer days.", Variable("sunshine", "hour", "hours", 1),
             Variable("sales", "cold drink", "cold drinks"), span=(1, 12), level=103, slope=(6, 11), noise=9),
]

# Each plot spans some tens of units of y, far from x = 0. Slopes vary widely, so that a classmate's seldom fits.
FOR_THE_EYE = [
    replace(BODIES, slope=(3.2, 5.8)),
    replace(CAFE, span=(22, 34), level=62, slope=(-6, -2.2)),
    Relation("A beach kiosk kept records on some summer days.", celsius("midday temperature"),
             Variable("demand for ice cream", "cone", "cones"), span=(22, 34), level=75, slope=(3.8, 7.5), noise=0),
    Relation("A fruit farm weighed the apples of some trees.", Variable("trunk circumference", "cm", "cm"),
             Variable("harvest", "kilogram", "kilograms", 1), span=(32, 48), level=48, slope=(1.8, 3.6), noise=0),
    Relation("A clinic timed some older people on a six-minute walk.", years("age"),
             Variable("distance walked", "metre", "metres"), span=(62, 78), level=480, slope=(-8, -3.6), noise=0),
]
# fmt: on

TEXTBOOK_BODIES: Givens = {"story": BODIES.words, "data": HEIGHT_AND_WEIGHT}
