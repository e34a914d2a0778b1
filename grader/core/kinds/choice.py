"""One of a few words, or a list of them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from grader.core.bands import Band, Basis
from grader.core.kinds.chosen import Chosen, above_chance
from grader.core.kinds.kind import Expected, Form
from grader.core.reading import Misread, describe, each_of, listed, single, symbols_in

# Words that mean the same whatever the question.
ALIKE = [
    ["yes", "y", "true"],
    ["no", "n", "false"],
    ["do not reject", "fail to reject", "not reject", "don't reject", "cannot reject", "can't reject", "retain"],
]


class ChoiceForm(Form):
    words: list[str]
    length: int | None = None


def read_choice(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    words, synonyms = expected["words"], expected.get("synonyms", {})
    # These change no meaning, as "not", "less" or "perfectly" would.
    fillers = r"\b(the|it|it's|is|are|we|i|an?|h_?0|null|hypothesis|lies|line|statistically)\b"
    endings = r"(?<=\w\w)(wards?|ing|ed|e?s|e)$"

    def gist(text: str) -> str:
        bare = re.sub(fillers, " ", text.casefold().replace("\u2080", "0").replace("\u2019", "'"))
        return " ".join(re.sub(endings, "", word) for word in re.findall(r"[\w']+|[<>=+]", bare))

    def read(entry: Any) -> str:
        text = str(entry).strip() if isinstance(entry, (str, bool)) else ""
        for same in (str.casefold, gist):
            meant = [word for word in words if same(text) in map(same, [word, *synonyms.get(word, [])])]
            if len(meant) == 1 and same(text):
                return str(meant[0])
        raise Misread(f"Expected one of {', '.join(map(repr, words))}, but found {describe(entry)}.")

    if "length" not in expected:
        return read(single(raw))
    if isinstance(raw, str):
        in_phrases = raw.count(",") + 1 == expected["length"] > 1
        raw = raw.strip("[]() ").split(",") if in_phrases else symbols_in(raw, [word.casefold() for word in words])
    return each_of(read, listed(raw, expected["length"]), gaps)


class Choice(Chosen[ChoiceForm]):
    """The step returns the word or the list. `synonyms` gives, for a word, what else a student may mean by it."""

    form_type = ChoiceForm
    reader = read_choice

    def __init__(self, *words: str, synonyms: Mapping[str, Sequence[str] | str] | None = None) -> None:
        if len({word.casefold() for word in words}) < 2:
            raise ValueError("a Choice needs at least two different words")
        for word in (synonyms or {}).keys() - set(words):
            raise ValueError(f"{word!r} has synonyms, but is not one of the words")
        self.words, self.synonyms = words, {}
        for word in words:
            own = (synonyms or {}).get(word, [])
            listed = [own] if isinstance(own, str) else list(own)
            groups = [group for group in ALIKE if not {word.casefold(), *listed}.isdisjoint(group)]
            if others := [other for group in (listed, *groups) for other in group if other not in words]:
                self.synonyms[word] = list(dict.fromkeys(others))

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> ChoiceForm:
        words = [self.words[index] for index in rng.permutation(len(self.words))]
        return ChoiceForm(words, None if isinstance(value, str) else len(value))

    def hint(self, form: ChoiceForm) -> str:
        *others, last = (f'"{word}"' for word in form.words)
        words = f"{', '.join(others)} or {last}"
        return words if form.length is None else f"a list of {form.length} words, each {words}"

    def expected(self, form: ChoiceForm) -> Expected:
        given = {"words": sorted(form.words), "length": form.length, "synonyms": self.synonyms}
        return {name: value for name, value in given.items() if value}

    def answer(self, value: Any, form: ChoiceForm) -> Any:
        words = [str(word) for word in np.atleast_1d(value)]
        if not set(words) <= set(form.words) or len(words) != (form.length or 1):
            raise ValueError(f"expected {self.hint(form)}, not {value!r:.60}")
        return words[0] if form.length is None else words

    def share(self, answer: Any, right: Any, form: ChoiceForm) -> float:
        return float(answer == right) if form.length is None else above_chance(answer, right, len(form.words))

    def chance(self, form: ChoiceForm) -> float:
        return 1 / len(form.words) if form.length is None else 0.5

    def as_typed(self, form: ChoiceForm, answer: Any, like: Band, basis: Basis) -> Band | None:
        if basis == like.basis:
            return None
        return Band(answer if form.length is None else np.array(answer), basis=basis)

    def basis_of(self, form: ChoiceForm, answer: Any, truths: list[Band]) -> Basis | None:
        return None if self.is_guess(form, answer) else Basis.EXPLAINED
