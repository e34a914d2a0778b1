"""The term's table and page."""

from collections.abc import Iterator
from pathlib import Path

from grader.files import write_pieces
from grader.results.term import Person, Term
from grader.tables import write_csv
from grader.templating import stream


def write_term(term: Term, out: Path) -> None:
    each = (f"{column.name}_{heading}" for column in term.columns for heading in ("score", "status"))
    header = ["student", "name", *each, "total", "possible", "percent", "so_far", "missing", "repeated_slips"]
    write_csv(out / "term.csv", header, (list(_cells(term, person)) for person in term.people))
    write_pieces(out / "term.html", stream("term.html", term=term))


def _cells(term: Term, person: Person) -> Iterator[str | float | None]:
    yield from (person.student, person.name)
    for standing in person.standings:
        yield from (standing.final, standing.status)
    yield from (person.total, term.possible, term.percent(person), person.so_far, person.missing)
    yield " ".join(slip for slip, _ in person.repeated)
