"""The audit: simulated students hand in to the real marker, over many variants of an exercise."""

import hashlib
import inspect
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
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


@dataclass
class Survey:
    """What a run of seeds showed. Runs can be surveyed apart, in several processes."""

    faults: dict[tuple[str, str], Fault] = field(default_factory=dict)  # By name and place.
    tallies: dict[str, "_Tally"] = field(default_factory=dict)  # For each setting of the exercise, by its label.
    named: set[str] = field(default_factory=set)  # The slips that the marker recognised.
    failed_draw: Fault | None = None


def survey(exercise: Exercise, seeds: range, classic: bool, also: Callable[[Variant], Iterator[Finding]]) -> Survey:
    """`also` is one more trial of each variant."""
    found = Survey()
    for seed, request, label in _requests(exercise, seeds, classic):
        whole = request.parts is None and not request.classic
        tally = found.tallies.setdefault(label, _Tally()) if whole else _Tally()
        try:
            variant = draw(exercise, seed or 0, request, tally.redraws)
        except InputError as error:
            found.failed_draw = Fault("draw_fails", f"{label}{error}", seed)
            break
        findings = try_variant(variant, random.Random(seed or 0), found.named, request)
        for name, place, detail in chain(findings, also(variant)):
            found.faults.setdefault((name, place), Fault(name, f"{label}{detail}", seed))
        tally.add(variant)
    return found


def faults_in(exercise: Exercise, surveys: Iterable[Survey]) -> list[Fault]:
    """`surveys` come in the order of their seeds."""
    faults: dict[tuple[str, str], Fault] = {}
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    unseen = set(exercise.own_slips)
    for each in surveys:
        for label, tally in each.tallies.items():
            tallies[label].absorb(tally)
        if each.failed_draw:
            return [each.failed_draw, *tallies[""].redraw_faults()]
        faults |= {key: fault for key, fault in each.faults.items() if key not in faults}
        unseen -= each.named
    overall = [
        Fault(fault.name, label + fault.detail)
        for label, tally in tallies.items()
        for fault in chain(tally.redraw_faults(), tally.faults())
    ]
    if tallies[""].count >= 20:
        overall += [Fault("slip_never_shows", f"{slip} changed no answer in any variant") for slip in sorted(unseen)]
    return [*faults.values(), *overall]


def _requests(exercise: Exercise, seeds: range, classic: bool) -> Iterator[tuple[int | None, Request, str]]:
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
    if classic and exercise.classic:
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


def _sums() -> dict[str, float]:
    return defaultdict(float)


@dataclass
class _Tally:
    """What only shows over many variants."""

    count: int = 0
    real: int = 0  # Variants of real data, whose answers point the one true way.
    whole: int = 0
    redraws: Counter[str] = field(default_factory=Counter)
    distinct: set[bytes] = field(default_factory=set)
    hits: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(_sums))
    chance: dict[str, float] = field(default_factory=_sums)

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

    def absorb(self, other: "_Tally") -> None:
        self.count, self.real, self.whole = self.count + other.count, self.real + other.real, self.whole + other.whole
        self.redraws += other.redraws
        self.distinct |= other.distinct
        for part, hits in other.hits.items():
            self.chance[part] += other.chance[part]
            for guess, times in hits.items():
                self.hits[part][guess] += times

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
