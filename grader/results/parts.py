"""From the marker's verdicts to the records that students and instructors read."""

from typing import Any

from grader.core.kinds.chosen import Chosen
from grader.core.kinds.function import Function
from grader.core.kinds.numeric import Numeric
from grader.core.reading import describe, grid_in
from grader.core.verdict import Verdict
from grader.course.question import Part
from grader.results.copying import comparable
from grader.results.finding import PartResult, short_digest

MOST_SHOWN = 300  # Characters of an answer.


def part_result(question: str, part: Part, verdict: Verdict, raw: Any, possible: float) -> PartResult:
    result = PartResult(question, part.name, verdict.status, round(verdict.credit * possible, 6), round(possible, 6))
    result.diagnosis, result.detail, result.written = verdict.diagnosis, verdict.detail, part.written
    result.credit = None if possible and verdict.credit in (0, 1) else verdict.credit
    if verdict.diagnosis:
        result.advice = part.advice(verdict)
    elif verdict.status == "carried":
        result.advice = "This follows from an earlier mistake. There is no new one here."
    elif isinstance(part.kind, Chosen) and not verdict.credit and part.kind.is_guess(part.form, verdict.answer):
        result.advice = "A list in which every answer is the same earns nothing."
    if verdict.status == "pending":
        result.answer = verdict.answer
    elif verdict.status != "missing":
        result.answer = "a function" if isinstance(part.kind, Function) and verdict.answer else _shown(raw)
    if result.answer.endswith("…") and not part.written:
        result.unseen = short_digest(repr(raw))
    if isinstance(part.kind, Numeric) and verdict.unexplained:
        result.unexplained = comparable(verdict.answer, part.form.places)
    return result


def _shown(raw: Any) -> str:
    if grid_in(raw):
        rows = [{"labels": raw["columns"], "values": cells} for cells in raw["cells"][:MOST_SHOWN]]
        if all(raw[axis] == [[str(place)] for place in range(len(raw[axis]))] for axis in ("labels", "columns")):
            return _shown(raw["cells"])  # An array, or a list of lists, to which the student gave no labels.
        return _shown({"labels": raw["labels"], "values": rows})
    if isinstance(raw, dict) and all(isinstance(raw.get(key), list) for key in ("labels", "values")):
        labels = (" ".join(map(str, label)) if isinstance(label, list) else label for label in raw["labels"])
        pairs = zip(labels, raw["values"][:MOST_SHOWN], strict=False)
        text = f"{{{', '.join(f'{label}: {_shown(value)}' for label, value in pairs)}}}"
    elif isinstance(raw, dict):
        return _shown(raw["set"]) if "set" in raw else describe(raw)
    elif isinstance(raw, list):
        text = f"[{', '.join(map(_shown, raw[:MOST_SHOWN]))}]"
    else:
        text = "..." if raw is None else f"{raw + 0.0:.10g}" if isinstance(raw, float) else repr(raw)
    return shortened(text)


def shortened(text: str) -> str:
    return text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}…"
