"""One student's answers from a table. No code runs."""

import re
from functools import cache, cached_property
from typing import Any

from grader.core.kinds.numeric import Numeric
from grader.core.reading import COMMA_HINT, Misread, describe
from grader.core.variant import Variant
from grader.course.medium import PAPER, SCREEN
from grader.course.question import Part, Question
from grader.course.sheet import Sheet
from grader.grading.sheet_marker import FLAGGED_DIAGNOSES, SheetMarker
from grader.grading.typed_values import Mangled, TypedValue, has_decimal_commas
from grader.intake.answer_columns import Asked, Layout, Layouts
from grader.intake.submission import Typed
from grader.people import some_of
from grader.results.finding import Finding, PartResult
from grader.results.holds import Hold
from grader.results.parts import shortened
from grader.results.passages import passages

MEDIA = {"paper": PAPER, "screen": SCREEN}
_BLANK_ENTRY = re.compile(rf"Expected [^.]*, but found {re.escape(describe(None))}\.")


def layouts_of(sheet: Sheet) -> Layouts:
    known: dict[tuple[int, str], Layout] = {}

    def of_question(own: Sheet, student: str, number: int) -> Layout:
        place = number, own.key.asked_of(student, number).exercise
        for question in () if place in known else own.questions(student):
            layout = tuple(Asked(part.variable, part.label, _has_entries(part)) for part in question.parts.values())
            known[question.number, own.key.asked_of(student, question.number).exercise] = layout
        return known[place]

    def of(student: str, code: str) -> Layout:
        own = sheet.with_variant(student, code) if code in sheet.spares else sheet
        return tuple(asked for number in range(len(own.key.asked)) for asked in of_question(own, student, number + 1))

    @cache
    def offered() -> Layout:
        ids = [*(student.id for student in sheet.key.everyone), *sheet.spares.values()]
        return tuple(dict.fromkeys(asked for student in ids for asked in of(student, "")))

    return Layouts(of, offered, tuple(sheet.spares))


def _has_entries(part: Part) -> bool:
    return not {"length", "labels", "rows"}.isdisjoint(part.kind.expected(part.form))


class TableMarker(SheetMarker):
    def __init__(self, sheet: Sheet, student: str, codes: dict[str, str], variant: str, medium: str = "") -> None:
        super().__init__(sheet.with_variant(student, variant) if variant else sheet, student, codes)
        self.medium = medium

    @cached_property
    def questions(self) -> list[Question]:
        return self._questions_in(self.medium)

    def _questions_in(self, medium: str) -> list[Question]:
        return self.sheet.questions_from(self._variants, self.student, MEDIA[medium])

    @cached_property
    def _variants(self) -> list[Variant]:
        return self.sheet.variants(self.student)

    @property
    def _on_paper(self) -> str:
        return f"(Not typed. It is on the paper with the code {self.sheet.key.code(self.student)}.)"

    def mark_typed(self, typed: Typed, finding: Finding) -> None:
        is_printed = not typed.online and self.sheet.key.code(self.student) in self.sheet.printed.left_out
        beyond = self._beyond_paper(typed) if is_printed else []
        self.medium = finding.medium = "paper" if is_printed and not beyond else "screen"
        finding.right = self.right_numbers()
        finding.holds += [Hold(cause, subject) for cause, subject in typed.doubts]
        singles = (typed.answers.get(part.variable, {}) for part in self.parts if not _has_entries(part))
        entries = (text for cells in typed.answers.values() for entry, text in cells.items() if entry)
        commas = has_decimal_commas([*(cells.get("", "") for cells in singles), *entries])
        for question in self.questions:
            self._mark_row(question, typed, commas, finding)
        is_right = {part.variable: part.status == "correct" for part in finding.parts}
        if beyond and not any(is_right[part.variable] for part in beyond):  # It may be in the wrong column.
            finding.holds.append(Hold("cell", f"an answer to {beyond[0].label}, which their paper did not ask,"))
        if lacking := [part.variable for part in finding.parts if not part.written and _lacks(typed, part.variable)]:
            finding.holds.append(Hold("no_column", some_of(lacking), lacking))
        finding.flags += sorted(FLAGGED_DIAGNOSES & {part.diagnosis for part in finding.parts})
        written = [part for part in finding.parts if part.written and part.answer not in ("", self._on_paper)]
        wording = [text for question in self.questions for text in (question.text, *(p.prompt for p in question.asked))]
        finding.passages = passages(
            (("text", p.question, p.answer) for p in written), "\n".join(wording) if written else ""
        )
        finding.flags += ["parts_left_off"] * bool(finding.left_off)
        finding.status = "graded"

    def _beyond_paper(self, typed: Typed) -> list[Part]:
        """The answered parts that their paper lacks, which show that the student worked from something else.

        A result that the paper prints shows nothing: a typist may copy it with the rest.
        """
        pairs = zip(*(_parts(self._questions_in(medium)) for medium in MEDIA), strict=True)
        beyond = (paper for paper, screen in pairs if paper.left_out and not paper.supplied and not screen.left_out)
        return [part for part in beyond if re.search(r"\w", "".join(typed.answers.get(part.variable, {}).values()))]

    def _mark_row(self, question: Question, typed: Typed, commas: bool, finding: Finding) -> None:
        raws: dict[str, Any] = dict.fromkeys(question.parts)
        problems: dict[str, Exception] = {}
        for part in question.asked:
            is_typed = any(typed.answers.get(part.variable, {}).values())
            was_skipped = self.medium == "screen" and part.variable in typed.answers.keys() - set(typed.unused)
            if part.written and not is_typed and not was_skipped:
                raws[part.name] = self._on_paper
                continue
            try:
                value = TypedValue(part.kind, part.form, part.variant.value(part.name), commas)
                raws[part.name] = value.raw(typed.answers.get(part.variable, {}))
            except (Mangled, Misread) as problem:
                problems[part.name] = problem
        for marked in self.mark_answers(question, raws, finding):
            part = question.parts[marked.part]
            if part.left_out:
                finding.left_off.append(marked.place)
                finding.rubrics.pop(part.variable, None)
                continue
            finding.parts.append(marked)
            if not part.written:
                finding.holds += _as_typed(marked, part, typed, raws[part.name], problems.get(part.name))
        if left_off := [part for part in question.parts.values() if part.left_out]:
            labels = ", ".join(part.label for part in left_off)
            finding.notes.append(f"You were not asked {labels}, and lose nothing by that.")


def _parts(questions: list[Question]) -> list[Part]:
    return [part for question in questions for part in question.parts.values()]


def _lacks(typed: Typed, variable: str) -> bool:
    return variable not in typed.answers or variable in typed.untyped


def _as_typed(marked: PartResult, part: Part, typed: Typed, raw: Any, problem: Exception | None) -> list[Hold]:
    """Puts the result in the table's terms. Returns a hold if the fault may be the typist's or the spreadsheet's."""
    variable = part.variable
    if _lacks(typed, variable):
        marked.detail = "The table of answers has nothing for this part yet."
        return []
    text = "; ".join(filter(None, typed.answers[variable].values()))
    if problem or marked.status != "missing":
        marked.answer = shortened(text)
    marked.detail = _BLANK_ENTRY.sub("An entry is blank.", marked.detail.replace(COMMA_HINT, ""))
    if isinstance(raw, float) and marked.status != "correct" and re.search(r"\d[.,]\d{3}$", text) and "," in text:
        marked.detail = f"This was read as {raw:.10g}. {marked.detail}".strip()
    if isinstance(problem, Mangled):
        marked.status, marked.detail = "unreadable", f"The table has {str(problem).rstrip(',')}."
        return [Hold("cell", f"{problem} under {part.label}", [variable])]
    if problem:
        marked.status, marked.detail = "unreadable", str(problem)
    if marked.diagnosis == "parts_swapped":
        return [Hold("cell", f"the answer to {part.label} exchanged with another", [variable])]
    is_unread = marked.status == "unreadable" or (marked.share < 1 and _has_unread_entry(part, raw))
    is_only_words = isinstance(part.kind, Numeric) and not re.search(r"[\d?]", text)  # Such as "no idea".
    hold = Hold("cell", f"an answer that cannot be read under {part.label}", [variable])
    return [hold] if is_unread and not is_only_words else []


def _has_unread_entry(part: Part, raw: Any) -> bool:
    if isinstance(part.kind, Numeric):
        entries = [cell for row in raw["cells"] for cell in row] if isinstance(raw, dict) else raw
        return isinstance(entries, list) and any(isinstance(entry, str) for entry in entries)
    if not isinstance(raw, list):
        return False
    return part.kind.read(part.form, raw).count(None) > raw.count(None) if any(raw) else False
