"""Some parts of a variant as a quiz's item: HTML with its files apart, and what the marker accepts."""

import base64
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from markupsafe import escape

from grader.core.accepted import Choices, Numbers
from grader.core.kinds.numeric import Numeric
from grader.core.variant import Variant
from grader.course.medium import SCREEN
from grader.course.question import Part, Question
from grader.digests import digest
from grader.platforms.quizzes.base import FILE_LINK, Field, Item
from grader.templating import markdown, render

_PICTURE = re.compile(r'src="data:image/(png|jpeg);base64,([^"]*)"')
_TABLE = '<table border="1" cellpadding="4" style="border-collapse: collapse; margin-bottom: 1em">'


class ItemWriter:
    def __init__(self, variant: Variant, number: int, assignment: str, code: str, course: Path) -> None:
        self.variant, self.number, self.code, self.course = variant, number, code, course
        # A student may download the data of several variants into one folder.
        self.stem = re.sub(r"[^A-Za-z0-9_-]", "_", assignment) + f"_{code[:6]}"
        self.files: dict[str, bytes] = {}

    def item(self, index: int, accepted: dict[str, Numbers | Choices], supplied: Sequence[str]) -> Item:
        """The results of the `supplied` parts are shown, so that nobody builds on a mistake in them."""
        stored = self.variant.stored
        forms = {part: form for part, form in stored.forms.items() if part in accepted or part in supplied}
        question = Question(self.variant.with_forms(forms, stored.places), self.number, self.stem, SCREEN)
        shown = [question.parts[part] for part in supplied]
        text = self.html(render("quiz_text.html", self.course, question=question, supplied=shown))
        for name, content in question.attachments.items():
            self.files[name] = content
            text = text.replace(
                f"<code>{escape(name)}</code>", f'<a href="{FILE_LINK}{quote(name)}">{escape(name)}</a>'
            )
        weights = {part: self.variant.exercise.steps[part].weight for part in accepted}
        weights = weights if any(weights.values()) else dict.fromkeys(weights, 1)
        fields = [self.field(question.parts[part], weights[part], accepted[part]) for part in accepted]
        solution = self.html(render("quiz_solution.html", self.course, question=question))
        return Item(self.variant.exercise.name, index, self.code, text, fields, solution, self.files)

    def field(self, part: Part, weight: float, accepted: Numbers | Choices) -> Field:
        if isinstance(accepted, Numbers):  # Its labels stand beside the boxes.
            verdicts = [interval.verdict for entry in accepted.entries for interval in entry.intervals]
            prompt, hint = markdown(part.prompt), _hint(part, accepted)
        else:
            verdicts = list(accepted.verdicts.values())
            prompt, hint = markdown(part.prompt) + markdown(part.listing), ""
        named = {verdict.diagnosis: verdict for verdict in verdicts if verdict.diagnosis}
        advice = {name: _plain(markdown(part.advice(verdict), inline=True)) for name, verdict in named.items()}
        rows, columns = (list(map(" ".join, getattr(part.form, labels, ()))) for labels in ("rows", "columns"))
        return Field(part.name, self.html(prompt), hint, weight, accepted, advice, rows, columns)

    def html(self, markup: str) -> str:
        return _PICTURE.sub(self.attach, _plain(markup))

    def attach(self, picture: re.Match[str]) -> str:
        name = f"{digest([picture[2].encode()])[:16]}.{picture[1]}"
        self.files[name] = base64.b64decode(picture[2])
        return f'src="{FILE_LINK}{name}"'


def _plain(markup: str) -> str:
    """For a page without our style sheet. A formula's TeX goes, since platforms would look for maths in it."""
    markup = re.sub(r' alttext="[^"]*"', "", str(markup))
    return markup.replace("<table>", _TABLE).replace('<div class="part">', "<hr><div>")


def _hint(part: Part, numbers: Numbers) -> str:
    """Platforms read no fraction, per cent sign or "< 0.001"."""
    assert isinstance(part.kind, Numeric)
    if numbers.is_p_value:
        return "Type a plain number, to 3 significant figures. If it is below 0.001, you may type 0."
    return f"Type a plain {part.kind.noun(part.form)}{part.kind.how_precise(part.form)}."
