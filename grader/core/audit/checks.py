"""The audit: simulated students hand in to the real marker, over many variants of an exercise."""

import hashlib
import inspect
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, get_args

from grader.core.audit.rules_of_thumb import hit_rates
from grader.core.audit.trials import Finding, try_variant
from grader.core.drawing import AS_DECLARED, Request, draw
from grader.core.exercise import Exercise
from grader.core.kinds.chosen import Chosen
from grader.core.kinds.pick import Pick
from grader.core.variant import Variant
from grader.errors import InputError

MOST_DRAWS_PER_VARIANT = 4
EVERY_PART = Request(extras=True)


@dataclass(frozen=True)
class Fault:
    name: str
    detail: str
    seed: int | None = None  # None for a fault of the variants taken together, or of the classic.

    def __str__(self) -> str:
        return f"{self.name}{'' if self.seed is None else f' (seed {self.seed})'}: {self.detail}"


def faults_in(exercise: Exercise, seeds: range, also: Callable[[Variant], Iterator[Finding]]) -> list[Fault]:
    """`also` is one more trial of each variant."""
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    named: set[str] = set()
    faults: dict[tuple[str, str], Fault] = {}
    for seed, request, label in _requests(exercise, seeds):
        tally = tallies[label] if request.parts is None and not request.classic else _Tally()
        try:
            variant = draw(exercise, seed or 0, request, tally.redraws)
        except InputError as error:
            return [Fault("draw_fails", f"{label}{error}", seed), *tallies[""].redraw_faults()]
        findings = try_variant(variant, random.Random(seed or 0), named, request)
        for name, place, detail in chain(findings, also(variant)):
            faults.setdefault((name, place), Fault(name, f"{label}{detail}", seed))
        tally.add(variant)
    overall = [
        Fault(fault.name, label + fault.detail)
        for label, tally in tallies.items()
        for fault in chain(tally.redraw_faults(), tally.faults())
    ]
    unseen = sorted(set(exercise.own_slips) - named) if len(seeds) >= 20 else []
    overall += [Fault("slip_never_shows", f"{slip} changed no answer in any variant") for slip in unseen]
    return [*faults.values(), *overall]


def _requests(exercise: Exercise, seeds: range) -> Iterator[tuple[int | None, Request, str]]:
    """Every seed with every part, every fifth also with only some parts and in each other setting, and the classic."""
    settings = list(_other_settings(exercise))
    for seed in seeds:
        yield seed, EVERY_PART, ""
        if seed % 5 == 2:
            yield from ((seed, request, label) for request, label in settings)
        if seed % 5 == 4 and len(exercise.parts) > 1:
            chance = random.Random(seed)
            parts = chance.sample(list(exercise.parts), chance.randrange(1, len(exercise.parts)))
            yield seed, Request(parts=parts), f"asking only {', '.join(parts)}: "
    if exercise.classic:
        yield None, Request(classic=True, extras=True), "classic: "


def _other_settings(exercise: Exercise) -> Iterator[tuple[Request, str]]:
    """Without the extra parts, and with each of the draw's switches turned over."""
    if len(exercise.usual_parts) < len(exercise.parts):
        yield AS_DECLARED, "without extra parts: "
    for name, option in inspect.signature(exercise.draw.function).parameters.items():
        if isinstance(option.default, bool):
            values: list[Any] = [not option.default]
            values += [0.5] if float in get_args(option.annotation) else []  # It may also be a share of students.
            for value in values:
                yield Request(options={name: value}, extras=True), f"with {name} = {str(value).lower()}: "


@dataclass
class _Tally:
    """What only shows over many variants."""

    count: int = 0
    real: int = 0  # Variants of real data, whose answers point the one true way.
    whole: int = 0
    redraws: Counter[str] = field(default_factory=Counter)
    distinct: set[bytes] = field(default_factory=set)
    hits: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(float)))
    chance: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, variant: Variant) -> None:
        """Notes, for each choice, which ways of guessing would have been right."""
        self.count += 1
        answers = {part: variant.right_answer(part) for part in variant.forms}
        self.distinct.add(hashlib.sha256(repr(answers).encode()).digest())
        self.whole += variant.is_whole
        if variant.stored.samples:
            self.real += 1
            return
        for part, kind in variant.parts.items():
            form = variant.forms[part]
            if isinstance(kind, Chosen):
                self.hits[part][repr(answers[part])] += 1
                self.chance[part] += kind.chance(form)
            if isinstance(kind, Pick) and len(form.order) > 2:  # Of two options, one is always the longer.
                texts = kind.texts(variant.value(part), form)
                for rule, rate in hit_rates(texts, ord(answers[part]) - ord("A")).items():
                    self.hits[part][rule] += rate

    def redraw_faults(self) -> Iterator[Fault]:
        if self.redraws.total() > (MOST_DRAWS_PER_VARIANT - 1) * (self.count + 5):
            reason, times = self.redraws.most_common(1)[0]
            name = "high_redraw_rate"
            name = "slips_not_told_apart" if "cannot be told" in reason else name
            name = "tolerance_too_wide" if "too wide" in reason else name
            total = self.redraws.total()
            yield Fault(name, f"{total} of {total + self.count} draws were thrown away, {times} because {reason}")

    def faults(self) -> Iterator[Fault]:
        if len(self.distinct) < 0.95 * (self.count - self.whole) - 1:
            yield Fault(
                "few_variants",
                f"{self.count} variants have only {len(self.distinct)} different sets of answers",
            )
        count = self.count - self.real
        for part, hits in self.hits.items():
            guess, chance = max(hits, key=hits.__getitem__), self.chance[part] / count
            if hits[guess] / count > chance + 0.1 + 3 * math.sqrt(chance * (1 - chance) / count):
                yield Fault("guessable_choice", f"{part} is {guess} in {hits[guess]:.0f} of {count} variants")
