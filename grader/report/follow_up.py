"""Printing the follow-up: a sheet for each student whose homework was graded, the markers' key, and a blank table."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from grader import parallel
from grader.core.tolerance import MARGIN
from grader.course.follow_up.choosing import Chooser
from grader.course.follow_up.document import LABELS, FollowUp
from grader.course.follow_up.record import StoredFollowUp, read_issued, write_issued
from grader.course.sheet import Sheet
from grader.deliver.blank_table import write_blank_table
from grader.deliver.paper import boxes, key_lines
from grader.deliver.paper_files import Pieces, write_papers
from grader.errors import InputError
from grader.files import write_pieces
from grader.people import Student
from grader.results.folder import GradedFolder
from grader.templating import render, stream

NOT_GRADED = "they have no graded homework"
NOTHING_FOLLOWS = "no change to their questions can be worked out by hand"
_TOOLS = {"boxes": boxes, "key_lines": partial(key_lines, margin=MARGIN)}


class _Made(NamedTuple):
    chosen: StoredFollowUp
    paper: str
    key: str


class FollowUpPrinting:
    """Hold `Folder.locked` while it runs."""

    def __init__(self, sheet: Sheet, graded: GradedFolder) -> None:
        graded.finished_index(sheet.key.assignment.name)
        self.sheet, self.graded = sheet, graded
        self.issued = read_issued(sheet.folder.follow_up)
        self.students = sorted(sheet.key.students, key=lambda student: student.section)
        self.without: defaultdict[str, list[str]] = defaultdict(list)  # Students who get none, by the reason.
        self.kept_table = False
        self._title = f"{sheet.key.assignment.heading}: follow-up"
        self._chooser = Chooser(sheet)

    @property
    def printed(self) -> list[Student]:
        return [student for student in self.students if student.id in self.issued.students]

    def run(self, processes: int = 1) -> Iterator[str]:
        """Yields each id when its sheet is made."""
        folder, course, chosen = self.sheet.folder, self.sheet.course, self.issued.students
        with Pieces.within(folder.private) as pieces:
            for student, made in parallel.each(self._make, self.students, processes, chunk=8):
                if isinstance(made, _Made):
                    chosen[student] = made.chosen
                    pieces.add(student, made.paper, made.key)
                else:
                    self.without[made].append(student)
                yield student
            if not (ids := [student.id for student in self.printed]):
                raise InputError(f"{self.graded.root}: nobody gets a follow-up, since {' or '.join(self.without)}.")
            write_issued(folder.follow_up, self.issued)  # First, so that no sheet exists that cannot be marked.
            write_papers(folder.follow_up_sheets, course, self._title, pieces.papers(ids), len(ids))
            key = stream("follow_up_key.html", course, title=self._title, pieces=pieces.keys(ids))
            write_pieces(folder.follow_up_key, key)
        rows = [[student.id, student.name, chosen[student.id].code] for student in self.printed]
        columns = [(label, label) for label in LABELS]
        table = write_blank_table(folder.follow_up_table, self.issued.blank_table, rows, columns)
        self.issued.blank_table, self.kept_table = table
        write_issued(folder.follow_up, self.issued)

    def _make(self, student: Student) -> tuple[str, _Made | str]:
        """The student's id, with their sheet or the reason that they get none."""
        found = self._follow_up(student.id)
        if isinstance(found, str):
            return student.id, found
        chosen, follow_up = found
        context = {"title": self._title, "student": student, "code": chosen.code, "follow_up": follow_up}
        paper = render("follow_up.html", self.sheet.course, **context, **_TOOLS)
        return student.id, _Made(
            chosen, paper, render("follow_up_answers.html", self.sheet.course, **context, **_TOOLS)
        )

    def _follow_up(self, student: str) -> tuple[StoredFollowUp, FollowUp] | str:
        if chosen := self.issued.students.get(student):
            return chosen, FollowUp.of(self.sheet, student, chosen)
        finding = self.graded.finding(student)
        if not finding or finding.status != "graded":
            return NOT_GRADED
        right = {part.variable for part in finding.parts if part.status == "correct"}
        return self._chooser.choose(student, finding.variant, right) or NOTHING_FOLLOWS
