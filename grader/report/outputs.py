"""The files about the whole class."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.files import write_pieces
from grader.intake.collect import Unmatched
from grader.names import safe_name
from grader.report.junit import junit
from grader.report.tally import Tally
from grader.results.copying import find_evidence
from grader.results.flags import FLAGS
from grader.results.marks import HEADER as MARKS_HEADER
from grader.results.result import Result
from grader.tables import has_headings, read_table, write_csv
from grader.templating import stream

Results = Callable[[], Iterable[Result]]  # Each call reads them afresh, so that no file needs all in memory.


class Row(NamedTuple):
    """The few fields of each student that are kept in memory, for the report and grades.csv."""

    student: str
    name: str
    status: str
    score: float | None
    possible: float
    flags: list[str]
    problem: str


def write_outputs(
    out: Path, stored: Results, title: str, total: float, unmatched: Sequence[Unmatched], course: Path | None
) -> Tally:
    evidence = find_evidence(stored)
    suspects = {found.student for found in evidence}
    tally = Tally()

    def results() -> Iterator[Result]:
        for result in stored():
            result.flags += ["copy_evidence"] if result.student in suspects else []
            yield result

    rows: list[Row] = []

    def part_rows() -> Iterator[tuple[str | float, ...]]:
        for result in results():
            tally.add(result)
            rows.append(
                Row(
                    result.student,
                    result.name,
                    result.status,
                    result.score,
                    result.possible,
                    result.flags,
                    result.problem,
                )
            )
            for part in result.parts:
                yield result.student, part.question, part.part, part.status, part.score, part.possible, part.diagnosis

    write_csv(
        out / "parts.csv", ["student", "question", "part", "status", "score", "possible", "diagnosis"], part_rows()
    )
    write_pieces(out / "junit.xml", junit(stored(), title))
    written = _write_answers_to_mark(out / "written", stored, sorted(tally.written), title, course)
    context = {"title": title, "total": total, "tally": tally, "unmatched": unmatched, "flags": FLAGS}
    report = stream("report.html", course, rows=rows, evidence=evidence, written=written, **context)
    write_pieces(out / "report.html", report)
    write_pieces(out / "summary.md", stream("summary.md", course, **context))
    write_csv(
        out / "grades.csv",
        ["student", "name", "status", "score", "possible", "flags"],
        ((row.student, row.name, row.status, row.score, row.possible, " ".join(row.flags)) for row in rows),
    )
    return tally


def _write_answers_to_mark(
    folder: Path, results: Results, questions: list[str], title: str, course: Path | None
) -> dict[str, str]:
    """A page of written answers for each question, and the rows of the marks file that are still to fill."""
    pages = {question: f"{safe_name(question)}.html" for question in questions}
    for question, page in pages.items():
        answers = (
            (result, part)
            for result in results()
            for part in result.parts
            if part.written and part.question == question and part.answer
        )
        write_pieces(folder / page, stream("written.html", course, title=title, question=question, answers=answers))
    if pages:
        _write_pending(folder / "pending.csv", results)
    return pages


def _write_pending(file: Path, results: Results) -> None:
    """A person may have typed marks into this very file, so they stay until the marks file has them."""
    try:
        rows = read_table(file, has_headings(["score"]), "").rows if file.exists() else []
    except InputError:
        return  # Edited beyond reading, and so certainly somebody's work.
    typed = {tuple(row.cells[:3]): row.cells[3:] for row in rows if any(row.cells[3:])}
    pending = []
    for result in results():
        for part in result.parts:
            place = (result.student, part.question, part.part)
            if part.status == "pending":
                pending.append([*place, *typed.pop(place, ["", ""])])
            elif part.by_person:
                typed.pop(place, None)
    write_csv(file, MARKS_HEADER, [*pending, *([*place, *cells] for place, cells in typed.items())])
