"""Statements to judge. Each has a true and a false form that look alike, so that only knowing the subject helps."""

from collections.abc import Sequence
from typing import NamedTuple

from numpy.random import Generator

from exercises._samples import Words, some_of
from grader import Option

DEALT = 4


class Claim(NamedTuple):
    name: str
    text: str  # With ___ where the two forms differ.
    true: str
    false: str
    why: str

    def put(self, truth: bool) -> Option:
        true, false = (self.text.replace("___", words) for words in (self.true, self.false))
        verdict = "True." if truth else "False. It should say:"
        return Option(self.name, true if truth else false, why=f"{verdict} “{true}” {self.why}")


def dealt(rng: Generator, claims: Sequence[Claim]) -> Words:
    """For the story: which claims a student gets, and which of them in their true form. Some are, and some are not."""
    truths = rng.permutation([True, False, *(rng.random(DEALT - 2) < 0.5)])
    return {"claims": dict(zip(some_of(rng, (claim.name for claim in claims), DEALT), truths, strict=True))}


def judged(story: Words, claims: Sequence[Claim]) -> dict[Option, bool]:
    """The value of a `TrueFalse` part."""
    return {claim.put(truth): truth for claim in claims if (truth := story["claims"].get(claim.name)) is not None}
