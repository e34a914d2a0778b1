"""The autograder zip for a whole class."""

import re
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import msgspec

from grader.course.home import files_read
from grader.course.key import Folder
from grader.course.sheet import Sheet
from grader.errors import InputError
from grader.files import read_text, write
from grader.grading.people_marks import decisions_of, marker_files_of
from grader.grading.sheet_plan import SheetPlan
from grader.integrations.gradescope.results import OUR_FAULT, not_graded
from grader.integrations.gradescope.settings import COURSE, SETTINGS, SHEET, Settings
from grader.paths import BUILTIN
from grader.people import some_of
from grader.results.decisions import memory_beside
from grader.results.folder import GradedFolder
from grader.templating import render
from grader.wheel import BANK_FOLDERS, build_wheel, files_in, zipped

_SUPPLIED = "supplied"
FOR_NOTEBOOKS = ("seaborn",)
FOR_NOTEBOOKS_IF_HERE = ("linearmodels", "scikit-learn", "sympy")


def write_autograder(sheet: Sheet, out: Path, settings: Settings, requirements: Path | None) -> list[str]:
    """Returns notices for the instructor."""
    if out.resolve().is_relative_to(sheet.folder.handouts.resolve()):
        raise InputError(f"{out}: the zip holds the key, so it must not lie among the handouts.")
    students = sheet.key.students
    unknown = [student.id for student in students if "@" not in student.email + student.login + student.id]
    if len(unknown) == len(students):
        raise InputError(
            f"{sheet.folder.root}: its roster has no email addresses, and Gradescope names submitters by email. "
            "Add an email column to the roster and run `covary generate` again. Issued variants stay as they are."
        )
    # Whatever would stop the grading on Gradescope stops the export here.
    plan = SheetPlan.of(sheet)
    with tempfile.TemporaryDirectory() as empty:  # As there, no results yet.
        results = GradedFolder(Path(empty))
        marker_files = marker_files_of(plan, results, [student.id for student in students])
        decisions_of(plan, marker_files.rows(), results, results.index(plan.name))[0].require_agreement()
    wheel, contents = build_wheel()
    unfinished = msgspec.json.encode(not_graded(OUR_FAULT, "The autograder did not finish. See its output.")).decode()
    context = {"wheel": wheel, "python": "{}.{}".format(*sys.version_info), "unfinished": unfinished}
    files = {
        name: render(f"gradescope/{name}", sheet.course, **context).encode() for name in ("setup.sh", "run_autograder")
    }
    own_requirements = read_text(requirements, 1_000_000).splitlines() if requirements else []
    files |= {
        wheel: contents,
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(own_requirements)).encode(),
        SETTINGS: msgspec.json.encode(settings),
        **_sheet_files(sheet, marker_files.files()),
    }
    for folder in BANK_FOLDERS if sheet.course.resolve() != BUILTIN else ():
        files.update(files_in(sheet.course / folder, f"{COURSE}/{folder}"))
    course = sheet.course.resolve()
    for file in files_read():  # By the course's own exercises, which have all been worked through by now.
        if file.is_relative_to(course):
            files[f"{COURSE}/{file.relative_to(course).as_posix()}"] = file.read_bytes()
    files |= {f"{COURSE}/{_SUPPLIED}/{name}": data for name, data in sheet.supplied.files.items()}
    write(out, zipped(files))
    notice = f"No email address on the roster, so Gradescope may not find their variants: {some_of(unknown)}"
    return [notice] if unknown else []


def _sheet_files(sheet: Sheet, marks_files: list[Path]) -> dict[str, bytes]:
    """The key goes with today's points, limits and extensions in it, and without the path to the course."""
    there = Folder(Path(SHEET))
    supplied = {name: name for name in sheet.supplied.files} | sheet.supplied.downloads
    moved = {wanted: f"{_SUPPLIED}/{name}" for wanted, name in supplied.items()}
    assignment = msgspec.structs.replace(sheet.key.assignment, files=moved)
    key = msgspec.structs.replace(sheet.key, source="absent.toml", assignment=assignment)
    files = {there.key: msgspec.json.encode(key)}
    files |= {
        there.student_key(student.id): msgspec.json.encode(sheet.student_key_today(student.id))
        for student in sheet.key.students
    }
    private = sheet.folder.private
    kept = [*marks_files, memory_beside(sheet.folder.marks), *private.glob("replaced/*/*/*.json")]
    files |= {there.private / file.relative_to(private): file.read_bytes() for file in kept if file.exists()}
    files |= {there.columns / file.name: file.read_bytes() for file in sorted(sheet.folder.columns.glob("*.json"))}
    return {path.as_posix(): data for path, data in files.items()}


def _requirements(own: list[str]) -> list[str]:
    """At the versions installed here, so that the marks are the same in both places. The instructor's lines win."""
    needed = [line for line in metadata.requires("covary") or () if "extra ==" not in line]
    named = set(map(_package, own))
    lines = []
    for line in (*needed, *FOR_NOTEBOOKS, *FOR_NOTEBOOKS_IF_HERE):
        found = next(iter(metadata.distributions(name=_package(line))), None)
        if found and _package(line) not in named:
            lines.append(f"{_package(line)}=={found.version.partition('+')[0]}")
        elif line not in FOR_NOTEBOOKS_IF_HERE:
            lines.append(line)
    # The wheel in the zip is Covary. A course's own list may name it too, for other uses.
    return lines + [line for line in own if _package(line) != "covary"]


def _package(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement.strip())[0].lower().replace("_", "-")
