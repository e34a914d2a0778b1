"""Stories that are measured in old units, with the metric units to which they convert."""

from typing import NamedTuple

from exercises._relations import BODIES, Relation, Variable
from exercises._samples import Givens


class Metric(NamedTuple):
    unit: str
    units: str
    factor: float  # Metric units in one of the old.


class Conversion(NamedTuple):
    relation: Relation
    x: Metric
    y: Metric

    def givens(self, data: object) -> Givens:
        old = self.relation
        story = {"intro": old.intro, "x": old.x.name, "y": old.y.name}
        scales: dict[str, Variable | Metric] = {"x_old": old.x, "x_new": self.x, "y_old": old.y, "y_new": self.y}
        units = {name: (scale.unit, scale.units) for name, scale in scales.items()}
        return {"story": story | units, "data": data, "x_factor": self.x.factor, "y_factor": self.y.factor}


READINGS = [
    "On average, one more {per} of {x} goes with $k$ more {units} of {y}.",
    "The predicted {y} rises by $k$ {units} per {per} of {x}.",
    "If {x} is one {per} more in one case than in another, {y} tends to be $k$ {units} more.",
]
KILOGRAMS = Metric("kilogram", "kilograms", 0.454)

# fmt: off
CONVERSIONS = [
    Conversion(BODIES, Metric("centimetre", "centimetres", 2.54), KILOGRAMS),
    Conversion(Relation("A transport company recorded some deliveries.", Variable("distance", "mile", "miles"),
                        Variable("fuel used", "US gallon", "US gallons", 1),
                        span=(25, 140), level=17, slope=(0.11, 0.17), noise=1.4),
               Metric("kilometre", "kilometres", 1.609), Metric("litre", "litres", 3.785)),
    Conversion(Relation("A boat builder weighed some small motor boats.", Variable("length", "foot", "feet", 1),
                        Variable("weight", "pound", "pounds"), span=(14, 22), level=1900, slope=(190, 270), noise=210),
               Metric("metre", "metres", 0.3048), KILOGRAMS),
    Conversion(Relation("A group of farmers recorded some wheat fields.", Variable("area", "acre", "acres", 1),
                        Variable("harvest", "bushel", "bushels"), span=(4, 16), level=520, slope=(38, 48), noise=55),
               Metric("hectare", "hectares", 0.4047), KILOGRAMS._replace(factor=27.22)),
]
# fmt: on
