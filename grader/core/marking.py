"""Marking one question: read each answer, explain it, and then give credit."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from grader.core.credit import Policy, credit
from grader.core.explain import explain
from grader.core.own_work import shows_own_work
from grader.core.reading import LabelMissing, Misread, is_blank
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
    classmates: Iterable[Variant] = (),
) -> dict[str, Verdict]:
    """A verdict for each part, in the handout's order. `raws` holds plain, untrusted values.

    `classmates` are other students' variants of the question. They are only read when carrying depends on them.
    """
    verdicts: dict[str, Verdict] = {}
    answers: dict[str, Any] = {}
    for part, kind in variant.parts.items():
        verdicts[part] = Verdict("missing")
        if is_blank(raws.get(part)):
            continue
        try:
            answer = kind.read(variant.forms[part], raws[part])
        except Misread as error:
            verdicts[part] = _misread(Verdict("unreadable"), error)
        else:
            verdicts[part] = Verdict("pending", answer=answer)
            answers |= {} if kind.by_person else {part: answer}
    found = explain(variant, answers, margin)
    own_work = shows_own_work(variant, answers, found, classmates, margin)
    for part, verdict in credit(found, own_work, Policy(carry_credit, own_givens)).items():
        verdicts[part] = replace(verdict, answer=answers[part])
        if verdict.unexplained and not verdict.diagnosis:
            try:
                variant.parts[part].read(variant.forms[part], raws[part], gaps=False)
            except Misread as error:
                verdicts[part] = _misread(verdicts[part], error)
    return verdicts


def _misread(verdict: Verdict, error: Misread) -> Verdict:
    diagnosis = "labels_missing" if isinstance(error, LabelMissing) else ""
    return replace(verdict, diagnosis=diagnosis, detail=f"{error} {verdict.detail}".strip())
