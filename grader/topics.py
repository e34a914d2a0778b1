"""The topics by which exercises are listed."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

# One for each week of an introductory course in statistics and econometrics.
TOPICS = (
    "Describing data",
    "Probability",
    "Sampling",
    "Hypothesis tests",
    "Correlation",
    "Simple regression",
    "Regression inference",
    "Multiple regression",
    "Functional form",
    "Diagnostics",
    "Panels and causality",
    "Further models",
)
NO_TOPIC = "Other"
_USUAL = {topic.casefold(): topic for topic in (*TOPICS, NO_TOPIC)}


def by_topic(items: Iterable[T], topic_of: Callable[[T], str]) -> dict[str, list[T]]:
    """The course's topics in their order, then an author's own, then whatever has none."""
    groups: dict[str, list[T]] = {topic: [] for topic in TOPICS}
    for item in items:
        topic = topic_of(item).strip() or NO_TOPIC
        groups.setdefault(_USUAL.get(topic.casefold(), topic), []).append(item)
    groups[NO_TOPIC] = groups.pop(NO_TOPIC, [])
    return {topic: group for topic, group in groups.items() if group}
