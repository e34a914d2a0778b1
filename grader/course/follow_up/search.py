"""Finding changes to a variant whose effects can be worked out by hand, from its results.

No exercise declares any. Each change is tried on the steps, and kept only where its effect is simple.
"""

import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from grader.core.bands import Band
from grader.core.drawing import unmet_requirement
from grader.core.givens import STORY, TABLE, entries_of, with_entries
from grader.core.kinds.numeric import Numeric
from grader.core.kinds.p_value import PValue
from grader.core.variant import Variant
from grader.course.follow_up.change import Change, changed, is_measured, with_givens
from grader.course.medium import PAPER
from grader.course.prose import Prose
from grader.course.reach import Reach, all_but
from grader.errors import InputError

FACTORS = (2, 3, 4, 5, 10)
MOST_PARTS = 3
MOST_ENTRIES = 4  # Of a part.
MOST_ENTRIES_ALONE = 8  # Where it is the only one.
MOST_STEPS = 4  # That are not asked, between the results and an answer.
SMALLEST_CHANGE = 0.05
NULL_FIRST = 1 / 3  # How often, where there is a test.

_POWERS = np.array([-2, -1, -0.5, 0, 0.5, 1, 2])
_TRIAL_FACTORS = {"scale": (1.7, 0.37), "repeat": (2, 3)}
Law = tuple[tuple[float, float], ...]  # For each entry: its sign and power, as the factor multiplies it.


class WhatIf(NamedTuple):
    change: Change
    parts: list[str]


class Search:
    def __init__(
        self,
        variant: Variant,
        parts: Collection[str],
        rng: np.random.Generator,
        other_draws: Callable[[], Sequence[Variant]],
    ) -> None:
        """Only `parts` may be asked. `other_draws` are of the same exercise, and show which givens are free."""
        self.variant, self.rng, self.other_draws = variant, rng, other_draws
        self.table: dict[str, Any] = variant.stored.givens.get(TABLE, {})
        numeric = (part for part, kind in variant.parts.items() if isinstance(kind, Numeric))
        self.before = {part: numbers for part in numeric if (numbers := self._numbers(variant, part)) is not None}
        self.parts = [part for part in self.before if part in parts and self._is_short(part, MOST_ENTRIES_ALONE)]

    def candidates(self) -> Iterator[WhatIf]:
        """The most telling first. Where nothing changes, a student can pass by copying the results."""
        first = [self._nulls(), self._scalings(1)]
        for found in first if self.rng.random() < NULL_FIRST else reversed(first):
            yield from found
        yield from self._scalings(-1)
        yield from self._by_law("repeat", "", 1) if self.table else ()
        yield from self._givens()
        yield from self._scalings(1, unchanged=True)

    # A multiple of the old result

    def _scalings(self, sign: int, unchanged: bool = False) -> Iterator[WhatIf]:
        distinct = {name: len(set(column)) for name, column in self.table.items() if is_measured(column)}
        # Codes, years and small counts repeat more than the measurements beside them.
        measured = [name for name, count in distinct.items() if 2 * count > min(max(distinct.values()), 30)]
        for column in self._shuffled(measured):
            yield from self._by_law("scale", column, sign, unchanged)

    def _by_law(self, kind: Any, column: str, sign: int, unchanged: bool = False) -> Iterator[WhatIf]:
        factors = [sign * factor for factor in _TRIAL_FACTORS[kind]]
        factor = sign * int(self.rng.choice(FACTORS if kind == "scale" else FACTORS[:3]))
        trials = [(each, changed(self.variant, Change(kind, column, each))) for each in (*factors, factor)]
        if any(self._numbers(trials[-1][1], part) is None for part in self.before):
            return  # The question would no longer make sense.
        disturbed = self._disturbed(column)
        by_law: dict[Law, list[str]] = {}
        steady = []
        for part in self._shuffled([part for part in self.parts if self._is_short(part, MOST_ENTRIES)]):
            law = self._law(part, trials)
            if law and set(law) != {(1, 0)}:
                by_law.setdefault(law, []).append(part)
            elif law and not self.variant.forms[part].whole and self._differs(disturbed, part):
                steady.append(part)
        # Each effect once, and no fewer than two parts.
        chosen = [parts[0] for parts in by_law.values()][: MOST_PARTS - bool(steady)] + steady[:1]
        chosen += next(iter(by_law.values()), steady)[1:2] if len(chosen) == 1 else []
        if by_law or (unchanged and chosen):
            yield WhatIf(Change(kind, column, factor), [part for part in self.parts if part in chosen])

    def _law(self, part: str, trials: Sequence[tuple[float, Variant]]) -> Law | None:
        laws = set()
        for factor, trial in trials:
            after = self._numbers(trial, part)
            if after is None or (np.abs(self.before[part]) < 1e-9).any():
                return None
            ratios = after / self.before[part]
            fits = np.isclose(np.abs(ratios)[:, None], abs(float(factor)) ** _POWERS, rtol=1e-6, atol=0)
            if not fits.any(axis=1).all():
                return None
            laws.add(tuple(zip(np.sign(ratios), _POWERS[fits.argmax(axis=1)], strict=True)))
        return laws.pop() if len(laws) == 1 else None

    def _disturbed(self, column: str) -> Variant:
        """With the column resampled. A part that this leaves alone does not use it, and so is not worth asking."""
        table = {}
        for name, given in self.table.items():
            entries = entries_of(given)
            is_drawn = column in ("", name)
            rows = self.rng.integers(len(entries), size=len(entries)) if is_drawn else range(len(entries))
            table[name] = with_entries(given, [entries[row] for row in rows])
        return with_givens(self.variant, self.variant.stored.givens | {TABLE: table})

    # A formula worked again

    def _nulls(self) -> Iterator[WhatIf]:
        for part in self._shuffled(self.parts):
            rule = self.variant.exercise.steps[part].rule
            inputs = dict(zip(rule.parameters, rule.inputs, strict=True))
            if inputs.keys() == {"estimate", "null", "se"} and {inputs["estimate"], inputs["se"]} <= self.before.keys():
                estimate, se = (float(self.variant.value(inputs[name])) for name in ("estimate", "se"))
                towards_zero = -np.sign(estimate) if abs(estimate) > 4 * se else np.sign(estimate)
                null = estimate + towards_zero * self.rng.uniform(1, 3) * se
                null = round(float(null), -int(np.floor(np.log10(se))))
                if abs(null - self.variant.value(inputs["null"])) > se / 2:
                    yield WhatIf(Change("null", part, int(null) if null % 1 == 0 else null), [part])

    def _givens(self) -> Iterator[WhatIf]:
        """A new value is one that the draw gives with the same story, so a conversion factor never changes."""
        givens = self.variant.handed_out
        names = [name for name, value in givens.items() if type(value) in (int, float)]
        alike = [other for other in (self.other_draws() if names else ()) if _words(other) == _words(self.variant)]
        prose = Prose(self.variant, "", figures=False)
        prose.question()
        # The story's own numbers come last, since one may have been worked out from the data beside it.
        for name in sorted(self._shuffled(names), key=prose.read.__contains__):
            drawn = {other.stored.givens.get(name) for other in alike} - {None}
            far = [value for value in drawn if abs(value - givens[name]) > SMALLEST_CHANGE * abs(givens[name])]
            for value in self._shuffled(sorted(far, key=lambda value: (abs(value - givens[name]), value))[:3]):
                if parts := self._by_hand(change := Change("given", name, value)):
                    yield WhatIf(change, parts)

    def _by_hand(self, change: Change) -> list[str]:
        """The parts that change, and need only results, numbers from the text, and each other."""
        other, exercise = changed(self.variant, change), self.variant.exercise
        try:
            if unmet_requirement(other):
                return []
        except InputError:
            return []
        moved = {part for part in self.before if self._differs(other, part)}
        asked: list[str] = []
        not_on_paper = Reach(other, PAPER).left_out if moved.intersection(self.parts) else {}
        for part in (part for part in exercise.main_ancestors if part in moved and part in self.parts):
            if part in not_on_paper or not moved & exercise.main_ancestors[part] <= set(asked):
                continue
            reach = Reach(other, PAPER, all_but(other, [part]))
            steps = reach.needed & exercise.steps.keys() - other.parts.keys()
            entries = sum(self.before[each].size for each in (*asked, part))
            if not reach.tables and len(steps) <= MOST_STEPS and entries <= MOST_ENTRIES_ALONE:
                asked.append(part)
        return asked[:MOST_PARTS]

    # Helpers

    def _numbers(self, variant: Variant, part: str) -> Any:
        """None if the steps cannot be worked, as with the logarithm of a negative number."""
        kind: Any = self.variant.parts[part]
        try:
            with warnings.catch_warnings(action="ignore"):
                numbers = kind.numbers(self.variant.forms[part], Band(variant.value(part)))
        except InputError:
            return None
        return np.atleast_1d(numbers) if numbers is not None and np.isfinite(numbers).all() else None

    def _differs(self, other: Variant, part: str) -> bool:
        after = self._numbers(other, part)
        return after is not None and not np.allclose(after, self.before[part], rtol=1e-6, atol=0)

    def _is_short(self, part: str, most: int) -> bool:
        kind: Any = self.variant.parts[part]
        is_plain = not isinstance(kind, PValue) and not kind.shown(self.variant.forms[part])
        return is_plain and self.before[part].size <= most and "rows" not in kind.expected(self.variant.forms[part])

    def _shuffled(self, items: Sequence[Any]) -> list[Any]:
        return [items[at] for at in self.rng.permutation(len(items))]


def _words(variant: Variant) -> list[str]:
    story = variant.stored.givens.get(STORY)
    return [entry for entry in (story.values() if isinstance(story, dict) else [story]) if isinstance(entry, str)]
