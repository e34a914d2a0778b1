"""A test's decision, from its p-value."""

from grader.core.block import Block
from grader.core.kinds.choice import Choice

Decision = Block("p", level=0.05)
WORDS = Choice("yes", "no", synonyms={"yes": ["reject", "significant"], "no": ["do not reject", "not significant"]})


@Decision.step(kind=WORDS)
def reject(p: float, level: float) -> str:
    """{% if reject == "yes" %}Yes: $p$ is below {{ level }}, so the sample is evidence against $H_0$.
    {%- else %}No: $p$ is not below {{ level }}. That does not show that $H_0$ is true.{% endif %}"""
    return "yes" if p < level else "no"


reject.slip(
    "decision_reversed",
    lambda p, level: "no" if p < level else "yes",
    "Your decision does not follow from the test. Compare $p$ with the level: which size counts against $H_0$?",
)
