"""An instructor's actions in any order: every exported score is that of one clean grading, and nothing is lost."""

import json
import os
import shutil
import tempfile
import zipfile
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from grader.cli import main
from grader.course.sheet import Sheet
from grader.grading import batch
from grader.run.local import LocalRunner
from grader.run.machine_check import sandbox_problem
from grader.run.setup import Setup
from tests.course import rows
from tests.spread import spread_course

EXAMPLES = int(os.environ.get("COVARY_LEDGER_EXAMPLES", 16))
STUDENTS = ("s1", "s2", "s3")
SHARES = {"mean": 0.4, "variance": 0.4, "meaning": 0.2}  # Of the question's points.
DUE = 10  # A day in March.
FILES = ("marks.csv", "marks-anna.csv", "Marks.xlsx")
anyone = st.sampled_from(STUDENTS)


class Killed(BaseException):
    pass


@dataclass(frozen=True)
class Work:
    day: int
    minute: int  # No two hand-ins share one.
    mean_is_right: bool
    text: str


@dataclass
class Marked:
    share: float
    points: int  # Of the question, when it was typed.
    text: str  # The answer that it was for.
    file: str
    comment: str
    says_out_of: bool


class Instructor(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.course = spread_course(self.root, STUDENTS[:2])
        self.enrolled, self.issued = set(STUDENTS[:2]), set(STUDENTS[:2])
        self.points, self.graded_points, self.percent, self.extended = 10, None, 0, set()
        self.downloads, self.handed_in, self.marks = [], {}, {}
        self.unfinished = None  # The download of a run that was killed.
        self.is_marked_up = False  # Whether every finding is current.
        self.steps = 0
        self.write_assignment()
        self.generate()

    def covary(self, *args):
        here = os.getcwd()
        os.chdir(self.root)
        try:
            return CliRunner().invoke(main, [*map(str, args)], catch_exceptions=False)
        finally:
            os.chdir(here)

    def must(self, *args):
        done = self.covary(*args)
        if "as at the last grading" in done.output:  # It stops and asks, and the instructor answers.
            for mark in self.marks.values():
                mark.says_out_of = True
            self.write_marks(self.root / "hw1", self.marks)
            done = self.covary(*args)
        assert done.exit_code == 0, done.output
        return done

    def generate(self, *args):
        self.course.enrol(sorted(self.issued))
        self.must("generate", "hw1.toml", "--roster", "roster.csv", "--out", "hw1", "--seed", "test", *args)
        self.course.sheet = Sheet.open(self.root / "hw1")

    def write_assignment(self):
        late = f'[late]\ndue = "2027-03-{DUE} 23:59"\ntimezone = "UTC"\npercent_per_day = {self.percent}\n'
        extensions = "".join(f"{student} = 2027-03-31\n" for student in sorted(self.extended))
        question = f'[[question]]\nexercise = "spread"\npoints = {self.points}\n'
        (self.root / "hw1.toml").write_text(f'name = "hw1"\n{question}{late}[late.extensions]\n{extensions}')

    def write_marks(self, sheet, marks):
        for name in FILES:
            table = [["student", "question", "part", "score", "comment"]]
            for student, mark in marks.items():
                most = mark.points * SHARES["meaning"]
                score = f"{mark.share * most:g}" + f" of {most:g}" * mark.says_out_of
                table += [[student, "q1", "meaning", score, mark.comment]] * (mark.file == name)
            if name.endswith(".csv"):
                (sheet / "private" / name).write_text("".join(",".join(row) + "\n" for row in table))
            else:
                book = openpyxl.Workbook()
                for row in table:
                    book.active.append(row)
                book.save(sheet / "private" / name)

    def grade(self, *download):
        if self.unfinished:  # The message after an interruption says to run the same command again.
            self.must("grade", "hw1", self.unfinished, "--jobs", 1)
        self.must("grade", "hw1", *download, "--jobs", 1)
        self.unfinished, self.is_marked_up, self.graded_points = None, True, self.points

    def latest(self, student):
        return max(self.handed_in.get(student, ()), key=lambda work: (work.day, work.minute), default=None)

    @initialize(is_marked=st.sampled_from([True, True, False]))
    def begin(self, is_marked):
        """Mostly with scores to export, or a short run would compare empty gradebooks."""
        if is_marked:
            self.hand_in(set(STUDENTS), DUE + 1, True, "It is the spread.", "folder", None)
            self.mark(set(STUDENTS), 0.5, FILES[0])

    @rule(
        students=st.sets(anyone, max_size=3),
        day=st.integers(DUE - 1, DUE + 2),
        is_right=st.booleans(),
        text=st.sampled_from(["It is the spread.", "It is a square."]),
        how=st.sampled_from(["folder", "zip", "file"]),
        killed_after=st.none() | st.integers(0, 12),
    )
    def hand_in(self, students, day, is_right, text, how, killed_after):
        if self.unfinished:
            self.grade()
        self.steps += 1
        download, names = self.root / "all" / f"download{self.steps}", []
        download.mkdir(parents=True)
        for student in sorted(students & self.enrolled)[: 1 if how == "file" else 3]:
            wrong = {} if is_right else {"q1_mean": "q1_mean = ..."}
            notebook = self.course.notebook(student, q1_meaning=text, **wrong) | {"step": self.steps}
            names.append(f"hw1_{student}_attempt_2027-03-{day:02}-10-{self.steps:02}-00_hw1.ipynb")
            (download / names[-1]).write_text(json.dumps(notebook))
            self.handed_in.setdefault(student, []).append(Work(day, self.steps, is_right, text))
        given = download / names[0] if how == "file" and names else download
        if how == "zip" and names:
            with zipfile.ZipFile(given := self.root / f"download{self.steps}.zip", "w") as archive:
                for name in names:
                    archive.write(download / name, name)
        self.downloads.append(given)
        if killed_after is None:
            self.grade(given)
        else:
            self.kill(given, killed_after)

    @precondition(lambda self: self.downloads)
    @rule(choice=st.integers(0, 9), killed_after=st.none() | st.integers(0, 12))
    def grade_an_earlier_download(self, choice, killed_after):
        if killed_after is None or self.unfinished:
            self.grade(self.downloads[choice % len(self.downloads)])
        else:
            self.kill(self.downloads[choice % len(self.downloads)], killed_after)

    def kill(self, download, writes):
        """Every file gets its place by a rename, so these are all the states that a kill can leave."""
        renames, real = iter(range(writes)), os.replace

        def rename(*paths):
            if next(renames, None) is None:
                raise Killed
            real(*paths)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "replace", rename)
            try:
                self.grade(download)
            except Killed:
                self.unfinished, self.is_marked_up = download, False

    @rule(points=st.sampled_from([5, 10, 100]))
    def edit_points(self, points):
        self.points = points
        self.write_assignment()

    @rule(percent=st.sampled_from([0, 10, 25]), extended=st.sets(anyone, max_size=1))
    def edit_lateness(self, percent, extended):
        self.percent, self.extended = percent, extended & self.issued
        self.write_assignment()

    @precondition(lambda self: self.is_marked_up)
    @rule(students=st.sets(anyone, min_size=1), share=st.sampled_from([0, 0.5, 1]), file=st.sampled_from(FILES))
    def mark(self, students, share, file):
        self.steps += 1
        for student in sorted(students & self.enrolled & self.handed_in.keys()):
            earlier = self.marks.get(student)
            # The same number for another total, or one whose total the last grading did not show, must say so.
            says = self.points != self.graded_points or (earlier is not None and earlier.points != self.points)
            self.marks[student] = Marked(share, self.points, self.latest(student).text, file, f"No {self.steps}", says)
        self.write_marks(self.root / "hw1", self.marks)

    @rule(student=anyone)
    def edit_roster(self, student):
        if student not in self.issued:
            self.issued.add(student)
            self.generate()
        elif student not in self.enrolled:
            self.generate("--readmit", student)
        elif len(self.enrolled) > 1:
            self.generate("--drop", student)
        self.enrolled = {each.id for each in self.course.sheet.key.students}
        self.is_marked_up = False

    @rule(student=anyone)
    def redraw(self, student):
        if student in self.enrolled:
            self.generate("--redraw", student)
            self.is_marked_up = False

    @precondition(lambda self: self.downloads)
    @rule()
    def export(self):
        done = self.covary("export", "hw1", "graded", "blackboard")
        if done.exit_code or self.unfinished:
            assert not self.is_marked_up or "as at the last grading" in done.output, done.output
            assert done.exit_code == 0 or not (self.root / "graded/export/blackboard.csv").exists()
            if done.exit_code == 0 and self.has_kept(self.unfinished):
                assert self.exported("graded") == self.expected()
            self.grade()
            self.must("export", "hw1", "graded", "blackboard")
        self.graded_points = self.points
        assert self.exported("graded") == self.expected() == self.clean_grading()
        statuses = {row["student"]: row["status"] for row in rows(self.root / "graded/grades.csv")}
        assert statuses == {s: "graded" if s in self.handed_in else "absent" for s in self.enrolled}

    def has_kept(self, download):
        index = self.root / "graded/records/inbox/index.json"
        names = [file.name for file in (self.root / "all" / download.stem).glob("*")] or [download.name]
        return index.exists() and all(name in index.read_text() for name in names)

    def exported(self, graded):
        return {row["Username"]: float(row["hw1"]) for row in rows(self.root / graded / "export/blackboard.csv")}

    def standing_marks(self):
        return {student: mark for student, mark in self.marks.items() if mark.text == self.latest(student).text}

    def expected(self):
        scores = {}
        for student, mark in self.standing_marks().items():
            work = self.latest(student)
            earned = SHARES["mean"] * work.mean_is_right + SHARES["variance"] + SHARES["meaning"] * mark.share
            days = 0 if student in self.extended else max(0, work.day - DUE)
            scores[student] = round(self.points * max(0, earned - days * self.percent / 100), 4)
        return {student: score for student, score in scores.items() if student in self.enrolled}

    def clean_grading(self):
        for folder in ("clean", "hw1-copy"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
        shutil.copytree(self.root / "hw1", self.root / "hw1-copy", ignore=shutil.ignore_patterns("*memory*"))
        stated = {s: Marked(**vars(mark) | {"says_out_of": True}) for s, mark in self.standing_marks().items()}
        self.write_marks(self.root / "hw1-copy", stated)
        self.must("grade", "hw1-copy", "all", "--out", "clean", "--jobs", 1)
        self.must("export", "hw1-copy", "clean", "blackboard")
        return self.exported("clean")

    def teardown(self):
        try:
            if self.downloads:
                self.export()
        finally:
            shutil.rmtree(self.root)


def test_any_order_of_actions_exports_the_scores_of_one_clean_grading(monkeypatch):
    with LocalRunner(Setup(sandbox=not sandbox_problem())) as runner:
        # One warm process serves every command, or starting them would be most of the test.
        monkeypatch.setattr(batch, "LocalRunner", lambda setup: nullcontext(runner))
        monkeypatch.setattr(batch, "check_machine", lambda setup: None)
        quiet = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
        quiet |= {"phases": [Phase.generate]} if EXAMPLES <= 16 else {}  # Shrinking a failure takes minutes.
        chosen = settings(max_examples=EXAMPLES, stateful_step_count=25, derandomize=True, **quiet)
        run_state_machine_as_test(Instructor, settings=chosen)
