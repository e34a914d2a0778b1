"""What goes into Gradescope's `results.json`."""

import re
from typing import Any

from grader.deliver.check_cell import checks_of
from grader.deliver.selfchecks import NOT_A_GRADE, findings, problems
from grader.grading.sheet_marker import SheetMarker
from grader.integrations.gradescope.settings import Settings
from grader.maths import DRAWN_MATHS
from grader.results.flags import FLAGS
from grader.results.holds import describe
from grader.results.result import Result
from grader.run.job import Run
from grader.templating import render

OUR_FAULT = "Grading failed through no fault of yours. Please tell your instructor."

Entry = dict[str, Any]


def not_graded(message: str, for_instructor: str = "") -> Entry:
    """Gradescope has no result without a score, so the text must say that this 0 is none."""
    text = f"{message}\nThis submission has not been graded. The 0 is not a mark."
    tests = [_text("Not graded", text, "visible") | {"status": "failed"}]
    tests += [_text("For the instructor", for_instructor, "hidden")] if for_instructor else []
    return {"score": 0, "stdout_visibility": "hidden", "tests": tests}


def graded(result: Result, run: Run, marker: SheetMarker, run_notes: list[str], settings: Settings) -> Entry:
    """Only `run_notes` and the self-checks show at once. Nothing in them depends on whether an answer is right."""
    tests = [_self_checks(marker, run)]
    if run_notes:
        tests.append(_text("Notes on your notebook", "\n".join(run_notes), "visible"))
    total = [note for note in result.notes if note not in run_notes]
    total += ["Your instructor has set the total."] if result.override is not None else []
    total += ["Written answers are marked by a person, and are not in this total yet."] if result.pending else []
    total += ["Some marks were lost in a way that may not be your fault. Ask your instructor."] if result.holds else []
    if total or result.comment:
        tests.append(_text("Notes on your total", "\n".join([*total, result.comment]).strip(), settings.visibility))
    course = marker.sheet.course
    for question in marker.questions:
        parts = [part for part in result.parts if part.question == question.name]
        page = render("gradescope/question.html", course, question=question, parts=parts)
        tests.append(
            _html(f"Question {question.number}. {question.title}", page, settings.visibility)
            | {"score": round(sum(p.score for p in parts), 4), "max_score": round(sum(p.possible for p in parts), 4)}
        )
        if settings.solutions:
            page = render("gradescope/solution.html", course, question=question)
            tests.append(_html(f"Question {question.number}: worked solution", page, "after_published"))
    # A hidden test would hide the total too, and only staff see what is printed.
    reasons = [f"held: {describe(hold.cause, hold.subject, 1)}" for hold in result.holds]
    print(*(f"{flag}: {FLAGS[flag]}" for flag in result.flags), *map(ascii, reasons), sep="\n")
    return {"score": result.score, "visibility": settings.visibility, "stdout_visibility": "hidden", "tests": tests}


def _self_checks(marker: SheetMarker, run: Run) -> Entry:
    checks = {question.name: checks_of(question) for question in marker.questions}
    # A function that returned nothing but `...` is still the handout's own.
    raws = run.answers | {name: None for name, values in run.returned.items() if all(v is None for v in values)}
    text = "\n".join([*(findings(name, each, raws) for name, each in checks.items()), NOT_A_GRADE])
    failed = any(problems(each, raws) for each in checks.values())
    return _text("Self-checks", text, "visible") | {"status": "failed" if failed else "passed"}


def _text(name: str, text: str, visibility: str) -> Entry:
    return {"name": name, "output": text, "output_format": "text", "visibility": visibility}


def _html(name: str, page: str, visibility: str) -> Entry:
    # Gradescope sanitises HTML. Without its tags MathML is a jumble, whereas TeX can be read even if it is not drawn.
    page = re.sub(DRAWN_MATHS, r"$$\1$$", page)
    return {"name": name, "output": page, "output_format": "html", "visibility": visibility}
