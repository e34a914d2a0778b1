"""A question as a document for any medium: prose with its figures, data and parts. Texts are rendered on demand."""

from collections.abc import Iterator
from functools import cached_property

from grader.core.givens import entries_of, is_table
from grader.core.variant import Variant
from grader.course import data_code
from grader.course.prose import Prose

MOST_ROWS_IN_CODE = 30  # A longer table goes to the student as a file.


class Question:
    def __init__(self, variant: Variant, number: int = 1, assignment: str = "practice") -> None:
        self.variant = variant
        self.number = number
        self.name = f"q{number}"
        self.title = variant.exercise.title
        self.prose = Prose(variant, f"{self.name}_")
        self.parts = {part: Part(self, part) for part in variant.forms}
        self.givens = {f"{self.name}_{name}": value for name, value in variant.handed_out.items()}
        self._file_names = {
            variable: f"{assignment}_{variable}.csv"
            for variable, value in self.givens.items()
            if is_table(value) and len(entries_of(next(iter(value.values())))) > MOST_ROWS_IN_CODE
        }

    @cached_property
    def text(self) -> str:
        return self.prose.question()

    @property
    def file_names(self) -> list[str]:
        return list(self._file_names.values())

    @property
    def files(self) -> dict[str, bytes]:
        return {name: data_code.as_csv(self.givens[variable]) for variable, name in self._file_names.items()}

    @property
    def setup(self) -> str:
        """The code that defines the givens."""
        code = {variable: data_code.reading(file, self.givens[variable]) for variable, file in self._file_names.items()}
        return "\n".join(
            f"{name} = {code.get(name) or data_code.literal(value)}" for name, value in self.givens.items()
        )

    def worked_steps(self) -> Iterator[tuple["Part | None", str]]:
        """The solution in working order: each step that is asked or explained, with its working."""
        for name in self.prose.worked_steps():
            working = self.prose.working(name)
            if working or name in self.parts:
                yield self.parts.get(name), working


class Part:
    def __init__(self, question: Question, name: str) -> None:
        self.name = name
        self.variable = f"{question.name}_{name}"
        self.prose = question.prose
        self.variant = question.variant
        self.kind = question.variant.parts[name]
        self.form = question.variant.forms[name]
        self.written = self.kind.by_person  # A written answer, which a person marks.

    @cached_property
    def prompt(self) -> str:
        return self.prose.prompt(self.name)

    @property
    def listing(self) -> str:
        return self.prose.listing(self.name)

    @property
    def hint(self) -> str:
        return self.kind.hint(self.form)

    @property
    def blank(self) -> str:
        return self.kind.blank(self.variable, self.form)

    @property
    def solution(self) -> str:
        """The right answer: code, or for a written part a model answer in Markdown."""
        value = self.variant.value(self.name)
        return str(value) if self.written else self.kind.source(self.variable, value, self.form)
