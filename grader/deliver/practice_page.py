"""The page that `covary practice` writes: many variants, each with the marker's verdicts for its script to look up."""

import base64
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from grader import parallel
from grader.core.accepted import Choices, Entry, LeftOut, Numbers, accepted
from grader.core.reserved import fingerprint
from grader.core.verdict import Verdict
from grader.course import bank
from grader.course.medium import SCREEN
from grader.course.practice_variants import check_enough_variants, practice_variant
from grader.course.question import Part, Question
from grader.errors import InputError
from grader.files import write_pieces
from grader.templating import markdown, render, stream


@dataclass(frozen=True)
class Shown:
    """One variant on the page."""

    seed: int
    fingerprint: int
    html: Markup
    left_out: dict[str, str]  # Parts that the page cannot check, with the reasons.
    checked: int


def write_practice_page(name: str, course: Path, variants: int, out: Path, jobs: int) -> tuple[int, dict[str, str]]:
    """Returns how many different variants it has, and the parts that it leaves out of any."""
    exercise = bank.load(name, course)
    check_enough_variants(exercise)
    drawn = sorted(parallel.each(partial(_shown, name, course), range(1, variants + 1), jobs), key=lambda v: v.seed)
    distinct = list({each.fingerprint: each for each in drawn}.values())
    if not any(each.checked for each in distinct):
        raise InputError(f"a page can check no part of {name}. Leave --out out, to get a practice notebook.")
    write_pieces(out, stream("practice_page.html", course, title=exercise.title, variants=distinct))
    return len(distinct), _left_out(distinct)


def _left_out(variants: list[Shown]) -> dict[str, str]:
    reasons = {part: reason for each in variants for part, reason in each.left_out.items()}
    for part in reasons:
        if (affected := sum(part in each.left_out for each in variants)) < len(variants):
            reasons[part] += f". That is so in {affected} of its {len(variants)} variants"
    return reasons


def _shown(exercise: str, course: Path, seed: int) -> Shown:
    variant = practice_variant(bank.load(exercise, course), seed)
    question = Question(variant, 1, f"{exercise.replace('/', '-')}-{seed}", SCREEN)
    found = {name: _accepted(part) for name, part in question.parts.items()}
    left_out = {name: each.reason for name, each in found.items() if isinstance(each, LeftOut)}
    keys = {n: _Key(question.parts[n]).of(each) for n, each in found.items() if not isinstance(each, LeftOut)}
    files = {file: base64.b64encode(content).decode() for file, content in question.attachments.items()}
    context = {"question": question, "accepted": found, "left_out": left_out, "keys": keys, "files": files}
    html = Markup(render("practice_variant.html", course, **context))
    return Shown(seed, fingerprint(variant), html, left_out, len(keys))


def _accepted(part: Part) -> Numbers | Choices | LeftOut:
    return LeftOut(part.left_out) if part.left_out else accepted(part.variant, part.name)


class _Key:
    """A part's verdicts as the script reads them. Each is listed once, and referred to by its number."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.numbers: dict[Verdict, int] = {}

    def of(self, found: Numbers | Choices) -> dict[str, Any]:
        key: dict[str, Any]
        if isinstance(found, Choices):
            places = {option: str(place) for place, option in enumerate(found.options)}
            listed = found.verdicts.items()
            key = {"answers": {" ".join(map(places.__getitem__, answer)): self._number(v) for answer, v in listed}}
        else:
            key = {
                "entries": list(map(self._intervals, found.entries)),
                "routes": [list(map(self._intervals, route)) for route in found.routes],
                "slips": [(self._number(verdict), spans) for verdict, spans in found.slips],
                "percent": self.part.kind.expected(self.part.form).get("percent", False),
                "pValue": found.is_p_value,
            }
        return key | {"verdicts": list(map(self._said, self.numbers))}

    def _intervals(self, entry: Entry) -> list[tuple[float, float, int]]:
        return [(float(each.low), float(each.high), self._number(each.verdict)) for each in entry.intervals]

    def _number(self, verdict: Verdict) -> int:
        return self.numbers.setdefault(verdict, len(self.numbers))

    def _said(self, verdict: Verdict) -> dict[str, Any]:
        advice = markdown(self.part.advice(verdict)) + escape(verdict.detail)
        return {"right": verdict.status == "correct", "diagnosis": verdict.diagnosis, "advice": str(advice)}
