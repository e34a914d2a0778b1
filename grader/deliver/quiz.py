"""A quiz from an assignment: which parts a platform can mark, and variants of them in groups."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import msgspec
import numpy as np

from grader import parallel
from grader.core.accepted import Choices, LeftOut, Numbers, accepted
from grader.core.drawing import Request, draw
from grader.core.exercise import Exercise
from grader.core.kinds.numeric import Numeric
from grader.core.variant import Variant
from grader.course import bank
from grader.course.assignment import locate, parts_asked, read_assignment, request_for
from grader.course.key import secret_seed
from grader.course.medium import SCREEN
from grader.course.reach import Reach
from grader.deliver.quiz_items import ItemWriter
from grader.digests import digest
from grader.errors import InputError
from grader.platforms.quizzes.base import Format, Group, Item

TRIALS = 3  # A part is left out if the platform can mark it in none of so many variants.
MOST_REDRAWS = 30


def format_of(platform: str) -> Format:
    found: Format = import_module(f"grader.platforms.quizzes.{platform}").FORMAT
    return found


@dataclass(frozen=True)
class ItemOrder:
    """One item to make."""

    number: int  # Of the question.
    exercise: str
    parts: tuple[str, ...]
    index: int


class Quiz:
    """Checks everything when it is made. `notices` then names what is left out or marked otherwise."""

    def __init__(self, source: Path, platform: str, variants: int, seed: str | None = None) -> None:
        self.source, self.platform, self.variants = source, platform, variants
        self.seed, self.assignment = secret_seed(seed), read_assignment(source)
        self.notices: list[str] = []
        self.requests: dict[tuple[int, str], Request] = {}
        self.groups: list[tuple[str, float, list[ItemOrder]]] = []
        for number, question in enumerate(self.assignment.questions, 1):
            exercises = [self.exercise(entry.name) for entry in locate(question, source, number)]
            asked = parts_asked(question, exercises, f"{source}, question {number}")
            for exercise, parts in zip(exercises, asked, strict=True):
                request = request_for(question, exercise, source, number)
                self.requests[number, exercise.name] = replace(request, parts=parts)
            pool = {exercise.name: parts for exercise in exercises if (parts := self._markable(number, exercise))}
            self._plan(number, pool, question.points)
        if not self.groups:
            raise InputError("\n".join([f"{source}: has no part that a quiz can mark.", *self.notices]))

    @property
    def format(self) -> Format:
        return format_of(self.platform)

    @property
    def orders(self) -> list[ItemOrder]:
        return [order for _, _, orders in self.groups for order in orders]

    def exercise(self, name: str) -> Exercise:
        return bank.load(name, self.source.parent)

    def items(self, processes: int = 1) -> Iterator[tuple[ItemOrder, Item]]:
        return parallel.each(self._made, self.orders, processes)

    def write(self, path: Path, items: Iterator[tuple[ItemOrder, Item]]) -> None:
        self.format.write(path, self.assignment.name, self.assignment.heading, self._filled(items))

    def _filled(self, items: Iterator[tuple[ItemOrder, Item]]) -> Iterator[Group]:
        """Items come nearly in order, so little more than one group is held at a time."""
        made: dict[ItemOrder, Item] = {}
        for title, points, orders in self.groups:
            for order in orders:
                while order not in made:
                    made.update([next(items)])
            yield Group(title, points, [made.pop(order) for order in orders])
        next(items, None)  # So that the workers end.

    # Planning

    def _markable(self, number: int, exercise: Exercise) -> list[str]:
        where = f"Question {number}, {exercise.name}"
        asked = list(self.requests[number, exercise.name].parts or ())
        reasons, givens = dict.fromkeys(asked, ""), set()
        differences: dict[str, str] = {}
        for trial in range(TRIALS):
            order = ItemOrder(number, exercise.name, (), -1)
            variant, code = self._draw(order, trial)
            givens.add(digest([msgspec.json.encode(variant.handed_out)]))
            for untried in self._together([part for part in asked if part not in differences]):
                item, obstacles = self._item(replace(order, parts=untried), variant, code)
                reasons |= obstacles
                fields = [field for field in item.fields if field.part not in obstacles] if item else []
                differences |= {field.part: self.format.difference(field) for field in fields}
        parts = [part for part in asked if part in differences]
        self.notices += [f"{where}: {p} is left out, because {reasons[p]}." for p in asked if p not in parts]
        self.notices += [f"{where}: in {part}, {differences[part]}." for part in parts if differences[part]]
        if parts and len(givens) == 1 and variant.handed_out:
            self.notices.append(f"{where}: every variant has the same data, and so has every sheet of it.")
        built_on = [part for part in parts if not exercise.main_ancestors[part].isdisjoint(parts)]
        if built_on and self.format.keeps_parts_together:
            alone = ", ".join(f'"{part}"' for part in parts if part not in built_on)
            self.notices.append(
                f"{where}: an earlier mistake is not carried, and so also costs {', '.join(built_on)}. "
                f"To ask only what stands alone, set parts = [{alone}]."
            )
        return parts

    def _together(self, parts: Sequence[str]) -> list[tuple[str, ...]]:
        return [tuple(parts)] if self.format.keeps_parts_together else [(part,) for part in parts]

    def _plan(self, number: int, pool: dict[str, list[str]], points: float | None) -> None:
        """A pool has as many groups as its shortest exercise has items, since everybody must get as many."""
        if not pool:
            self.notices.append(f"Question {number} is left out, with its points.")
            return
        items = {name: self._together(parts) for name, parts in pool.items()}
        count, (name, first) = min(map(len, items.values())), next(iter(items.items()))
        weights = [sum(self.exercise(name).steps[part].weight for part in parts) for parts in first]
        if len(pool) > 1 or (points and not any(weights)):
            weights = [1] * count
        for at, weight in enumerate(weights):
            orders = [
                ItemOrder(number, name, parts, index)
                for name, own in items.items()
                for parts in own[at::count]
                for index in range(self.variants)
            ]
            worth = weight if points is None else points and points * weight / sum(weights)
            self.groups.append((f"Question {number}" + f".{at + 1}" * (count > 1), worth, orders))

    # Making

    def _draw(self, order: ItemOrder, attempt: int) -> tuple[Variant, str]:
        """A sheet's seeds are made otherwise, so even the same `--seed` gives other numbers here."""
        purpose = ["quiz", self.seed, self.assignment.name, self.platform, order, attempt]
        seed = digest([msgspec.json.encode(purpose)])
        variant = draw(self.exercise(order.exercise), int(seed, 16), self.requests[order.number, order.exercise])
        return variant, digest([seed.encode()])[:12]

    @np.errstate(all="ignore")
    def _item(self, order: ItemOrder, variant: Variant, code: str) -> tuple[Item | None, dict[str, str]]:
        """With the reason for each part that cannot be marked."""
        obstacles, usable = {}, dict[str, Numbers | Choices]()
        reach = Reach(variant, SCREEN)
        for part in order.parts:
            reason = reach.left_out.get(part)
            found = LeftOut(reason) if reason else accepted(variant, part, self.assignment.margin)
            if isinstance(found, LeftOut):
                obstacles[part] = found.reason
            else:
                usable[part] = found
        if not usable:
            return None, obstacles
        supplied = [] if self.format.keeps_parts_together else _before(variant, order.parts[0], reach)
        writer = ItemWriter(variant, order.number, self.assignment.name, code, self.source.parent)
        item = writer.item(order.index, usable, supplied)
        return item, obstacles | {f.part: reason for f in item.fields if (reason := self.format.obstacle(item, f))}

    def _made(self, order: ItemOrder) -> tuple[ItemOrder, Item]:
        return order, self.make(order)[1]

    def make(self, order: ItemOrder) -> tuple[Variant, Item]:
        for attempt in range(MOST_REDRAWS):
            variant, code = self._draw(order, attempt)
            item, obstacles = self._item(order, variant, code)
            if item and not obstacles:
                return variant, item
        part, reason = next(iter(obstacles.items()))
        raise InputError(
            f"{self.source}, question {order.number}: {part} can seldom be asked, because {reason}. "
            "Leave it out with `parts`."
        )


def _before(variant: Variant, part: str, reach: Reach) -> list[str]:
    """What a part needs to stand alone: those it is worked from, and earlier numbers, which its words may refer to."""
    earlier = itertools.takewhile(lambda other: other != part, variant.parts)
    needed = {other for other in earlier if isinstance(variant.parts[other], Numeric)}
    needed -= {other for other in needed if part in variant.exercise.ancestors[other]}  # They would give it away.
    needed |= variant.exercise.main_ancestors[part]
    return [each for each, kind in variant.parts.items() if each in needed - {*reach.left_out} and not kind.by_person]
