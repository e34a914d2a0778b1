"""Marking one question: read each answer, explain it, and then give credit."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from grader.core.credit import Policy, credit
from grader.core.explain import explain
from grader.core.reading import Misread, is_blank
from grader.core.tolerance import MARGIN
from grader.core.variant import Variant
from grader.core.verdict import Verdict


@np.errstate(all="ignore")
def mark_question(
    variant: Variant,
    raws: Mapping[str, Any],
    *,
    own_givens: bool = True,
    carry_credit: float = 1.0,
    margin: float = MARGIN,
) -> dict[str, Verdict]:
    """A verdict for each part, in the handout's order. `raws` holds plain, untrusted values."""
    verdicts: dict[str, Verdict] = {}
    answers: dict[str, Any] = {}
    for part, kind in variant.parts.items():
        verdicts[part] = Verdict("missing")
        if is_blank(raws.get(part)):
            continue
        try:
            answer = kind.read(variant.forms[part], raws[part])
        except Misread as error:
            verdicts[part] = Verdict("unreadable", detail=str(error))
        else:
            verdicts[part] = Verdict("pending", answer=answer)
            answers |= {} if kind.by_person else {part: answer}
    credited = credit(explain(variant, answers, margin), variant.exercise.ancestors, Policy(carry_credit, own_givens))
    return verdicts | {part: replace(verdict, answer=answers[part]) for part, verdict in credited.items()}
