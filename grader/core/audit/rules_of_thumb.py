"""Students who know no statistics, and pick an option by the look of it."""

from difflib import SequenceMatcher

ALIKE = 0.05  # Options whose scores differ by less than this share look the same, and get an equal chance.


def hit_rates(texts: list[str], right: int) -> dict[str, float]:
    """For each rule of thumb, its chance of picking the right option among these."""
    words = [text.casefold().split() for text in texts]
    scores = {
        "the longest": [float(len(text)) for text in texts],
        "the shortest": [1 / max(len(text), 1) for text in texts],
        "the one most like the others": [
            sum(SequenceMatcher(None, own, other).ratio() for other in words if other is not own) for own in words
        ],
    }
    rates = {}
    for rule, each in scores.items():
        picked = [index for index, score in enumerate(each) if score >= (1 - ALIKE) * max(each)]
        rates[rule] = (right in picked) / len(picked)
    return rates
