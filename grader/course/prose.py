"""An exercise's texts, rendered as Markdown in one student's numbers."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import jinja2

from grader.core.rule import Origin, Passage
from grader.core.values import fresh, without_point
from grader.core.variant import Variant
from grader.course.figures import figure, scatter
from grader.course.medium import NOTEBOOK, Medium
from grader.course.number_text import bracketed, number, printed, signed, table, terms
from grader.course.without_code import without_advice_on_code, without_variables
from grader.templating import as_text


class _Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """A story's own entry comes before a dict's method, so that `story.items` prints the entry."""
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)


def as_code(name: Any) -> str:
    """A span of code, in which a name from data can start no markup."""
    text = " ".join(str(name).splitlines())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def about(story: Mapping[str, Any]) -> str:
    """The opening of a question on a sample: what the data are, where they are from, and each column."""
    columns = (f"- {as_code(name)}" + f": {label}" * (label != name) for name, label in story["labels"].items())
    return f"{story['intro']} {story['credit']} The columns are:\n\n" + "\n".join(columns) + "\n"


@cache
def _environment() -> jinja2.Environment:
    # "{#" is common in LaTeX, so comments get other marks.
    environment = _Environment(
        undefined=jinja2.StrictUndefined,
        finalize=printed,
        comment_start_string="{##",
        comment_end_string="##}",
    )
    environment.filters.update(n=number, b=bracketed, signed=signed, terms=terms, text=as_text, code=as_code)
    environment.filters["string"] = lambda value: str(without_point(value))  # Every digit, where `n` would round.
    environment.globals.update(table=table, about=about, scatter=scatter, figure=figure, zip=zip, abs=abs, len=len)
    return environment


@cache
def _template(text: str) -> jinja2.Template:
    return _environment().from_string(text)


class _Values(Mapping[str, Any]):
    """Givens and steps by name, computed when the text uses them."""

    def __init__(self, variant: Variant, origin: Origin, answers: bool, read: set[str]) -> None:
        self.variant, self.origin, self.answers, self.read = variant, origin, answers, read

    def __contains__(self, name: Any) -> bool:
        name = self.origin.resolve(name)
        step = self.variant.exercise.steps.get(name)
        return name in self.variant.inputs or bool(step and (self.answers or not step.kind))

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        self.read.add(self.origin.resolve(name))
        return fresh(self.variant.value(self.origin.resolve(name)))

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, [*self.variant.inputs, *self.variant.exercise.steps])

    def __len__(self) -> int:
        return len(list(iter(self)))


class Prose:
    """Only `working` can name a part: no text that is handed out, and no slip, can print an answer."""

    def __init__(self, variant: Variant, prefix: str, figures: bool = True, medium: Medium = NOTEBOOK) -> None:
        self.variant, self.prefix, self.medium = variant, prefix, medium
        self.read: set[str] = set()  # The givens and steps that the texts have used so far.
        self._names: dict[str, Any] = {"q": prefix, "in_notebook": medium.code, "on_paper": not medium.software}
        if not figures:
            self._names["scatter"] = self._names["figure"] = lambda *values, alt, **style: as_text(alt)

    def question(self) -> str:
        draw = self.variant.exercise.draw
        return self._render(Passage(draw.doc, draw))

    def prompt(self, part: str) -> str:
        prompt = self.variant.exercise.steps[part].prompt
        return self._render(prompt) if prompt else ""

    def listing(self, part: str) -> str:
        return self.variant.parts[part].listing(self.variant.value(part), self.variant.forms[part])

    def worked_steps(self) -> list[str]:
        """In working order. A block's other routes are no part of the solution, but an author's are."""
        exercise, parts = self.variant.exercise, self.variant.parts
        on_any_route = set(parts).union(*(exercise.ancestors[part] for part in parts))
        on_main_route = set(parts).union(*(exercise.main_ancestors[part] for part in parts))
        order = exercise.main_ancestors
        return [name for name in order if name in (on_main_route if exercise.steps[name].from_block else on_any_route)]

    def working(self, name: str) -> str:
        variant = self.variant
        texts = [self._advice(self._render(passage, answers=True)) for passage in variant.exercise.steps[name].working]
        if name in variant.parts:
            texts.append(variant.parts[name].reasons(variant.value(name), variant.forms[name]))
        return "\n\n".join(filter(None, texts))

    def slip(self, slip: str, part: str = "") -> str:
        text = self._render(self.variant.exercise.feedback(slip, part))
        return self._advice(text) or text

    def _advice(self, text: str) -> str:
        """Nothing is ever cut from a question or a prompt, where it might be needed for the answer."""
        return text if self.medium.code else without_advice_on_code(text)

    def _render(self, passage: Passage, answers: bool = False) -> str:
        if "{{" not in passage.text and "{%" not in passage.text:
            return passage.text
        variant = self.variant
        shown = {
            part: variant.value(part)[: None if answers else count]
            for part, asked in variant.exercise.parts.items()
            if (count := getattr(getattr(asked, "precision", None), "shown", 0))
        }
        try:
            template = _template(passage.text)
            values: Any = _Values(variant, passage.origin, answers, self.read)
            names: Any = ChainMap(values, self._names, {"shown": shown}, template.globals)
            # `render` would copy the names, and so compute every step.
            text = "".join(template.root_render_func(template.new_context(names, shared=True))).strip()
        except Exception as error:
            raise passage.fault(f"its text cannot be rendered: {error}", getattr(error, "lineno", 1)) from error
        return text if self.medium.code else without_variables(text, self.prefix, variant.handed_out)
