"""An option for each of several items."""

from typing import Any

import msgspec
import numpy as np

from grader.core.kinds.chosen import above_chance
from grader.core.kinds.kind import Expected, StoredForm
from grader.core.kinds.options import OptionsForm, WithOptions, find_again, tag, truths, wordings_of


class MatchForm(OptionsForm, kw_only=True):
    items: list[str] = msgspec.field(default_factory=list)  # Their tags, in the exercise's order.


class Match(WithOptions[MatchForm]):
    """The step returns {item: its option}. The items keep their order."""

    form_type = MatchForm

    def options(self, value: Any) -> list[str]:
        return list(dict.fromkeys(truths(value).values()))

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> MatchForm:
        return msgspec.structs.replace(super().form(value, rng, places), items=[tag(item) for item in value])

    def open(self, stored: StoredForm, value: Any) -> MatchForm:
        form = super().open(stored, value)
        items, reworded = find_again(list(value), form.items, range(len(form.items)))
        return msgspec.structs.replace(form, items=[tag(item) for item in items], reworded=form.reworded or reworded)

    def hint(self, form: MatchForm) -> str:
        return f"a list of {len(form.items)} letters in quotes, one for each numbered item"

    def plain_hint(self, form: MatchForm) -> str:
        return f"{len(form.items)} letters, one for each numbered item"

    def listing(self, value: Any, form: MatchForm) -> str:
        items = [f"{number}. {wordings_of(item)[0]}" for number, item in enumerate(self._items(value, form), 1)]
        return "\n".join([*items, "", super().listing(value, form)])

    def expected(self, form: MatchForm) -> Expected:
        return super().expected(form) | {"length": len(form.items)}

    def answer(self, value: Any, form: MatchForm) -> Any:
        return [self.letter(value[item], form) for item in self._items(value, form)]

    def share(self, answer: Any, right: Any, form: MatchForm) -> float:
        return above_chance(answer, right, len(form.order))

    def _items(self, value: Any, form: MatchForm) -> list[str]:
        by_tag = {tag(item): item for item in value}
        if by_tag.keys() != set(form.items):
            raise ValueError("its items are not the ones that were issued")
        return [by_tag[each] for each in form.items]
