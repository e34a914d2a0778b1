"""Panels of countries, and the working with which both fixed-effects exercises begin."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from exercises._samples import Span, Words, measured, noise, one_of
from grader import Block, Option
from solutions import panel
from solutions.arrays import Vector

# In alphabetical order, so that the table's order is also the one that `groupby` gives.
COUNTRIES = ["Arvania", "Belmark", "Corvia", "Dornland", "Estavia", "Fenmark"]


class Economy(NamedTuple):
    x: str
    y: str
    centre: float  # Of x.
    reach: float  # How far a country's level of x may lie from the centre.
    swing: float  # How far a year may lie from that level.
    level: float  # Of y.
    slope: Span
    noise: float

    @property
    def words(self) -> Words:
        return {"x": self.x, "y": self.y}


ECONOMIES = [
    Economy("investment (% of GDP)", "GDP growth (%)", 23, 4, 2.2, 3.2, (0.18, 0.32), 0.2),
    Economy("unemployment (%)", "inflation (%)", 8, 3, 1.6, 4.8, (-0.6, -0.3), 0.25),
    Economy("price of cigarettes (euros a pack)", "smoking rate (% of adults)", 8, 2.5, 1.2, 23, (-1.3, -0.6), 0.35),
    Economy("interest rate (%)", "household saving (% of income)", 5, 2.6, 1.5, 10, (0.4, 0.9), 0.3),
]

# Whether each stays the same over time within a country.
INFLUENCES = {
    Option("coast", "Whether the country has a coast"): True,
    Option("latitude", "The country's distance from the equator"): True,
    Option("law", "The origin of the country's legal system"): True,
    Option("mountains", "How mountainous the country is"): True,
    Option("founding", "The year in which the country was founded"): True,
    Option("oil", "The world price of oil"): False,
    Option("currency", "The exchange rate of the country's currency"): False,
    Option("election", "Whether the country is holding an election"): False,
    Option("harvest", "The size of the country's harvest"): False,
    Option("deficit", "The country's budget deficit"): False,
}


def country_panel(rng: Generator, countries: int, years: int, balanced: bool) -> tuple[Words, dict[str, Vector]]:
    """A story's words and a table, in which the slope between countries is far from the slope within them."""
    if not 2 <= countries <= len(COUNTRIES):
        raise ValueError(f"countries must be from 2 to {len(COUNTRIES)}")
    if not 4 <= years <= 20:
        raise ValueError("years must be from 4 to 20")
    story = one_of(rng, ECONOMIES)
    lengths = np.full(countries, years)
    if not balanced:
        lengths[rng.integers(countries)] -= rng.integers(1, years // 2 + years % 2)
    row = np.repeat(np.arange(countries), lengths)
    levels = story.reach * (rng.permutation(np.linspace(-0.85, 0.85, countries)) + rng.uniform(-0.15, 0.15, countries))
    moves = np.concatenate([rng.permutation(np.linspace(-0.8, 0.8, length)) for length in lengths])
    moves = story.swing * rng.uniform(0.6, 1.1, countries)[row] * (moves + rng.uniform(-0.2, 0.2, len(row)))
    within = rng.uniform(*story.slope)
    between = within * rng.uniform(*one_of(rng, [(-1.3, -0.7), (1.8, 2.3)]))
    heights = story.level + between * levels + noise(rng, 1.5 * story.noise, countries)
    # The countries' own slopes differ a little, or it would hardly matter how they are weighted.
    slopes = within * rng.permutation(np.linspace(0.75, 1.25, countries))
    return story.words, {
        "country": np.array(COUNTRIES)[row],
        "year": np.concatenate([np.arange(2020 - length, 2020) for length in lengths]),
        "x": measured(story.centre + levels[row] + moves, 1),
        "y": measured(heights[row] + slopes[row] * moves + noise(rng, story.noise, len(row)), 1),
    }


# Each country's means, the values less those means, and each country's sums of their squares and products.
Within = Block(x="x", y="y", country="country", year="year")
Within.step("names", lambda country: list(dict.fromkeys(country.tolist())))


@Within.step
def x_means(x: Vector, country: Vector) -> Vector:
    r"""{% set own = x[country == names[0]] %}
    For {{ names[0] }}, $\bar x_1 = ({{ own|terms }}) / {{ len(own) }} = {{ x_means[0] }}$."""
    return panel.group_means(x, country)


@Within.step
def y_means(y: Vector, country: Vector) -> Vector:
    r"""{{ table({"Country": names, "$\\bar x_i$": x_means, "$\\bar y_i$": y_means}) }}"""
    return panel.group_means(y, country)


x_within = Within.step("x_within", lambda x, x_means, country: panel.less_own(x, x_means, country))
y_within = Within.step("y_within", lambda y, y_means, country: panel.less_own(y, y_means, country))
Within.step("row_squares", lambda x_within: x_within**2)
Within.step("row_products", lambda x_within, y_within: x_within * y_within)
squares = Within.step("squares", lambda row_squares, country: panel.group_sums(row_squares, country), valid=(0, None))
products = Within.step("products", lambda row_products, country: panel.group_sums(row_products, country))


def short_formula(x: Vector, y: Vector, x_means: Vector, y_means: Vector, country: Vector, places: int) -> Vector:
    """Σxy − n·x̄·ȳ for each country, from its rounded means."""
    means = x_means.round(places) * y_means.round(places)
    return panel.group_sums(x * y - means[panel.positions(country)], country)


products.shortcut("short_formula", short_formula)
squares.shortcut(
    "short_formula", lambda x, x_means, country, places: short_formula(x, x, x_means, x_means, country, places)
)

TOTALS = "These are totals. Divide each by the number of years in which that country is observed."
x_means.slip("totals_for_means", lambda x, country: panel.group_sums(x, country), TOTALS)
y_means.slip("totals_for_means", lambda y, country: panel.group_sums(y, country))

OVERALL = "You subtracted the mean of all the rows. Subtract from each row the mean of its own country."
x_within.slip("overall_mean_subtracted", lambda x: x - x.mean(), OVERALL)
y_within.slip("overall_mean_subtracted", lambda y: y - y.mean())

BY_YEAR = "You subtracted each year's mean across countries. Group the rows by country, not by year."
x_within.slip("year_means_subtracted", lambda x, year: panel.within(x, year), BY_YEAR)
y_within.slip("year_means_subtracted", lambda y, year: panel.within(y, year))

x_within.slip("mean_minus_value", lambda x_within: -x_within, "Your signs are reversed. Compute value minus mean.")
y_within.slip("mean_minus_value", lambda y_within: -y_within)
x_within.slip("not_demeaned", lambda x: x, "You used the original values. Subtract each country's mean first.")
y_within.slip("not_demeaned", lambda y: y)
