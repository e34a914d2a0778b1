"""Printing a sheet: the papers with their spares, the markers' key, and the blank tables of answers."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grader import parallel
from grader.course.printed import write_printed
from grader.course.roster import Student
from grader.course.sheet import Sheet
from grader.deliver.blank_table import write_blank_table
from grader.deliver.new_variants import new_variants, write_files
from grader.deliver.paper import Paper
from grader.deliver.paper_files import Pieces, write_papers
from grader.errors import InputError
from grader.files import write_pieces
from grader.templating import stream

STUDENTS_PER_SPARE = 20
FEWEST_SPARES = 2


class Omission(NamedTuple):
    """A part that a paper does not ask."""

    place: tuple[int, int]
    label: str
    exercise: str
    variable: str
    reason: str
    supplied: bool


class _Made(NamedTuple):
    student: str
    paper: str
    key: str
    left_out: dict[str, dict[str, str]]
    omissions: list[Omission]
    columns: dict[tuple[int, int, str], str]  # The label of each asked part, by its place and name.


class Printing:
    """Hold `Folder.locked` while it runs."""

    def __init__(self, sheet: Sheet, spares: int | None = None) -> None:
        self.sheet, printed = sheet, sheet.printed
        if spares is None:
            spares = printed.spares or max(FEWEST_SPARES, len(sheet.key.students) // STUDENTS_PER_SPARE)
        printed.spares = max(printed.spares, spares)  # One that was printed before may have been used.
        self.spares = [Student(spare, "") for spare in printed.spare_ids[:spares]]
        self.students = [*sorted(sheet.key.students, key=lambda student: student.section), *self.spares]
        self.omissions: Counter[Omission] = Counter()
        self.kept_tables: list[Path] = []

    def run(self, processes: int = 1) -> Iterator[str]:
        """Yields each id when its paper is made."""
        sheet, folder = self.sheet, self.sheet.folder
        columns: dict[tuple[int, int, str], str] = {}
        labels: dict[str, Collection[str]] = {}
        distinct: dict[frozenset[str], Collection[str]] = {}  # So that papers which ask the same share one set.
        codes = {student.id: sheet.key.code(student.id) for student in self.students}
        with Pieces.within(folder.private) as pieces:
            for made in parallel.each(partial(_make, sheet), self.students, processes, chunk=8):
                pieces.add(codes[made.student], made.paper, made.key)
                sheet.printed.left_out[codes[made.student]] = made.left_out
                self.omissions.update(made.omissions)
                columns |= made.columns
                labels[codes[made.student]] = distinct.setdefault(asked := frozenset(made.columns.values()), asked)
                yield made.student
            write_printed(folder.printed, sheet.printed)  # First, so that no paper exists that cannot be marked.
            title, omissions = sheet.key.assignment.heading, sorted(self.omissions)
            write_papers(folder.papers, sheet.course, title, pieces.papers(codes.values()), len(codes))
            keys = pieces.keys(sorted(codes.values()))
            key = stream("paper_key.html", sheet.course, title=title, pieces=keys, omissions=omissions)
            write_pieces(folder.markers_key, key)
        rows = [["" if codes[s.id] in sheet.spares else s.id, s.name, codes[s.id]] for s in self.students]
        self._write_blank_tables(rows, [(name, label) for (*_, name), label in sorted(columns.items())], labels)

    def _write_blank_tables(
        self, rows: list[list[str]], columns: list[tuple[str, str]], labels: Mapping[str, Collection[str]]
    ) -> None:
        folder, printed = self.sheet.folder, self.sheet.printed
        for file in folder.blank_tables:
            table = write_blank_table(file, printed.blank_tables.get(file.name, ""), rows, columns, labels)
            printed.blank_tables[file.name] = table.digest
            if table.is_kept:
                self.kept_tables.append(file)
        write_printed(folder.printed, printed)


@np.errstate(all="ignore")
def _make(sheet: Sheet, student: Student) -> _Made:
    code = sheet.key.code(student.id)
    # A spare is never drawn again: today's draw might give other numbers.
    is_drawn = code in sheet.printed.left_out or sheet.folder.student_key(student.id).exists()
    if code in sheet.spares and not is_drawn:
        write_files(sheet.folder, new_variants(sheet, student.id)[1])
    paper = Paper.of(sheet, student)
    omissions, columns = [], {}
    for question in paper.questions:
        for at, part in enumerate(question.parts.values()):
            if part.left_out:
                about = part.label, question.variant.exercise.name, part.variable, part.left_out, part.supplied
                omissions.append(Omission((question.number, at), *about))
            else:
                columns[question.number, at, part.variable] = part.label
    if not columns:
        reasons = "; ".join(f"{each.variable}, because {each.reason}" for each in omissions)
        raise InputError(f"{sheet.source}: a paper would have no part to ask. It cannot ask {reasons}.")
    left_out = {question.name: question.reach.left_out for question in paper.questions}
    return _Made(student.id, paper.html("paper.html"), paper.html("paper_answers.html"), left_out, omissions, columns)
