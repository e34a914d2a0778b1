"""The files about the whole class."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.files import write_pieces
from grader.intake.collect import Unmatched
from grader.report.attention import Row, concerns
from grader.report.junit import junit
from grader.report.tally import Tally
from grader.report.to_mark import write_answers_to_mark
from grader.results.evidence import find_evidence, flags_by_student, write_evidence
from grader.results.flags import FLAGS
from grader.results.ledger import Ledger
from grader.results.result import Result
from grader.tables import write_csv
from grader.templating import stream


def write_outputs(
    ledger: Ledger, title: str, titles: Mapping[str, str], unmatched: Sequence[Unmatched], course: Path | None
) -> Tally:
    """`titles` are the questions'."""
    out, stored, total = ledger.folder.root, ledger.results, ledger.rules.total
    evidence = find_evidence(ledger)
    write_evidence(ledger.folder, evidence)
    raised = flags_by_student(evidence)
    tally = Tally()

    def results() -> Iterator[Result]:
        for result in stored():
            result.flags += raised.get(result.student, [])
            yield result

    rows: list[Row] = []

    def part_rows() -> Iterator[tuple[str | float, ...]]:
        for result in results():
            tally.add(result)
            rows.append(Row.of(result))
            for part in result.parts:
                yield result.student, part.question, part.part, part.status, part.score, part.possible, part.diagnosis

    write_csv(
        out / "parts.csv", ["student", "question", "part", "status", "score", "possible", "diagnosis"], part_rows()
    )
    write_pieces(out / "junit.xml", junit(stored(), title))
    written = write_answers_to_mark(ledger, sorted(tally.written), title, course)
    context = {"title": title, "total": total, "tally": tally, "unmatched": unmatched, "flags": FLAGS}
    reviewed = ledger.reviewed()
    found = list(concerns(rows, tally, reviewed))
    needing_attention = {row.student for concern in found if concern.step for row in concern.rows}
    context |= {"titles": titles, "concerns": found, "needing_attention": len(needing_attention)}
    report = stream(
        "report.html",
        course,
        rows=rows,
        evidence=[piece for piece in evidence if not piece.is_among(reviewed)],
        reviewed_evidence=[piece for piece in evidence if piece.is_among(reviewed)],
        written=written,
        **context,
    )
    write_pieces(out / "report.html", report)
    write_pieces(out / "summary.md", stream("summary.md", course, **context))
    write_csv(
        out / "grades.csv",
        ["student", "name", "status", "score", "possible", "flags"],
        ((row.student, row.name, row.status, row.score, row.possible, " ".join(row.flags)) for row in rows),
    )
    return tally
