"""The written answers that people mark: a page for each question, and the rows that are still to fill."""

from pathlib import Path

from grader.errors import InputError
from grader.files import write_pieces
from grader.names import safe_name
from grader.pools import part_in
from grader.results.ledger import Ledger
from grader.results.marks import EVERYONE, HEADER, Mark, MarksReader
from grader.tables import cell_text, write_csv
from grader.templating import stream


def write_answers_to_mark(ledger: Ledger, questions: list[str], title: str, course: Path | None) -> dict[str, str]:
    """Returns each question's page."""
    folder = ledger.folder.pending.parent
    pages = {question: f"{safe_name(question)}.html" for question in questions}
    marks_file = ledger.marks_file.relative_to(ledger.marks_file.parent.parent).as_posix()
    context = {"title": title, "marks_file": marks_file, "pictures_of": ledger.folder.pictures}
    for question, page in pages.items():
        answers = (
            (result, part)
            for result in ledger.results()
            for part in result.parts
            if part.written and part.question == question and part.answer
        )
        write_pieces(folder / page, stream("written.html", course, question=question, answers=answers, **context))
    for stale in {file.name for file in folder.glob("*.html")} - set(pages.values()):
        (folder / stale).unlink()
    if pages:
        _write_pending(ledger)
    return pages


def _write_pending(ledger: Ledger) -> None:
    """Marks that are typed into this very file count, and stay in it until another marks file has them."""
    file = ledger.folder.pending
    try:  # Again, since a person may have saved it during the grading.
        reader = MarksReader(ledger.students, ledger.rules.possible, ledger.rules.exercise_of)
        typed = reader.read(file) if file.exists() else []
    except InputError:
        return  # It is somebody's work, and the next grading says what is wrong with it.
    elsewhere = {_said(mark) for mark in ledger.decisions.rows if mark.file != file}
    kept = [mark for mark in typed if _said(mark) not in elsewhere]
    taken = {(mark.student, mark.place) for mark in kept}
    waiting = [
        Mark(result.student, *part.place)
        for result in ledger.results()
        for part in result.parts
        if part.status == "pending" and part.possible and (result.student, part.place) not in taken
    ]
    order = {student: number for number, student in enumerate(ledger.students)}
    rows = sorted([*kept, *waiting], key=lambda mark: order.get(mark.student, -1))
    write_csv(
        file,
        HEADER,
        ([mark.student, mark.question, _typed_part(mark), _typed_score(mark), mark.comment] for mark in rows),
    )


def _said(mark: Mark) -> tuple[object, ...]:
    return mark.student, mark.place, mark.score, mark.word, mark.out_of, mark.comment


def _typed_part(mark: Mark) -> str:
    return mark.part if mark.student == EVERYONE else part_in(mark.part)


def _typed_score(mark: Mark) -> str:
    if mark.score is None:
        return mark.word
    return cell_text(mark.score) + ("" if mark.out_of is None else f" of {cell_text(mark.out_of)}")
