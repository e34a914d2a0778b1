"""A person's mark, the work that it was given for, and how several rows for one answer combine."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.results.finding import Finding
from grader.tables import cell_text

NOTEBOOK_DIGITS = 12
EVERYONE = "*"
ROUNDING = 0.005  # A third of a point may be typed as 0.33, and two thirds as 0.67.

Place = tuple[str, str]  # A question and a part. Both are empty for the total.
Word = Literal["", "release", "drop", "full"]

_WORK = re.compile(r"w-(\w*)-(\w*)")


class Mark(Struct, frozen=True):
    student: str
    question: str = ""
    part: str = ""  # Empty for a whole question, which only a row for everyone can address.
    score: float | None = None
    comment: str = ""
    word: Word = ""  # Typed in place of a score.
    out_of: float | None = None
    notebook: str | None = None  # A digest of the submission that it was given for. None if that is not known.
    answer: str = ""  # The fingerprint of the part's answer there.
    file: Path = Path()
    line: int = 0
    items: tuple[str, ...] = ()  # Of the rubric.
    remarks: tuple[str, ...] = ()  # Their texts.
    is_sum: bool = False  # Whether the score is theirs, and was not typed.
    signature: str = ""  # Of what the row says.
    replaces: tuple[str, ...] = ()  # The signatures of other markers' rows, which then do not count.

    @property
    def typed(self) -> float | str | None:
        return self.word or (" ".join(self.items) if self.is_sum else self.score)

    @property
    def said(self) -> str:
        """To the student."""
        return "\n".join(filter(None, (*self.remarks, self.comment)))

    @property
    def cells(self) -> tuple[str, ...]:
        """Its row, under the HEADER and MORE_COLUMNS of `marks_table`."""
        work = "" if self.notebook is None else _code(self.notebook, self.answer)
        more = (cell_text(self.out_of), " ".join(self.items), work, " ".join(self.replaces))
        return self.student, *self.place, self.word or cell_text(self.score), self.comment, *more

    @property
    def place(self) -> Place:
        return self.question, self.part

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.line}"

    @property
    def decides(self) -> bool:
        return self.score is not None or bool(self.word)

    @property
    def share(self) -> float | None:
        if self.score is None or self.out_of is None:
            return 1.0 if self.word == "full" else None
        return 1.0 if is_full_marks(self.score, self.out_of) else self.score / self.out_of

    def covers(self, place: Place) -> bool:
        return self.question in ("", place[0]) and self.part in ("", place[1])


def is_full_marks(score: float, out_of: float) -> bool:
    """A zero is no rounding of anything, however little the part is worth."""
    return score >= out_of - (ROUNDING if score else 0)


def standing(marks: Iterable[Mark]) -> dict[tuple[str, Place], list[Mark]]:
    """The rows for each student and place, without those that another has replaced."""
    groups: defaultdict[tuple[str, Place], list[Mark]] = defaultdict(list)
    for mark in marks:
        groups[mark.student, mark.place].append(mark)
    for rows in groups.values():
        if len(rows) > 1:
            replaced = {signature for mark in rows for signature in mark.replaces}
            rows[:] = [mark for mark in rows if mark.signature not in replaced]
    return groups


def disagree(rows: Sequence[Mark]) -> bool:
    deciding = [mark for mark in rows if mark.decides] if len(rows) > 1 else []
    return len({(m.score, m.word) for m in deciding}) > 1 or len({m.out_of for m in deciding} - {None}) > 1


def merged(rows: Sequence[Mark]) -> Mark:
    """Rows for one student and place, which agree. Two markers may both have something to say."""
    if len(rows) == 1:
        return rows[0]
    deciding = [mark for mark in rows if mark.decides]
    comments = dict.fromkeys(mark.comment for mark in rows if mark.comment)
    remarks = dict.fromkeys(remark for mark in rows for remark in mark.remarks)
    out_of = next((mark.out_of for mark in deciding if mark.out_of is not None), None)
    return replace([*deciding, *rows][0], comment="\n\n".join(comments), remarks=tuple(remarks), out_of=out_of)


def is_outdated(mark: Mark, finding: Finding) -> bool:
    """Whether the mark was given for other work than is there now."""
    if mark.notebook is None or mark.notebook[:NOTEBOOK_DIGITS] == finding.notebook[:NOTEBOOK_DIGITS]:
        return False
    answer = next((part.fingerprint for part in finding.parts if part.place == mark.place), None)
    return not (mark.answer and answer and answer.startswith(mark.answer))


def work_code(finding: Finding, place: Place) -> str:
    """What a marker has before them. In a row, it ties the mark to that with no other memory."""
    answer = next((part.fingerprint for part in finding.parts if part.place == place), "")
    return _code(finding.notebook, answer)


def _code(notebook: str, answer: str) -> str:
    return f"w-{notebook[:NOTEBOOK_DIGITS]}-{answer}"


def named_work(code: str) -> tuple[str, str]:
    """The digests of the notebook and the answer."""
    if not (found := _WORK.fullmatch(code)):
        raise ValueError(f"{code!r} is not a code of the work. Empty that cell.")
    return found[1], found[2]
