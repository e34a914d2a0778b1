"""Whether answers show work on the student's own data. Carrying needs it, as copied numbers follow too."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from grader.core.explain import Explanation, explain
from grader.core.kinds.kind import Evidence
from grader.core.kinds.numeric import Numeric
from grader.core.variant import Variant

# A coincidence that all of these lack is so rare that it favours about 1 copier in 80 at the most.
MOST_CLASSMATES = 30


def shows_own_work(
    variant: Variant,
    answers: Mapping[str, Any],
    explanations: Mapping[str, Explanation],
    classmates: Iterable[Variant],
    margin: float,
) -> bool:
    """A match that is more than chance, or an answer that follows on this student's data and on no classmate's.

    An intercept from a wrong slope and the true means is such an answer. A t that is just b over se is not.
    """
    if _has_telling_match(variant, explanations):
        return True
    wrong = {part: answers[part] for part, found in explanations.items() if found.cause != "right"}
    parts, compared = {part for part, found in explanations.items() if found.follows_to_the_digit}, False
    for classmate in itertools.islice(classmates, MOST_CLASSMATES if parts else 0):
        alike = {part: answer for part, answer in wrong.items() if _asked_alike(part, variant, classmate)}
        theirs = explain(classmate, alike, margin).items()
        parts -= {part for part, found in theirs if found.cause == "follows" or found.evidence == Evidence.STRONG}
        if not parts:
            return False
        compared = True
    return compared


def _has_telling_match(variant: Variant, explanations: Mapping[str, Explanation]) -> bool:
    """Two weak matches will do, unless one is worked out from the other and so repeats the same coincidence."""
    ancestors = variant.exercise.ancestors
    evidence = {part: found.evidence for part, found in explanations.items() if not _counts_rows(variant, part)}
    weak = [part for part, strength in evidence.items() if strength == Evidence.WEAK]
    return Evidence.STRONG in evidence.values() or any(
        one not in ancestors[other] and other not in ancestors[one] for one, other in itertools.combinations(weak, 2)
    )


def _counts_rows(variant: Variant, part: str) -> bool:
    """Such as n or the degrees of freedom, which the whole class may share."""
    value = variant.direct.derive(part)[0].numbers
    return value is not None and not value.ndim and value % 1 == 0 and 0 <= value <= variant.most_rows


def _asked_alike(part: str, one: Variant, other: Variant) -> bool:
    kind, theirs = one.parts[part], other.parts.get(part)
    if not isinstance(kind, Numeric) or not isinstance(theirs, Numeric):
        return False
    return kind.expected(one.forms[part]) == theirs.expected(other.forms[part])
