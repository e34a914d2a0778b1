"""The one policy that turns explanations into credit."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.core.bands import Basis
from grader.core.explain import Explanation
from grader.core.verdict import Verdict


@dataclass(frozen=True)
class Policy:
    carry_credit: float = 1.0
    own_givens: bool = True  # False if the student worked on edited data, or in a classmate's notebook.


def credit(explanations: Mapping[str, Explanation], own_work: bool, policy: Policy) -> dict[str, Verdict]:
    carried = {
        Basis.SOUND: 1.0,
        Basis.EXPLAINED: float(own_work),
        Basis.UNEXPLAINED: float(own_work and policy.own_givens),
        Basis.INVENTED: float(own_work and policy.own_givens) / 2,
    }
    return {part: _verdict(found, carried, own_work, policy) for part, found in explanations.items()}


def _verdict(found: Explanation, carried: Mapping[Basis, float], own_work: bool, policy: Policy) -> Verdict:
    if found.cause == "right":
        return Verdict("correct", 1.0)
    shares = {basis: share for basis, share in found.shares.items() if basis or own_work or not found.lucky}
    worth = [share * carried[basis] * (policy.carry_credit if basis else 1) for basis, share in shares.items()]
    earned = max(worth, default=0.0)
    if found.cause == "follows":
        factor = max(carried[basis] for basis, share in shares.items() if share == 1)
        if not factor:
            return Verdict("wrong", earned, "not_carried")
        return Verdict("carried", earned, "" if factor == 1 else "half_carried")
    if earned == 1:  # Only entries that earn nothing are off, such as those that the handout shows.
        return Verdict("correct" if shares.get(Basis.SOUND) == 1 else "carried", earned, detail=found.detail)
    return Verdict("wrong", earned, found.diagnosis, found.declared, found.detail, unexplained=found.cause == "none")
