"""Writing what a marker decides at the desk into their own marks file."""

from collections.abc import Sequence

from grader.desk.context import desk, room
from grader.errors import InputError
from grader.results.marks import ROUNDING, Mark, Place, Word, named_work
from grader.results.marks_table import number_in

MOST_CHARACTERS = 10_000  # Of a comment.


def save_mark(
    student: str, place: Place, score: str, comment: str, work: str, seen: Sequence[str], items: Sequence[str] = ()
) -> None:
    """It replaces only the rows that the marker has `seen`. One that came since is a disagreement to settle."""
    classroom, marker = room(), desk().marker
    if len(comment) > MOST_CHARACTERS:
        raise InputError(f"A comment may have {MOST_CHARACTERS:,} characters.")
    try:
        notebook, answer = named_work(work)
    except ValueError:
        raise InputError("A mark must name its work. Reload the page.") from None
    most = classroom.most_for(place)
    word: Word = "release" if score == "release" else ""
    number = None if word else number_typed(score, 0, most)
    rows, own_file = classroom.rows_for(student, place), classroom.marker_files.file_of(marker)
    replaced = {row.signature for row in rows if row.file != own_file and row.signature in seen}
    # What the rows that go had overruled must not count again.
    replaced.update(
        signature for row in rows for signature in row.replaces if row.file == own_file or row.signature in seen
    )
    out_of = None if number is None else most
    mark = Mark(
        student,
        *place,
        number,
        comment.replace("\r\n", "\n").strip(),
        word,
        out_of,
        notebook,
        answer,
        items=tuple(items),
        replaces=tuple(sorted(replaced)),
    )
    classroom.marker_files.set_mark(marker, mark)
    classroom.refresh()


def number_typed(text: str, least: float, most: float) -> float | None:
    try:
        number = number_in(text.replace("−", "-")) if text.strip() else None
    except ValueError:
        raise InputError(f"{text!r} is not a number.") from None
    lowest = least - ROUNDING if least else 0  # No rounding makes a zero negative.
    if number is not None and not lowest <= number <= most + ROUNDING:
        raise InputError(f"{text} is not between {least:g} and {most:g}.")
    return number
