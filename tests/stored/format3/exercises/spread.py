
from grader import Exercise, Text

def sample(rng):
    """The marks are in the table."""
    return {"data": {"x": rng.integers(100, 999, size=40)}}

exercise = Exercise("spread", draw=sample)

@exercise.ask(weight=4)
def mean(x):
    r"""The mean, $\bar x$."""
    return x.mean()

@exercise.ask(weight=4)
def variance(x):
    """The sample variance."""
    return x.var(ddof=1)

@exercise.ask(Text(), weight=2)
def meaning():
    """What does the variance say?"""
    return "It measures spread about the mean."
