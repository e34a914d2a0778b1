"""The assignment file: which exercises, for how many points, under which rules."""

import inspect
import operator
import re
import tomllib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta, Struct

from grader.course import bank
from grader.course.late import Late, read_late
from grader.course.supplied import Listed
from grader.errors import InputError, did_you_mean
from grader.files import read_text
from grader.limits import Limits
from grader.names import is_safe_name
from grader.tables import read_columns

if TYPE_CHECKING:
    from grader.core.drawing import Request
    from grader.core.exercise import Exercise

MOST_BYTES = 2_000_000
MOST_QUESTIONS = 200
MOST_IN_A_POOL = 50
CSV_OPTION = "csv"  # The one option that names a file; the draw gets its columns.


class QuestionSettings(Struct, omit_defaults=True):
    exercise: str | Annotated[list[str], Meta(min_length=1, max_length=MOST_IN_A_POOL)]
    points: Annotated[float, Meta(ge=0, le=1e6)] | None = None  # By default, one for each part.
    classic: bool = False
    places: Annotated[int, Meta(ge=1, le=8)] | None = None
    parts: Annotated[list[str], Meta(min_length=1)] | None = None
    extra_parts: list[str] = []  # Asked as well.
    options: dict[str, Any] = {}  # For the exercise's draw.

    @property
    def names(self) -> list[str]:
        """Of the exercises, one of which each student gets."""
        return [self.exercise] if isinstance(self.exercise, str) else self.exercise

    def draws_like(self, other: "QuestionSettings") -> bool:
        return msgspec.structs.replace(self, points=other.points) == other


class Assignment(Struct, omit_defaults=True):
    name: str
    questions: list[QuestionSettings]
    title: str = ""
    instructions: str = ""  # Markdown.
    carry_credit: Annotated[float, Meta(ge=0, le=1)] = 1.0
    margin: Annotated[float, Meta(ge=0, le=0.05)] = 0.002  # As `core.tolerance.MARGIN`, which needs NumPy.
    limits: Limits = Limits()
    late: Late | None = None
    files: Listed = []  # Supplied at grading.

    @property
    def heading(self) -> str:
        return self.title or self.name

    def draws_like(self, other: "Assignment") -> bool:
        """Whether the two differ only in what may change after issue: points, wording, limits and policy."""
        return (self.name, len(self.questions)) == (other.name, len(other.questions)) and all(
            map(QuestionSettings.draws_like, self.questions, other.questions)
        )

    def marks_like(self, other: "Assignment") -> bool:
        """Whether the policy is the same, and the points of the questions that both have."""
        pairs = zip(self.questions, other.questions, strict=False)
        policy = operator.attrgetter("carry_credit", "margin", "limits", "late", "files")
        return policy(self) == policy(other) and all(
            ours.points == theirs.points for ours, theirs in pairs if ours.exercise == theirs.exercise
        )


def read_assignment(path: Path) -> Assignment:
    text = read_text(path, MOST_BYTES)
    if text.startswith("```"):  # A fence comes along with pasted text.
        text = re.sub(r"\A```\w*|```\s*\Z", "", text)
    try:
        table = _lowered(tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n")), str(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}.{_toml_hint(text, str(error))}") from error
    _refuse_unknown(table, {*Assignment.__struct_fields__, "question"} - {"questions"}, str(path))
    listed = table.pop("question", [])
    listed = [listed] if isinstance(listed, dict) else listed
    if not isinstance(listed, list) or not 1 <= len(listed) <= MOST_QUESTIONS:
        raise InputError(f"{path}: expected from 1 to {MOST_QUESTIONS} [[question]] tables.")
    limits = _lowered(table.pop("limits", {}), f"{path}, [limits]")
    _refuse_unknown(limits, Limits.__struct_fields__, f"{path}, [limits]")
    late = table.pop("late", None)
    if isinstance(table.get("files"), str):
        table["files"] = [table["files"]]
    if type(table.get("name")) is int:
        table["name"] = str(table["name"])
    assignment: Assignment = _converted({**table, "limits": limits, "questions": []}, Assignment, str(path))
    if not is_safe_name(assignment.name):
        raise InputError(f"{path}: the name {assignment.name!r} cannot be a file's name on every system.")
    assignment.late = None if late is None else read_late(_lowered(late, f"{path}, [late]"), f"{path}, [late]")
    assignment.questions = [_question(entry, f"{path}, question {n}") for n, entry in enumerate(listed, 1)]
    return assignment


def request_for(question: QuestionSettings, exercise: "Exercise", source: Path, number: int) -> "Request":
    """The question's options, checked against what its exercise offers."""
    from grader.core.drawing import Request

    where = f"{source}, question {number}" + (f", {exercise.name}" if len(question.names) > 1 else "")
    offered = dict(list(inspect.signature(exercise.draw.function, eval_str=True).parameters.items())[1:])
    if "margin" in question.options.keys() - offered.keys():
        raise InputError(f"{where}: 'margin' is for the whole assignment. Move it above the first [table].")
    _refuse_unknown(question.options, {*offered, *QuestionSettings.__struct_fields__} - {"options"}, where)
    if question.classic and (not exercise.classic or question.options):
        cause = f"takes no option {next(iter(question.options))!r}" if exercise.classic else "does not exist"
        raise InputError(f"{where}: the classic {exercise.name} {cause}.")
    options = {}
    for name, value in question.options.items():
        wanted = offered[name].annotation
        if name == CSV_OPTION:
            options[name] = read_columns(source.parent / _converted(value, str, f"{where}, {name}"))
        else:
            options[name] = (
                value if wanted is inspect.Parameter.empty else _converted(value, wanted, f"{where}, {name}")
            )
    return Request(question.classic, question.places, question.parts, options, use="issue")


def locate(question: QuestionSettings, source: Path, number: int) -> list[bank.Entry]:
    catalogue = bank.catalogue(source.parent)
    try:
        entries = [catalogue.get(name) or bank.find(_usual_spelling(name), source.parent) for name in question.names]
    except InputError as error:
        raise InputError(f"{source}, question {number}: {error}") from error
    for entry in (entry for entry in entries if entries.count(entry) > 1):
        raise InputError(f"{source}, question {number}: {entry.name} is listed twice.")
    return entries


def parts_asked(question: QuestionSettings, exercises: Sequence["Exercise"], where: str) -> list[list[str]]:
    """Of each exercise. In a pool, `parts` names those of them all."""
    named = [*(question.parts or ()), *question.extra_parts]
    _refuse_unknown(named, {part for each in exercises for part in each.parts}, where, "part")
    asked = [
        [part for part in each.parts if part in named or (not question.parts and part in each.usual_parts)]
        for each in exercises
    ]
    for exercise in (exercise for exercise, parts in zip(exercises, asked, strict=True) if not parts):
        raise InputError(f"{where}: `parts` has none of {exercise.name}'s, which are {', '.join(exercise.parts)}.")
    return asked


def _usual_spelling(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def _question(entry: Any, where: str) -> QuestionSettings:
    table = _lowered(entry, where)
    known = {name: table.pop(name) for name in QuestionSettings.__struct_fields__ if name in table.keys() - {"options"}}
    for name in sorted(table.keys() & {"carry_credit", "instructions", "files"}):
        raise InputError(f"{where}: {name!r} is for the whole assignment. Move it above the first [table].")
    if "exercise" not in known:
        _refuse_unknown(table, ["exercise"], where)
    question: QuestionSettings = _converted({**known, "options": table}, QuestionSettings, where)
    if isinstance(question.exercise, list) and question.points is None:
        raise InputError(f"{where}: a list of exercises needs `points`, so that it is worth the same to everybody.")
    return question


def _lowered(table: Any, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"{where}: expected a table of keys and values.")
    lowered = {key.strip().lower().replace("-", "_"): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise InputError(f"{where}: a key is given twice, in different spellings.")
    return lowered


def _converted(value: Any, shape: Any, where: str) -> Any:
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {str(error).replace('$.', '').replace('Object missing', 'Missing')}.") from error


def _refuse_unknown(given: Collection[str], known: Collection[str], where: str, noun: str = "key") -> None:
    for name in given:
        if name not in known:
            hint = did_you_mean(name, known) or f"There are: {', '.join(sorted(known))}."
            raise InputError(f"{where}: unknown {noun} {name!r}. {hint}")


def _toml_hint(text: str, error: str) -> str:
    found, lines = re.search(r"line (\d+)", error), text.splitlines()
    line = lines[int(found[1]) - 1] if found and int(found[1]) <= len(lines) else ""
    if re.search("[“”‘’]", line):
        return " Use straight quotes there, not curly ones."
    if "\N{NO-BREAK SPACE}" in line:
        return " That line has a no-break space; type a plain one."
    if re.search(r"=\s*\d+,\d", line):
        return " Write decimals with a point."
    return f" The line is: {line.strip()[:80]}" if line.strip() else ""
