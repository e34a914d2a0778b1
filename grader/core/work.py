"""Work: the steps of a variant carried out, from the givens or from a student's answers, rightly or with a slip."""

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from grader.core.bands import Band, Basis, Choices
from grader.core.rule import Rule
from grader.core.step import Step
from grader.core.values import as_printed

if TYPE_CHECKING:
    from grader.core.variant import Variant

# Each wrong answer may or may not have been built on, so only a question full of them comes near this.
MOST_COMBINATIONS = 500

# The bands that a student's answer to a part stands for. There are none for a blank, or for any other step.
Answers = Callable[[str], list[Band]]


def no_answers(name: str) -> list[Band]:
    return []


class Work:
    """A step has several bands when its routes or inputs lead to values that really differ.

    An answer adds to a step's bands and takes none away. That is why filling in a blank can cost nothing.
    """

    only_answers = False  # Whether an answer takes the place of the value worked out, after all.

    def __init__(self, variant: "Variant", answers: Answers = no_answers, strict: bool = False, routes: bool = True):
        self.variant = variant
        self.answers = answers
        self.strict = strict  # On the true values, an exception is the author's fault. On a student's it is not.
        self.routes = routes
        self._derived: dict[str, list[Band]] = {}
        self._offered: dict[str, list[tuple[Band, Choices]]] = {}
        self._slipped: dict[str, Slipped] = {}
        self._applied: dict[Hashable, list[Band]] = {}

    def derive(self, name: str) -> list[Band]:
        """A given, or a step worked out from its inputs, whatever the student answered for it."""
        if name not in self._derived:
            step = self.variant.exercise.steps.get(name)
            self._derived[name] = self._derive(step) if step else [self.variant.given(name)]
        return self._derived[name]

    def _derive(self, step: Step) -> list[Band]:
        return self.by_right_rules(step)

    def by_right_rules(self, step: Step) -> list[Band]:
        return self.apply(step, [step.rule, *(step.routes if self.routes else ())])

    def offer(self, name: str) -> list[tuple[Band, Choices]]:
        """All that a later step may be given, each with what it takes the student to have built on."""
        if name not in self._offered:
            self._offered[name] = self._offer(name)
        return self._offered[name]

    def _offer(self, name: str) -> list[tuple[Band, Choices]]:
        answers = self.answers(name)
        derived = [] if answers and self.only_answers else self.derive(name)
        if not answers:
            return [(band, band.choices) for band in derived]
        best: dict[Hashable, Band] = {}
        for band in sorted([*answers, *derived], key=lambda band: (band.basis, band.typed)):
            best.setdefault(band.identity, band)
        # An answer is what it is, however it came about. The latest answers come first.
        choices: dict[Hashable, Choices] = {band.identity: {} for band in answers} | {
            band.identity: band.choices for band in derived if all(band.identity != a.identity for a in answers)
        }
        return [(best[value], earlier | {name: value}) for value, earlier in choices.items()]

    def apply(self, step: Step, rules: Sequence[Rule], basis: Basis = Basis.SOUND) -> list[Band]:
        if (key := (step, *rules, basis)) not in self._applied:
            self._applied[key] = self._apply(step, rules, basis)
        return self._applied[key]

    def _apply(self, step: Step, rules: Sequence[Rule], basis: Basis) -> list[Band]:
        bands: list[Band] = []
        places = self.variant.places(step)
        for rule in rules:
            compute = partial(self.variant.call, step, rule)
            # A slip may name its own step, to start from the right value.
            sources = [
                [(band, band.choices) for band in self.by_right_rules(step)] if name == step.name else self.offer(name)
                for name in rule.inputs
            ]
            for inputs, choices in itertools.islice(_consistent(sources), MOST_COMBINATIONS):
                try:
                    value = self.variant.recall(step, rule, *[band.value for band in inputs])
                except Exception as error:
                    if self.strict:
                        raise rule.crash(error) from error
                    continue
                worst, typed = max([basis, *[band.basis for band in inputs]]), any(band.typed for band in inputs)
                bands.append(Band(value, places, worst, typed, [(compute, inputs)], choices))
                bands[-1].tentative = bool(basis) or isinstance(self, Slipped)
        return _merged(bands)

    def with_slip(self, slip: str) -> "Slipped":
        if slip not in self._slipped:
            self._slipped[slip] = Slipped(self, slip)
        return self._slipped[slip]

    def after_slip(self, slip: str, step: Step) -> list[Band]:
        """The right method after a slip in an earlier step, also as it is read from a printed table."""
        slipped = self.with_slip(slip)
        read = [band for work in slipped._from_tables(step) for band in work.derive(step.name) if band.basis]
        return slipped.by_right_rules(step) + read

    def making_slip(self, slip: str, step: Step) -> list[Band]:
        """A slip in this very step, also on what is read from a printed table."""
        works, rules = [self, *self._from_tables(step)], step.slips[slip].rules
        here = [band for work in works for band in work.apply(step, rules, Basis.EXPLAINED)]
        return here + self.with_slip(slip).derive(step.name)

    def _from_tables(self, step: Step) -> list["Shortcut"]:
        """Slips are followed along these shortcuts alone, since on paper there is no other way."""
        names = dict.fromkeys(name for s in self.variant.exercise.steps.values() if s.table for name in s.shortcuts)
        if not names:
            return []
        named = (work for work in self.shortcuts if isinstance(work, Shortcut) and work.shortcut in names)
        return [work for work in named if work.changes(step.name)]

    @cached_property
    def shortcuts(self) -> list["Departure"]:
        """The other right ways through the whole exercise."""
        exercise = self.variant.exercise
        printed = [Printed(self)] if any(step.printed for step in exercise.steps.values()) else []
        return [*(Shortcut(self, name) for name in exercise.shortcut_reach), Coarse(self), *printed]

    def by_any_right_way(self, name: str) -> list[Band]:
        """A step's bands by its routes, and then by each shortcut that leads to it."""
        works = [self, *(other for other in self.shortcuts if other.changes(name))]
        return [band for work in works for band in work.derive(name)]


def _consistent(sources: list[list[tuple[Band, Choices]]]) -> Iterator[tuple[list[Band], Choices]]:
    """One band from each source, such that no answer is taken as one value here and as another there."""
    for combination in itertools.product(*sources):
        together: Choices = {}
        if all(together.setdefault(part, value) == value for _, each in combination for part, value in each.items()):
            yield [band for band, _ in combination], together


def _merged(bands: list[Band]) -> list[Band]:
    """One band for each value, with all the ways to it and the best claim among them."""
    if len(bands) < 2:
        return bands
    found: dict[Hashable, Band] = {}
    for band in bands:
        known = found.setdefault(band.identity, band)
        if known is not band:
            known.basis, known.typed = min(known.basis, band.basis), known.typed and band.typed
            known.choices = dict(known.choices.items() & band.choices.items())
            known.ways += band.ways
    return list(found.values())


class Departure(Work):
    """Other work, which shares with `base` every step that it cannot change."""

    def __init__(self, base: Work, answers: Answers, strict: bool = False) -> None:
        super().__init__(base.variant, answers, strict)
        self.base = base

    def changes(self, name: str) -> bool:
        raise NotImplementedError

    def _derive(self, step: Step) -> list[Band]:
        return self._departing(step) if self.changes(step.name) else self.base.derive(step.name)

    def _departing(self, step: Step) -> list[Band]:
        return self.by_right_rules(step)


class OwnWork(Departure):
    """The right method on a student's own answers, or on the true value in place of any of them."""

    def changes(self, name: str) -> bool:
        earlier = self.variant.exercise.ancestors[name] & self.variant.parts.keys()
        return any(band not in self.base.derive(part) for part in earlier for band in self.answers(part))


class LatestWork(OwnWork):
    """The right method on a student's answers just as they stand."""

    only_answers = True


class Slipped(Departure):
    """One slip, made in every step that has it."""

    def __init__(self, base: Work, slip: str, strict: bool = False) -> None:
        super().__init__(base, base.answers, strict)
        self.slip, self.only_answers = slip, base.only_answers

    def changes(self, name: str) -> bool:
        return name in self.variant.exercise.reach[self.slip]

    def _departing(self, step: Step) -> list[Band]:
        if self.slip in step.slips:
            return self.apply(step, step.slips[self.slip].rules, Basis.EXPLAINED)
        return self.by_right_rules(step)

    def by_right_rules(self, step: Step) -> list[Band]:
        return self.apply(step, step.carriers)


class Shortcut(Departure):
    """One shortcut, taken in every step that has it."""

    def __init__(self, base: Work, shortcut: str) -> None:
        super().__init__(base, base.answers)
        self.shortcut = shortcut

    def changes(self, name: str) -> bool:
        return name in self.variant.exercise.shortcut_reach[self.shortcut]

    def by_right_rules(self, step: Step) -> list[Band]:
        rules = step.shortcuts.get(self.shortcut)
        return self.apply(step, rules) if rules else super().by_right_rules(step)


class Printed(Departure):
    """Working on from the figures in a regression's summary."""

    def __init__(self, base: Work) -> None:
        super().__init__(base, base.answers)

    def changes(self, name: str) -> bool:
        exercise = self.variant.exercise
        return any(exercise.steps[each].printed for each in exercise.ancestors[name])

    def _offer(self, name: str) -> list[tuple[Band, Choices]]:
        offered, step = super()._offer(name), self.variant.exercise.steps.get(name)
        if not step or not step.printed:
            return offered
        # Software prints its own value, and not one that was rounded or typed first.
        shown = [(band, choices) for band, choices in self.base.offer(name) if not band.typed]
        return offered + [
            (band.copied_as(as_printed(band.numbers, step.printed)), choices)
            for band, choices in shown
            if band.numbers is not None
        ]


class Coarse(Departure):
    """Small values passed on to the usual places, as a printed summary has them, and not to three figures."""

    def __init__(self, base: Work) -> None:
        super().__init__(base, base.answers)

    def changes(self, name: str) -> bool:
        return any(self.variant.reference.derive(each)[0].is_small for each in self.variant.exercise.ancestors[name])

    def _departing(self, step: Step) -> list[Band]:
        """A step that only picks out a small value has not been worked from it, and needs all its figures."""
        right = self.base.derive(step.name)
        printed = {copy.identity for band in right if band.is_small for copy in band.coarse}
        return [band for band in self.by_right_rules(step) if band.identity not in printed] or right

    def _offer(self, name: str) -> list[tuple[Band, Choices]]:
        return [(copy, choices) for band, choices in super()._offer(name) for copy in band.coarse]
