"""Generating a sheet: a variant, a handout and a worked solution for each student who has none yet."""

import glob
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from grader import parallel
from grader.course import bank, rewording
from grader.course.assignment import Assignment, QuestionSettings, locate, parts_asked, read_assignment
from grader.course.key import FORMAT, Folder, Key, QuestionKey, StudentKey, secret_seed
from grader.course.question import Question
from grader.course.roster import Student
from grader.course.sheet import Sheet
from grader.deliver.enrolment import NO_CHANGES, Changes, enrol
from grader.deliver.new_variants import new_variants, write_files
from grader.deliver.notebooks import notebook
from grader.errors import InputError
from grader.files import write
from grader.ipynb import validate
from grader.paths import BUILTIN, path_from


class Generation:
    """Checks everything when it is made, and writes nothing until it is run. Hold `Folder.locked` for both."""

    def __init__(
        self,
        source: Path,
        roster: Sequence[Student],
        out: Path,
        seed: str | None = None,
        changes: Changes = NO_CHANGES,
    ) -> None:
        folder = Folder(out)
        key = _key(folder, source, read_assignment(source), seed)
        self.notices = enrol(key, roster, changes, out)
        self.sheet = Sheet(folder, key, source.resolve())
        for number, asked in self.sheet.offered:  # A question's options are checked even if nobody is new.
            self.sheet.request(number, asked)
        self.todo = [student for student in key.students if not self._is_issued(student)]
        for student in self.todo[:1]:
            files = self._files(student)
            for number, asked in self.sheet.offered:  # The rest of each pool must work too.
                if asked != key.asked_of(student.id, number):
                    self.sheet.draw(student.id, number, asked)
            if (templates := self.sheet.course / "templates").is_dir():
                for path in (path for path in files if path.suffix == ".ipynb"):
                    validate(files[path], templates)

    def run(self, processes: int = 1) -> Iterator[str]:
        """Yields each student's id when their files are written."""
        self.sheet.folder.write_key(self.sheet.key)
        yield from parallel.each(self.write_for, self.todo, processes, chunk=16)

    def _is_issued(self, student: Student) -> bool:
        return self._issued_key(student) is not None and self._handout(student).exists()

    def _issued_key(self, student: Student) -> StudentKey | None:
        folder = self.sheet.folder
        student_key = folder.read_student_key(student.id) if folder.student_key(student.id).exists() else None
        if student_key is None and self._handout(student).exists():
            raise InputError(
                f"{folder.student_key(student.id)}: missing, though the handout exists. Restore it from a copy."
            )
        key = self.sheet.key
        codes = [key.code(student.id, redraw) for redraw in range(key.redraws.get(student.id, 0) + 1)]
        if student_key and student_key.code not in codes:
            raise InputError(
                f"{folder.student_key(student.id)}: was not drawn with {folder.key}. Restore both from one copy. "
                "To give this student new numbers instead, delete that file and their handout."
            )
        return student_key if student_key and student_key.code == codes[-1] else None

    def _handout(self, student: Student) -> Path:
        return self.sheet.folder.handouts / student.id / f"{self.sheet.key.assignment.name}.ipynb"

    def _data_files(self, folder: Path) -> list[Path]:
        return sorted(folder.glob(f"{glob.escape(self.sheet.key.assignment.name)}_q[0-9]*_*.csv"))

    @np.errstate(all="ignore")
    def _files(self, student: Student) -> dict[Path, bytes]:
        """In the order of writing. The handout is last: that it exists shows that the rest does."""
        sheet, key, files = self.sheet, self.sheet.key, {}
        if self._issued_key(student):
            variants = sheet.variants(student.id)
            if any(map(rewording.reworded, variants)):
                files[sheet.folder.student_key(student.id)] = msgspec.json.encode(sheet.student_key_today(student.id))
        else:
            variants, files = new_variants(sheet, student.id)
        questions = [Question(variant, n, key.assignment.name) for n, variant in enumerate(variants, 1)]
        handout = self._handout(student)
        for folder, solved in ((sheet.folder.solutions(student.id), True), (handout.parent, False)):
            files |= {folder / name: question.files[name] for question in questions for name in question.file_names}
            files[folder / handout.name] = notebook(sheet, student, questions, solved)
        return files

    def write_for(self, student: Student) -> str:
        folder, handouts = self.sheet.folder, self._handout(student).parent
        files, student_key = self._files(student), folder.student_key(student.id)
        if student_key.exists() and not self._issued_key(student):  # A redraw. What was issued before is kept.
            replaced = folder.replaced(student.id, folder.read_student_key(student.id).code)
            for old in (*self._data_files(handouts), self._handout(student), student_key):
                if old.exists():
                    write(replaced / old.name, old.read_bytes())
            self._handout(student).unlink(missing_ok=True)
        for old in (*self._data_files(handouts), *self._data_files(folder.solutions(student.id))):
            old.unlink()  # The new notebook may hold its data itself.
        write_files(folder, files)
        return student.id


def _key(folder: Folder, source: Path, assignment: Assignment, seed: str | None) -> Key:
    new_seed, location = secret_seed(seed), path_from(folder.root, source.resolve())
    if not folder.key.exists():
        if folder.root.is_file() or folder.handouts.exists():
            raise InputError(f"{folder.root}: already exists, but has no private/key.json. Choose another folder.")
        asked = [_asked(question, source, number) for number, question in enumerate(assignment.questions, 1)]
        return Key(FORMAT, new_seed, location, assignment, asked, [])
    key = folder.read_key(may_be_empty=True)
    if seed not in (None, key.seed):
        raise InputError(f"{folder.root}: was generated with another seed. Leave --seed out, or choose another folder.")
    if not assignment.draws_like(key.assignment):
        raise InputError(
            f"{source}: its name or questions differ from those issued in {folder.root}. Only points, wording, "
            "limits and policy can change after issue. Undo the edit, or choose another folder."
        )
    return msgspec.structs.replace(key, format=FORMAT, source=location, assignment=assignment)


def _asked(question: QuestionSettings, source: Path, number: int) -> QuestionKey | list[QuestionKey]:
    entries = locate(question, source, number)
    exercises = [bank.load(entry.name, source.parent) for entry in entries]
    parts = parts_asked(question, exercises, f"{source}, question {number}")
    pool = [QuestionKey(entry.name, entry.bank != BUILTIN, own) for entry, own in zip(entries, parts, strict=True)]
    return pool if len(pool) > 1 else pool[0]
