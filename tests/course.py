"""A course in a temporary folder, driven through the real command."""

import copy
import csv
import json
import random
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from benchmarks.worked import CORE
from grader.cli import main
from grader.course.sheet import Sheet
from grader.demo import classroom
from grader.errors import notify
from grader.files import write
from grader.paths import BUILTIN
from grader.run.machine_check import sandbox_problem

needs_sandbox = pytest.mark.skipif(bool(sandbox_problem()), reason=sandbox_problem())
SANDBOX_IF_ANY = ["--no-sandbox"] if sandbox_problem() else []


def covary(*args, cwd=None, expect=0, env=None):
    """Returns all that the command printed."""
    done = subprocess.run(
        [sys.executable, "-m", "grader", *map(str, args)], cwd=cwd, env=env, capture_output=True, encoding="utf-8"
    )
    output = done.stdout + done.stderr
    assert "Traceback" not in output, output
    assert done.returncode == expect, output
    return output


def covary_here(*args, expect=0):
    """The same in this process, which is quicker, and sees what a test has patched."""
    notify.cache_clear()
    done = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    assert done.exit_code == expect, done.output
    return done.output


def files_in(folder):
    """The contents of each file, by its path within the folder."""
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_starter(root, name):
    """What `covary new` writes. Run in this process, that command would leave the course's exercises cached as none."""
    text = (BUILTIN / "templates/starter.py.txt").read_text(encoding="utf-8")
    write(file := root / "exercises" / f"{name.replace('-', '_')}.py", text.replace("NAME", name))
    return file


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


class Course:
    def __init__(self, root, exercises=CORE, students=("s1", "s2"), settings=""):
        """An exercise may be followed by more lines of its table: 'elasticity\\npoints = 3'."""
        self.root = root
        self.submissions, self.graded = root / "submissions", root / "graded"
        self.submissions.mkdir(parents=True)
        tables = ['[[question]]\nexercise = "{}"\n{}\n'.format(*text.partition("\n")[::2]) for text in exercises]
        (root / "hw1.toml").write_text("\n".join(['name = "hw1"', settings, *tables]), encoding="utf-8")
        self.enrol(students)

    def enrol(self, students):
        (self.root / "roster.csv").write_text("id,name\n" + "".join(f"{s},Student {s}\n" for s in students))

    def generate(self, *args, expect=0):
        command = ["generate", "hw1.toml", "--roster", "roster.csv", "--out", "hw1", "--seed", "test", *args]
        self.output = covary(*command, cwd=self.root, expect=expect)
        self.sheet = Sheet.open(self.root / "hw1") if expect == 0 else None
        return self

    def answers(self, student, **how):
        """The source of each answer cell, by variable: all right, unless `how` says otherwise."""
        return classroom.answer_cells(self.sheet, student, random.Random(student), **how)

    def notebook(self, student, **cells):
        """The student's handout with right answers, except for these cells, named by their ids."""
        return classroom.filled(classroom.handout(self.sheet, student), self.answers(student) | cells)

    def submit(self, name, notebook):
        file = self.submissions / (name if "." in name else f"{name}.ipynb")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode())

    def grade(self, *args, expect=0, submissions="submissions", env=None):
        """Returns the rows of grades.csv by student."""
        command = ["grade", "hw1", submissions, "--out", "graded", *SANDBOX_IF_ANY, *args]
        self.output = covary(*command, cwd=self.root, expect=expect, env=env)
        return {row["student"]: row for row in rows(self.graded / "grades.csv")} if expect != 2 else None

    def exported(self):
        """Exports for Blackboard, and returns the scores in that file by student."""
        self.output = covary("export", "hw1", "graded", "blackboard", cwd=self.root)
        return {row["Username"]: float(row["hw1"]) for row in rows(self.graded / "export/blackboard.csv")}

    def copied_to(self, root):
        """For a test that changes a course which is slow to make."""
        other = copy.copy(self)
        other.root = shutil.copytree(self.root, root)
        other.submissions, other.graded, other.sheet = root / "submissions", root / "graded", Sheet.open(root / "hw1")
        return other

    def parts(self, student):
        """The rows of parts.csv by variable."""
        found = rows(self.graded / "parts.csv")
        return {f"{row['question']}_{row['part']}": row for row in found if row["student"] == student}

    def feedback(self, student):
        return (self.graded / "feedback" / f"{student}.html").read_text(encoding="utf-8")
