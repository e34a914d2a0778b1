"""Stories in which y follows a curve in x."""

from typing import NamedTuple

from exercises._samples import Span, Words


class Axis(NamedTuple):
    label: str
    ends: Span  # Its values at the two ends of the curve.
    places: int = 0


class Curve(NamedTuple):
    form: str  # The transformation that makes it straight, or "hump".
    intro: str
    x: Axis
    y: Axis  # A hump's has its usual height at the ends, and then at the peak.

    @property
    def words(self) -> Words:
        return {"intro": self.intro, "x": self.x.label, "y": self.y.label}


# fmt: off
CURVES = [
    Curve("log-x", "A research farm tried fertiliser on some fields.",
          Axis("fertiliser (kg per hectare)", (10, 200)), Axis("yield (tonnes per hectare)", (2.6, 7.5), 2)),
    Curve("log-x", "A museum varied its weekly advertising.",
          Axis("advertising (hundreds of euros)", (2, 40), 1), Axis("visitors", (300, 950))),
    Curve("log-y", "A dealer priced used cars of one model.",
          Axis("age (years)", (1, 14), 1), Axis("price (hundreds of euros)", (260, 30), 1)),
    Curve("log-y", "A new podcast tracked its audience.",
          Axis("months since launch", (1, 20), 1), Axis("subscribers", (120, 4800))),
    Curve("log-log", "A zoo recorded what some of its mammals eat.",
          Axis("body mass (kg)", (4, 200)), Axis("food (kg per week)", (5, 62), 1)),
    Curve("log-log", "A theme park counted visits from nearby towns.",
          Axis("distance (km)", (3, 90)), Axis("visits per 1,000 residents", (420, 55))),
    Curve("square", "A furniture maker priced some round tables.",
          Axis("diameter (m)", (0.6, 2.4), 2), Axis("price (euros)", (125, 940))),
    Curve("square", "A shop priced some square carpets.",
          Axis("length of a side (m)", (2, 8), 1), Axis("price (euros)", (48, 370))),
    Curve("reciprocal", "A workshop made one kind of chair, in orders of different sizes.",
          Axis("chairs in the order", (1, 30)), Axis("cost per chair (euros)", (140, 24), 2)),
    Curve("reciprocal", "A fruit farm recorded how long teams took to harvest fields of the same size.",
          Axis("number of pickers", (1, 16)), Axis("time to harvest (hours)", (52, 8), 1)),
]

HUMPS = [
    Curve("hump", "A survey found the average income of people of each age.",
          Axis("age (years)", (20, 80)), Axis("income (thousands of euros a year)", (20, 51), 1)),
    Curve("hump", "A research farm gave its fields different amounts of fertiliser.",
          Axis("nitrogen (kg per hectare)", (0, 360)), Axis("grain yield (tonnes per hectare)", (3.7, 7.8), 2)),
    Curve("hump", "A test track ran one car at steady speeds.",
          Axis("speed (km/h)", (10, 130)), Axis("fuel economy (km per litre)", (10.5, 21.5), 1)),
    Curve("hump", "The solar panels on a roof were read every hour of one bright day.",
          Axis("hour of the day", (7, 19)), Axis("output (watts)", (675, 3100))),
]
# fmt: on
