"""A question as a document for any medium: prose with its figures, data and parts. Texts are rendered on demand.

All texts are Markdown. In a medium without code, `data` and `attachments` take the place of `setup` and `files`.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from grader.core.givens import is_table
from grader.core.kinds.function import Function
from grader.core.kinds.plot import Plot
from grader.core.plain import label_of
from grader.core.variant import Variant
from grader.core.verdict import ADVICE, Verdict
from grader.course import data_code, data_text
from grader.course.data_code import rows_in
from grader.course.figures import image, model_figure
from grader.course.medium import LONG_ROWS, NOTEBOOK, Medium, columns_of, is_too_long_to_show
from grader.course.number_text import table
from grader.course.prose import Prose
from grader.course.reach import Reach
from grader.course.solution_code import SolutionCode
from grader.templating import as_text

MOST_VALUES_WRITTEN_OUT = 300  # A long table with more is packed,
MOST_VALUES_PACKED = 20_000  # and one with more than this comes as a file beside the notebook.


class Question:
    def __init__(
        self,
        variant: Variant,
        number: int = 1,
        assignment: str = "practice",
        medium: Medium = NOTEBOOK,
        left_out: dict[str, str] | None = None,
    ) -> None:
        self.medium, self.reach = medium, Reach(variant, medium, left_out)
        self.variant = variant
        self.number = number
        self.name = f"q{number}"
        self.title = variant.exercise.title
        self.prose = Prose(variant, f"{self.name}_", medium=medium)
        self.parts = {part: Part(self, part) for part in variant.forms}
        self.givens = {f"{self.name}_{name}": value for name, value in variant.handed_out.items()}
        self._assignment = assignment
        long = {name: table for name, table in self.givens.items() if is_table(table) and rows_in(table) > LONG_ROWS}
        self._sizes = {name: rows_in(table) * len(table) for name, table in long.items()}

    @cached_property
    def text(self) -> str:
        return self.prose.question()

    @property
    def asked(self) -> list["Part"]:
        """The parts that can be done in this medium."""
        return [part for part in self.parts.values() if not part.left_out]

    @cached_property
    def data(self) -> str:
        """What follows `text` where there is no code: the givens that are needed, unless the prose has them."""
        return self._data("is in the file `{}`")

    @property
    def data_to_read(self) -> str:
        """The same for a page that comes without `attachments`."""
        return self._data("is too long to show here")

    def _data(self, of_long: str) -> str:
        texts = "\n".join([self.text, *(part.prompt for part in self.asked)])
        exercise, read, paragraphs = self.variant.exercise, set(self.prose.read), []
        for step in self.prose.read & exercise.steps.keys():  # The prose may show a given by way of a step.
            read.update(*(exercise.steps[each].rule.inputs for each in (step, *exercise.main_ancestors[step])))
        for name in self.reach.givens:
            given = self.variant.handed_out[name]
            if (file := self._file_name(f"{self.name}_{name}")) in self.attachments:
                paragraphs.append(f"{data_text.capitalised(data_text.called(name, given))} {of_long.format(file)}.")
            elif read.isdisjoint([name, *columns_of(name, given)]) or not data_text.is_in(texts, given):
                paragraphs.append(data_text.written_out(name, given))
        return "\n\n".join(paragraphs)

    @cached_property
    def attachments(self) -> dict[str, bytes]:
        """The CSV files that `data` names. Paper has none."""
        givens = {name: self.variant.handed_out[name] for name in self.reach.givens}
        return {
            self._file_name(f"{self.name}_{name}"): data_code.as_csv(columns_of(name, given))
            for name, given in givens.items()
            if is_too_long_to_show(given)
        }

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
        is_shown = self.medium.code and self.variant.exercise.show_code
        return SolutionCode(self.variant, f"{self.name}_").steps if is_shown else {}

    def worked_steps(self) -> Iterator[tuple["Part | None", str]]:
        """The solution in working order: each step that is asked or explained, with its working."""
        return ((part, working) for part, _, working in self.coded_steps() if part or working)

    def coded_steps(self) -> Iterator[tuple["Part | None", str, str]]:
        """The same with code before the working. A step that has only code lends it to the next that has some."""
        waiting = list(self.code)
        for name in self.prose.worked_steps():
            if not self.medium.code and isinstance(self.variant.parts.get(name), Function):
                continue
            working = self.prose.working(name)
            if working or name in self.parts:
                count = waiting.index(name) + 1 if name in waiting else 0
                yield self.parts.get(name), "\n".join(self.code[each] for each in waiting[:count]), working
                del waiting[:count]


def _roman(number: int) -> str:
    units = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
    return "x" * (number // 10) + units[number % 10]


class Part:
    def __init__(self, question: Question, name: str) -> None:
        self.name = name
        self.variable = f"{question.name}_{name}"  # Also its column in a table of answers.
        # The same in every medium. With letters, part 1a could be q1_b, and be typed into the column q1_a.
        self.label = f"{question.number}({_roman(list(question.variant.forms).index(name) + 1)})"
        self.medium, self._reach = question.medium, question.reach
        self.prose = question.prose
        self.variant = question.variant
        self.kind = question.variant.parts[name]
        self.form = question.variant.forms[name]
        self.written = self.kind.by_person  # Sentences or a plot, which a person marks.
        self.is_plot = isinstance(self.kind, Plot)

    @property
    def left_out(self) -> str:
        """Why this part cannot be done in the medium, to follow "because". Empty if it can."""
        return self._reach.left_out.get(self.name, "")

    @property
    def supplied(self) -> bool:
        """Whether it is left out, but shown with its `solution` because an asked part is worked from that."""
        return self.name in self._reach.supplied

    @cached_property
    def prompt(self) -> str:
        return self.prose.prompt(self.name)

    @property
    def listing(self) -> str:
        return self.prose.listing(self.name)

    @property
    def hint(self) -> str:
        return self.kind.hint(self.form) if self.medium.code else self.kind.plain_hint(self.form)

    @property
    def blank(self) -> str:
        return self.kind.blank(self.variable, self.form)

    def advice(self, verdict: Verdict) -> str:
        """What a student is told of its diagnosis, if it has one."""
        if verdict.declared:
            return self.prose.slip(verdict.diagnosis, self.name)
        return ADVICE[verdict.diagnosis] if verdict.diagnosis else ""

    @cached_property
    def model_figure(self) -> bytes:
        return model_figure(self.variant, self.name)

    @property
    def solution(self) -> str:
        """The right answer: code, or Markdown for a written part and in a medium without code."""
        if self.is_plot:
            return image(self.model_figure, "A model figure.")
        value = self.variant.value(self.name)
        if self.written:
            return str(value)
        if self.medium.code:
            return self.kind.source(self.variable, value, self.form)
        return _in_words(self.kind.answer(value, self.form))


def _in_words(answer: Any) -> str:
    """Any kind's answer is a value, a list, {label: value} or {column: {row: value}}."""
    if isinstance(answer, list):
        return ", ".join(map(_in_words, answer))
    if not isinstance(answer, dict):
        return "missing" if answer is None else as_text(answer)
    columns = answer if all(isinstance(column, dict) for column in answer.values()) else {"Value": answer}
    rows = [" ".join(label_of(label)) for label in next(iter(columns.values()))]
    cells = {as_text(" ".join(label_of(heading))): list(column.values()) for heading, column in columns.items()}
    return table({" ": rows} | cells, data_text.ALL_PLACES, padded=False)
