"""A question as a document for any medium: prose with its figures, data and parts. Texts are rendered on demand."""

from collections.abc import Iterator
from functools import cached_property

from grader.core.givens import is_table
from grader.core.kinds.plot import Plot
from grader.core.variant import Variant
from grader.course import data_code
from grader.course.data_code import rows_in
from grader.course.figures import image, model_figure
from grader.course.prose import Prose
from grader.course.solution_code import SolutionCode

LONG_ROWS = 30  # A table with more is long.
MOST_VALUES_WRITTEN_OUT = 300  # A long table with more is packed,
MOST_VALUES_PACKED = 20_000  # and one with more than this comes as a file beside the notebook.


class Question:
    def __init__(self, variant: Variant, number: int = 1, assignment: str = "practice") -> None:
        self.variant = variant
        self.number = number
        self.name = f"q{number}"
        self.title = variant.exercise.title
        self.prose = Prose(variant, f"{self.name}_")
        self.parts = {part: Part(self, part) for part in variant.forms}
        self.givens = {f"{self.name}_{name}": value for name, value in variant.handed_out.items()}
        self._assignment = assignment
        long = {name: table for name, table in self.givens.items() if is_table(table) and rows_in(table) > LONG_ROWS}
        self._sizes = {name: rows_in(table) * len(table) for name, table in long.items()}

    @cached_property
    def text(self) -> str:
        return self.prose.question()

    @property
    def files(self) -> dict[str, bytes]:
        """Every long table as CSV, for grading: handouts of earlier releases read each of them from a file."""
        return {self._file_name(name): data_code.as_csv(self.givens[name]) for name in self._sizes}

    @property
    def file_names(self) -> list[str]:
        """Those of `files` that a handout needs beside it."""
        return [self._file_name(name) for name, size in self._sizes.items() if size > MOST_VALUES_PACKED]

    @property
    def unseen_tables(self) -> list[str]:
        """The variables whose values cannot be read in `setup`."""
        return [name for name, size in self._sizes.items() if size > MOST_VALUES_WRITTEN_OUT]

    @cached_property
    def setup(self) -> str:
        """The code that defines the givens."""
        return "\n".join(map(self._code, self.givens))

    @property
    def setup_to_read(self) -> str:
        """The same for a page, with only the first rows of an unseen table."""
        unseen = {name: data_code.preview(name, self.givens[name]) for name in self.unseen_tables}
        return "\n".join(unseen.get(name) or self._code(name) for name in self.givens)

    def _code(self, name: str) -> str:
        value, size = self.givens[name], self._sizes.get(name, 0)
        if size > MOST_VALUES_PACKED:
            return f"{name} = {data_code.reading(self._file_name(name), value)}"
        if size > MOST_VALUES_WRITTEN_OUT:
            return data_code.packed(name, value)
        return f"{name} = {data_code.literal(value)}"

    def _file_name(self, variable: str) -> str:
        return f"{self._assignment}_{variable}.csv"

    @cached_property
    def code(self) -> dict[str, str]:
        """The code of each step that the solution shows as code."""
        return SolutionCode(self.variant, f"{self.name}_").steps if self.variant.exercise.show_code else {}

    def worked_steps(self) -> Iterator[tuple["Part | None", str]]:
        """The solution in working order: each step that is asked or explained, with its working."""
        return ((part, working) for part, _, working in self.coded_steps() if part or working)

    def coded_steps(self) -> Iterator[tuple["Part | None", str, str]]:
        """The same with code before the working. A step that has only code lends it to the next that has some."""
        waiting: list[str] = []
        for name in self.prose.worked_steps():
            working = self.prose.working(name)
            waiting += [self.code[name]] if name in self.code else []
            if working or name in self.parts:
                yield self.parts.get(name), "\n".join(waiting) if name in self.code else "", working
                waiting = [] if name in self.code else waiting


class Part:
    def __init__(self, question: Question, name: str) -> None:
        self.name = name
        self.variable = f"{question.name}_{name}"
        self.prose = question.prose
        self.variant = question.variant
        self.kind = question.variant.parts[name]
        self.form = question.variant.forms[name]
        self.written = self.kind.by_person  # Sentences or a plot, which a person marks.
        self.is_plot = isinstance(self.kind, Plot)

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

    @cached_property
    def model_figure(self) -> bytes:
        return model_figure(self.variant, self.name)

    @property
    def solution(self) -> str:
        """The right answer: code, or for a written part a model answer in Markdown."""
        if self.is_plot:
            return image(self.model_figure, "A model figure.")
        value = self.variant.value(self.name)
        return str(value) if self.written else self.kind.source(self.variable, value, self.form)
