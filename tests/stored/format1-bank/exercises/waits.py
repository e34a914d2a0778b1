import pandas as pd

from grader import Choice, Exercise, Match, Order, Pick, Select, TrueFalse


def waits(rng, n=8):
    """A clinic aims at a mean wait of {{ target }} minutes.

    {{ table({"Minutes": minutes}) }}
    """
    return {"data": {"minutes": rng.uniform(5, 45, n).round(1)}, "target": rng.integers(20, 31)}


exercise = Exercise("waits", draw=waits)


@exercise.require
def not_on_target(mean, target):
    return abs(mean - target) > 2


@exercise.ask()
def mean(minutes):
    """The mean wait."""
    return minutes.mean()


@exercise.ask()
def extremes(minutes):
    """The shortest wait and the longest."""
    return pd.Series({"shortest": minutes.min(), "longest": minutes.max()})


@exercise.ask(Choice("longer", "shorter"))
def direction(mean, target):
    """Are the waits longer or shorter than the aim?"""
    return "longer" if mean > target else "shorter"


@exercise.ask(Pick())
def advice(mean, target):
    """What should the clinic do?"""
    return {"Hire a nurse.": mean > target, "Change nothing.": mean < target, "Close down.": False}


@advice.slip
def too_drastic():
    """That goes too far."""
    return "Close down."


@exercise.ask(Select())
def centres():
    """Which measure the centre?"""
    return {"The mean": True, "The median": True, "The range": False, "The variance": False}


@exercise.ask(TrueFalse())
def claims():
    """True or false?"""
    return {"A wait can be negative.": False, "A mean has units.": True, "A range can be zero.": True}


@exercise.ask(Match())
def units():
    """Match each to its unit."""
    return {"Mean": "minutes", "Variance": "squared minutes", "Count": "patients"}


@exercise.ask(Order())
def method():
    """Put the steps to a variance in order."""
    return ["Find the mean.", "Subtract it.", "Square.", "Average."]
