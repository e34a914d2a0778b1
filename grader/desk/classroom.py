"""The class as the desk sees it: the files of a sheet and its results, read again whenever they change."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from grader.course.question import Question
from grader.errors import InputError
from grader.grading.people_marks import decisions_of, marker_files_of
from grader.grading.plan import GradingPlan
from grader.intake.collect import Collection, Unmatched
from grader.intake.entries import Reader
from grader.intake.inbox import Inbox
from grader.intake.notebook import Unreadable
from grader.people import Student, name_words
from grader.pools import part_in
from grader.results.finding import Finding, short_digest
from grader.results.folder import GradedFolder
from grader.results.marker_files import sibling, stamp
from grader.results.marks import Mark, Place, is_outdated, work_code
from grader.results.records import FORMAT, Entry
from grader.results.result import Result
from grader.results.scoring import score
from grader.tables import fold, tables_like


class MarkForm(NamedTuple):
    """What a form shows of a mark, and sends back unless the marker changes it."""

    score: str = ""
    comment: str = ""
    items: tuple[str, ...] = ()
    is_release: bool = False


class Classroom:
    """One grading's findings, with the marks as they are at the last `refresh`."""

    def __init__(self, plan: GradingPlan, folder: GradedFolder) -> None:
        self.plan, self.folder = plan, folder
        self.index = folder.index(plan.name)
        self.students = {s.id: s for s in plan.students or [Student(name, name) for name in self.index.students]}
        self.entries = {
            student.id: folder.entry(student.id) or Entry(FORMAT, student.name, Finding("absent", plan.total))
            for student in self.students.values()
        }
        # A paper's code hides whose it is, and the order of the codes is no order of the roster's.
        self.papers = dict(sorted((self.code_of(student), student) for student in self.students))
        self.marker_files = marker_files_of(plan, folder, list(self.students))
        # Not a method: a classroom that referred to itself would stay in memory once the next had replaced it.
        self.questions = lru_cache(maxsize=16)(partial(_questions, plan, self.entries))
        self._rows: list[Mark] | None = None
        self._results: dict[str, tuple[object, Result]] = {}

    def refresh(self) -> None:
        if (rows := self.marker_files.rows()) != self._rows:
            self.decisions, self.rules = decisions_of(self.plan, rows, self.folder, self.index)
            self._rows = rows

    def result(self, student: str) -> Result:
        inputs = (self.decisions.of(student), self.rules)
        if self._results.get(student, [None])[0] != inputs:
            entry = self.entries[student]
            name = self.students[student].name
            self._results[student] = inputs, score(student, name, entry.finding, entry.hand_in, *inputs)
        return self._results[student][1]

    def search(self, words: str) -> list[str]:
        """Those whose name, id or address has all the words, in any order and with or without accents."""
        wanted = name_words(words)
        texts = {s.id: fold(f"{s.name} {s.id} {s.email} {s.login}") for s in self.students.values()}
        found = [student for student, text in texts.items() if all(word in text for word in wanted)]
        return [words] if words in self.students else sorted(found, key=texts.__getitem__)

    def one_student(self, words: str) -> str:
        if len(found := self.search(words)) != 1:
            raise InputError(f"{len(found)} students fit {words!r}. Type more of the name, or the id.")
        return found[0]

    def code_of(self, student: str) -> str:
        return short_digest(f"{self.plan.name}/{student}")

    def finding(self, student: str) -> Finding | None:
        return self.entries[student].finding if student in self.entries else None

    def anchor_of(self, place: Place) -> str:
        """Where a part is on a student's page."""
        return f"#{place[0]}_{part_in(place[1])}" if place[0] else ""

    def work_of(self, student: str, place: Place) -> str:
        return work_code(self.entries[student].finding, place)

    def rows_for(self, student: str, place: Place) -> list[Mark]:
        return self.decisions.standing.get((student, place), [])

    def filled_in(self, student: str, place: Place) -> MarkForm:
        """The mark that counts. One for earlier work, or in dispute, is not shown: saving would make it count."""
        finding, marks = self.entries[student].finding, self.decisions.by_student.get(student, ())
        mark = next((mark for mark in marks if mark.place == place), None)
        if mark is None or (mark.decides and is_outdated(mark, finding)):
            return MarkForm()
        most = self.most_for(place)
        # A field takes no more than the points as they are shown, which count as full marks.
        score = "" if mark.share is None or mark.is_sum else f"{min(mark.share * most, round(most, 2)):g}"
        return MarkForm(score, mark.comment, mark.items, mark.word == "release")

    def most_for(self, place: Place) -> float:
        return self.plan.possible.get(place, 0) if place[0] else self.rules.total

    @cached_property
    def written(self) -> dict[Place, dict[str, int]]:
        """For each part that a person marks, the students who answered it, and where it is among their parts."""
        found: dict[Place, dict[str, int]] = {}
        for student in self.papers.values():
            for number, part in enumerate(self.entries[student].finding.parts):
                if part.written and part.status == "pending":
                    found.setdefault(part.place, {})[student] = number
        return {place: found[place] for place in self.plan.possible if place in found}

    @cached_property
    def collection(self) -> Collection:
        return self.plan.collect(Inbox(self.folder.inbox), self.index.inherited)

    @cached_property
    def unmatched(self) -> list[Unmatched]:
        """An upload is named in a table before a grading has taken it in."""
        return [each for each in self.collection.unmatched if not each.file.startswith(f"{self.plan.uploads.name}/")]

    def unmatched_file(self, name: str) -> bytes:
        """Raises Unreadable, also for one that lies inside a student's zip."""
        for kept in (kept for listing in Inbox(self.folder.inbox).listings() for kept in listing.files):
            if name in (kept.entry.name, kept.place) and not kept.version.ended:
                return Reader().read(kept.entry)
        raise Unreadable("This is a row of a table, or a file inside a zip, and cannot be shown here.")


def _questions(plan: GradingPlan, entries: dict[str, Entry], student: str) -> dict[str, Question]:
    return {question.name: question for question in plan.marker_of(student, entries[student].finding).questions}


class Watched:
    """Gives the classroom, and opens it anew when the assignment, the key or the findings have changed."""

    def __init__(self, open_plan: Callable[[], GradingPlan], folder: GradedFolder) -> None:
        self.open_plan, self.folder = open_plan, folder
        self._room: Classroom | None = None
        self._stamps: list[tuple[int, ...]] = []

    def current(self) -> Classroom:
        if self._room is None or self._stamps != list(map(stamp, self._files(self._room.plan))):
            plan = self.open_plan()
            self._room, self._stamps = None, list(map(stamp, self._files(plan)))
            self._room = Classroom(plan, self.folder)
        self._room.refresh()
        return self._room

    def _files(self, plan: GradingPlan) -> list[Path]:
        tables = (*tables_like(plan.stated_file), *tables_like(sibling(plan.marks_file, "extensions")))
        return [*plan.sources, self.folder.index_file, *tables]
