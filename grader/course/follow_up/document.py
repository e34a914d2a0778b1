"""A student's follow-up: one question of their homework with its results, one change, and what to work out."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from grader.core.givens import TABLE
from grader.core.kinds.choice import Choice
from grader.core.kinds.numeric import Numeric
from grader.core.marking import mark_question
from grader.course.data_text import ALL_PLACES
from grader.course.follow_up.change import Change, changed, input_of
from grader.course.follow_up.record import StoredFollowUp
from grader.course.follow_up.search import MOST_ENTRIES_ALONE, MOST_PARTS
from grader.course.medium import PAPER
from grader.course.number_text import table
from grader.course.prose import as_code
from grader.course.question import Part, Question
from grader.course.reach import all_but
from grader.course.sheet import Sheet
from grader.templating import as_text

LABELS = ("F(i)", "F(ii)", "F(iii)")[:MOST_PARTS]
FIGURES = 6  # Of a result that is shown, so that what is worked from it has all the digits that are asked.


class FollowUp:
    def __init__(self, homework: Question, change: Change, parts: Sequence[str]) -> None:
        self.homework, self.change = homework, change
        self.after = Question(changed(homework.variant, change, list(parts)), homework.number, medium=PAPER)
        self.asked = dict(zip(LABELS, self.after.parts.values(), strict=False))

    @classmethod
    def of(cls, sheet: Sheet, student: str, chosen: StoredFollowUp) -> "FollowUp":
        own = sheet if chosen.code == sheet.key.code(student) else sheet.with_variant(student, chosen.code)
        return cls(own.question(student, chosen.question, PAPER), chosen.change, chosen.parts)

    @cached_property
    def results(self) -> list[tuple[Part, str]]:
        """As far as the last part that is asked again, since a prompt may lean on those before it."""
        parts, ancestors = list(self.homework.parts.values()), self.homework.variant.exercise.main_ancestors
        needed = set(self.after.parts).union(*(ancestors[part] for part in self.after.parts))
        last = max(at for at, part in enumerate(parts) if part.name in needed)
        return [(part, text) for part in parts[: last + 1] if (text := _result(part))]

    @property
    def data(self) -> str:
        """What the text lacks of the givens, where a formula is worked again."""
        if self.change.kind != "given":
            return ""
        variant = self.homework.variant
        return Question(variant, self.homework.number, medium=PAPER, left_out=all_but(variant, self.after.parts)).data

    @cached_property
    def supposition(self) -> str:
        """Markdown. Empty if the change cannot be put into words."""
        kind, name, value = self.change.kind, self.change.name, self.change.value
        if kind == "scale":
            alone = len(self.homework.variant.stored.givens[TABLE]) == 1
            values = "every value" if alone else f"every value of {self._column(name)}"
            return f"Suppose that {values} in your data were multiplied by ${value}$. Each part keeps its wording."
        if kind == "repeat":
            return f"Suppose that your sample were {value} times as large, with every row in it {value} times."
        if kind == "null":
            old = self.homework.variant.value(input_of(self.homework.variant, self.change))
            return f"Suppose that the null hypothesis stated the value ${value}$ in place of ${old:g}$."
        old, new = (self._sentences(question) for question in (self.homework, self.after))
        if len(old) != len(new) or old == new:
            return ""
        differing = [now for was, now in zip(old, new, strict=True) if was != now]
        if any("|" in sentence or "<img" in sentence for sentence in differing):
            return ""
        prompts = " ".join(" ".join(part.prompt.split()) for part in self.asked.values())
        quoted = " ".join(sentence for sentence in differing if sentence not in prompts)
        where = f"It now says:\n\n> {quoted}" if quoted else "You find it below."
        return f"Suppose that one number in the question were different, and all else the same. {where}"

    def prompt(self, part: Part) -> str:
        before = self.homework.parts[part.name]
        prompt = part.prompt if self.change.kind == "given" else ""
        return f"What is the answer to {before.label} now? {prompt}".strip()

    def reason(self, part: Part) -> str:
        """For the markers: how the answer follows from the old one."""
        if self.change.kind in ("null", "given"):
            return "The same formula, with the new value"
        old, new = (_exact(each) for each in (self.homework.parts[part.name], part))
        factors = [f"{ratio:.4g}" if abs(ratio) > 0.999 else f"1/{1 / ratio:.4g}" for ratio in new / old]
        said = ["unchanged" if factor == "1" else f"× {factor}" for factor in factors]
        return ", ".join(said if len(set(said)) > 1 else said[:1])

    @property
    def moves(self) -> bool:
        """Whether any answer differs from the homework's."""
        return any(self.reason(part) != "unchanged" for part in self.asked.values())

    def is_fair(self) -> bool:
        """Whether the marker accepts what follows from the results as shown, and refuses one that is out of date."""
        for part in self.asked.values():
            old, new = (_exact(each) for each in (self.homework.parts[part.name], part))
            shown = np.array([float(_shown(number)) for number in old])
            by_hand = shown * new / old if self.change.kind in ("scale", "repeat") else new
            if self.credit(part, by_hand.tolist()) < 1:
                return False
            if not np.allclose(old, new, rtol=1e-6, atol=0) and self.credit(part, shown.tolist()) == 1:
                return False
        return bool(self.supposition)

    def credit(self, part: Part, raw: Any) -> float:
        """Each answer stands alone, as it does in the key. The margin is the usual one, which `is_fair` relies on."""
        return mark_question(part.variant, {part.name: raw})[part.name].credit

    def _sentences(self, question: Question) -> list[str]:
        texts = [question.text, *(question.prose.prompt(part.name) for part, _ in self.results)]
        pieces = (piece for text in texts for piece in re.split(r"(?<=[.?!])\s+|\n\n", text))
        return [" ".join(piece.split()) for piece in pieces]

    def _column(self, name: str) -> str:
        """As the question writes it."""
        symbols = (f"${symbol}$" for symbol in (name, name.upper()) if len(name) == 1)
        return next((symbol for symbol in symbols if symbol in self.homework.text), as_code(name))


def _exact(part: Part) -> Any:
    kind: Any = part.kind
    return np.atleast_1d(kind.numbers(part.form, part.variant.direct.derive(part.name)[0]))


def _shown(number: float) -> str:
    whole_digits = int(np.floor(np.log10(abs(number)))) + 1 if abs(number) > 1e-12 else 1
    return np.format_float_positional(round(number, max(4, FIGURES - whole_digits)) + 0.0, trim="-")


def _result(part: Part) -> str:
    """Markdown. Empty for a part that is of no use here, or too long."""
    if isinstance(part.kind, Choice) and part.form.length is None:
        return part.solution
    if not isinstance(part.kind, Numeric) or (numbers := _exact(part)).size > MOST_ENTRIES_ALONE:
        return ""
    expected = part.kind.expected(part.form)
    if not (rows := expected.get("rows") or expected.get("labels")):
        return "; ".join("missing" if np.isnan(number) else _shown(number).replace("-", "−") for number in numbers)
    headings = [as_text(" ".join(column)) for column in expected.get("columns", [["Value"]])]
    cells = [None if np.isnan(number) else float(_shown(number)) for number in numbers]
    columns = {heading: cells[at :: len(headings)] for at, heading in enumerate(headings)}
    return table({" ": [" ".join(row) for row in rows]} | columns, ALL_PLACES, padded=False)
