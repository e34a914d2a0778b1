"""Printing the follow-up: a sheet for each student whose homework was graded, the markers' key, and a blank table."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from grader import parallel
from grader.core.tolerance import MARGIN
from grader.course.follow_up.choosing import Chooser
from grader.course.follow_up.document import LABELS, FollowUp
from grader.course.follow_up.record import StoredFollowUp, read_issued, write_issued
from grader.course.sheet import Sheet
from grader.deliver.blank_table import is_edited, write_blank_table
from grader.deliver.paper import boxes, key_lines
from grader.deliver.paper_files import write_papers
from grader.errors import InputError
from grader.files import write_pieces
from grader.people import Student
from grader.results.folder import GradedFolder
from grader.templating import render, stream

NOT_GRADED = "they have no graded homework"
NOTHING_FOLLOWS = "no change to their questions can be worked out by hand"


class FollowUpPrinting:
    """Hold `Folder.locked` while it runs."""

    def __init__(self, sheet: Sheet, graded: GradedFolder) -> None:
        graded.finished_index(sheet.key.assignment.name)
        self.sheet, self.graded = sheet, graded
        self.issued = read_issued(sheet.folder.follow_up)
        self.students = sorted(sheet.key.students, key=lambda student: student.section)
        self.without: defaultdict[str, list[str]] = defaultdict(list)  # Students who get none, by the reason.
        self.kept_table = False

    @property
    def printed(self) -> list[Student]:
        return [student for student in self.students if student.id in self.issued.students]

    def run(self, processes: int = 1) -> Iterator[str]:
        """Yields each id when its sheet has been chosen."""
        folder, chosen = self.sheet.folder, self.issued.students
        yield from (student.id for student in self.printed)
        waiting = [student.id for student in self.students if student.id not in chosen]
        choose = partial(_choose, Chooser(self.sheet), self.graded)
        for student, found in parallel.each(choose, waiting, processes, chunk=8):
            if isinstance(found, StoredFollowUp):
                chosen[student] = found
            else:
                self.without[found].append(student)
            yield student
        if not self.printed:
            raise InputError(f"{self.graded.root}: nobody gets a follow-up, since {' or '.join(self.without)}.")
        write_issued(folder.follow_up, self.issued)  # First, so that no sheet exists that cannot be marked.
        title = f"{self.sheet.key.assignment.heading}: follow-up"
        sheets = (self._piece("follow_up.html", title, student) for student in self.printed)
        write_papers(folder.follow_up_sheets, self.sheet.course, title, sheets, len(self.printed))
        keys = (self._piece("follow_up_answers.html", title, student) for student in self.printed)
        write_pieces(folder.follow_up_key, stream("follow_up_key.html", self.sheet.course, title=title, pieces=keys))
        self._write_blank_table()

    def _piece(self, template: str, title: str, student: Student) -> Markup:
        chosen = self.issued.students[student.id]
        context = {"student": student, "code": chosen.code, "follow_up": FollowUp.of(self.sheet, student.id, chosen)}
        tools = {"boxes": boxes, "key_lines": partial(key_lines, margin=MARGIN)}
        return Markup(render(template, self.sheet.course, title=title, **context, **tools))

    def _write_blank_table(self) -> None:
        file = self.sheet.folder.follow_up_table
        self.kept_table = is_edited(file, self.issued.blank_table)
        if not self.kept_table:
            rows = [[student.id, student.name, self.issued.students[student.id].code] for student in self.printed]
            self.issued.blank_table = write_blank_table(file, rows, [(label, label) for label in LABELS])
            write_issued(self.sheet.folder.follow_up, self.issued)


def _choose(chooser: Chooser, graded: GradedFolder, student: str) -> tuple[str, StoredFollowUp | str]:
    """The student, with their follow-up or the reason that they get none."""
    finding = graded.finding(student)
    if not finding or finding.status != "graded":
        return student, NOT_GRADED
    right = {part.variable for part in finding.parts if part.status == "correct"}
    return student, chooser.choose(student, finding.variant, right) or NOTHING_FOLLOWS
