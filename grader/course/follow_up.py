"""A student's follow-up: one question of their homework with its results, one change, and what to work out."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from grader.core.drawing import unchecked_draws
from grader.core.givens import TABLE
from grader.core.kinds.choice import Choice
from grader.core.kinds.numeric import Numeric
from grader.core.marking import mark_question
from grader.core.variant import Variant
from grader.course.medium import PAPER
from grader.course.prose import as_code
from grader.course.question import Part, Question
from grader.course.sheet import Sheet
from grader.course.what_follows import MOST_ENTRIES_ALONE, MOST_PARTS, Search
from grader.course.what_if import Change, changed, input_of
from grader.errors import InputError
from grader.files import read_stored, write
from grader.templating import as_text

FORMAT = 1
LABELS = ("F(i)", "F(ii)", "F(iii)")[:MOST_PARTS]
FIGURES = 6  # Of a result that is shown, so that what is worked from it has all the digits that are asked.
OTHER_DRAWS = 400


class Chosen(Struct):
    code: str  # Of the variant that the homework was marked on.
    question: int
    change: Change
    parts: list[str]


class Issued(Struct):
    """What each student's sheet asks. It is kept, so that printing again or regrading changes no sheet."""

    format: int = FORMAT
    students: dict[str, Chosen] = {}
    blank_table: str = ""  # Its digest.


def read_issued(file: Path) -> Issued:
    return read_stored(file, Issued, FORMAT) if file.exists() else Issued()


def write_issued(file: Path, issued: Issued) -> None:
    write(file, msgspec.json.encode(issued))


class FollowUp:
    def __init__(self, homework: Question, change: Change, parts: Sequence[str]) -> None:
        self.homework, self.change = homework, change
        self.after = Question(changed(homework.variant, change, list(parts)), homework.number, medium=PAPER)
        self.asked = dict(zip(LABELS, self.after.parts.values(), strict=False))

    @classmethod
    def of(cls, sheet: Sheet, student: str, chosen: Chosen) -> "FollowUp":
        own = sheet if chosen.code == sheet.key.code(student) else sheet.with_variant(student, chosen.code)
        return cls(own.questions(student, PAPER)[chosen.question - 1], chosen.change, chosen.parts)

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
        question = Question(self.homework.variant, self.homework.number, medium=PAPER)
        question.reach.left_out = dict.fromkeys(question.parts.keys() - self.after.parts.keys(), "it is done")
        return question.data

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
        """Each answer stands alone, as it does in the key."""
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
    is_labelled = not {"labels", "rows"}.isdisjoint(part.kind.expected(part.form))
    names = [
        f"{as_text(part.kind.entry_name(part.form, at))}:\u00a0" if is_labelled else "" for at in range(numbers.size)
    ]
    texts = ("missing" if np.isnan(number) else _shown(number).replace("-", "−") for number in numbers)
    return "; ".join(name + text for name, text in zip(names, texts, strict=True))


def fair_follow_ups(
    question: Question, parts: Collection[str], rng: np.random.Generator, draws: Callable[[], Sequence[Variant]]
) -> Iterator[FollowUp]:
    """The most telling first. The arguments are those of `Search`."""
    for change, asked in Search(question.variant, parts, rng, draws).candidates():
        with suppress(InputError, ValueError):  # A step or a text that cannot take the change.
            if (follow_up := FollowUp(question, change, asked)).is_fair():
                yield follow_up


class Chooser:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._draws: dict[tuple[int, str], list[Variant]] = {}

    def choose(self, student: str, variant: str, right: Collection[str]) -> Chosen | None:
        """Among the variables that the student got `right`, if any will do. `variant` is a code, or empty."""
        sheet = self.sheet.with_variant(student, variant) if variant else self.sheet
        rng = np.random.default_rng([sheet.key.draw_seed(student, 1), len(LABELS)])
        questions = sheet.questions(student, PAPER)
        questions = [questions[at] for at in rng.permutation(len(questions))]
        solved = {each: [name for name, part in each.parts.items() if part.variable in right] for each in questions}
        others = {each: list(each.parts) for each in questions if len(solved[each]) < len(each.parts)}
        best = None
        for question, parts in (*solved.items(), *others.items()):
            draws = partial(self._other_draws, sheet, student, question)
            found = next(fair_follow_ups(question, parts, rng, draws), None) if parts else None
            if found and (best is None or found.moves):
                best = Chosen(sheet.key.code(student), question.number, found.change, list(found.after.parts))
            if found and found.moves:
                break
        return best

    def _other_draws(self, sheet: Sheet, student: str, question: Question) -> list[Variant]:
        exercise, asked = question.variant.exercise, sheet.key.asked_of(student, question.number)
        if (place := (question.number, exercise.name)) not in self._draws:
            self._draws[place] = unchecked_draws(exercise, sheet.request(question.number, asked), OTHER_DRAWS)
        return self._draws[place]
