"""The written answers that people mark: a page for each question, and the rows that are still to fill."""

from pathlib import Path

from grader.files import write_pieces
from grader.names import safe_name
from grader.results.ledger import Ledger
from grader.results.pending import write_pending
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
        write_pending(ledger)
    return pages
