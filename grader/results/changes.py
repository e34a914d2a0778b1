"""Saying whose score a grading changed, and why."""

from msgspec import Struct

from grader.results.result import Result


class Shown(Struct, array_like=True):
    score: float | None
    status: str
    notebook: str
    parts: dict[str, tuple[str, float]]
    penalty: float
    override: float | None
    is_held: bool
    is_pending: bool | None = None  # Earlier releases did not keep it.

    @classmethod
    def of(cls, result: Result) -> "Shown":
        parts: dict[str, tuple[str, float]] = {part.variable: (part.status, part.score) for part in result.parts}
        totals = (result.penalty, result.override, bool(result.holds), result.pending)
        return cls(result.score, result.status, result.notebook, parts, *totals)

    @property
    def waits_for_marks(self) -> bool:
        if self.is_pending is None:
            return self.override is None and any(status == "pending" for status, _ in self.parts.values())
        return self.is_pending


class Change(Struct):
    before: float | None
    after: float | None
    reason: str


def change_between(before: Shown, after: Result) -> Change | None:
    if (before.score, before.is_held) == (after.score, bool(after.holds)):
        return None
    reasons = ["another file was handed in"] if before.notebook and after.notebook not in ("", before.notebook) else []
    if before.status != after.status:
        reasons.append(f"{before.status} -> {after.status}")
    if before.is_held != bool(after.holds):
        reasons.append("held" if after.holds else "no longer held")
    for part in after.parts:
        status, score = before.parts.get(part.variable, (part.status, part.score))
        if score != part.score:
            how = "marked by a person" if part.by_person else "points" if status == part.status else ""
            if status != part.status == "pending" and "changed_since_marked" not in after.flags:
                how = "its mark is no longer in any marks file"
            reasons.append(f"{part.variable}: {how or f'{status} -> {part.status}'}, {score:g} -> {part.score:g}")
    if before.penalty != after.penalty:
        reasons.append(f"late penalty {before.penalty:g} -> {after.penalty:g}")
    if before.override != after.override:
        reasons.append("the total that a person set, or its scale, changed")
    return Change(before.score, after.score, "; ".join(reasons))
