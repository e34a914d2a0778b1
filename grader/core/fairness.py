"""What makes a variant unfair, so that it is drawn again. Each reason's words stay the same from draw to draw."""

import itertools
from typing import Any

from grader.core.bands import Band, Basis
from grader.core.kinds.numeric import Numeric
from grader.core.variant import Variant
from grader.core.work import Shortcut, Slipped


def unfairness(variant: Variant) -> str | None:
    for part, kind in variant.parts.items():
        if fault := kind.unfairness(variant.forms[part], variant.reference.derive(part)):
            return f"{part} {fault}"
    return _slip_fault(variant)


def magnified(variant: Variant) -> str | None:
    """A shortcut's value is accepted, so it must stay near enough not to be taken for a plain mistake's."""
    for work in variant.reference.shortcuts:
        for part, kind in _numbers(variant).items():
            if not isinstance(work, Shortcut) or not work.changes(part):
                continue
            if kind.strays(variant.forms[part], work.derive(part), variant.reference.derive(part)):
                return f"shortcut {work.shortcut} moves {part} too far"
    return None


def _numbers(variant: Variant) -> dict[str, Numeric[Any]]:
    """In working order."""
    kinds = ((name, variant.parts.get(name)) for name in variant.exercise.ancestors)
    return {name: kind for name, kind in kinds if isinstance(kind, Numeric)}


def _slip_fault(variant: Variant) -> str | None:
    """Where a slip first shows in a number, it must differ from the right answer and from every other slip there."""
    exercise, reference, numbers = variant.exercise, variant.reference, _numbers(variant)
    first_seen: dict[str, list[tuple[str, Band]]] = {name: [] for name in numbers}
    for slip in exercise.own_slips:
        work, seen = Slipped(reference, slip, strict=True), False
        for part in filter(work.changes, numbers):
            step, kind, form, right = exercise.steps[part], numbers[part], variant.forms[part], reference.derive(part)
            if slip in step.slips and not step.slips[slip].usual:
                bands = reference.apply(step, step.slips[slip].rules, Basis.EXPLAINED)
            else:
                bands = [] if seen else work.derive(part)[:1]
            for band in bands:
                if any(band.identity == other.identity for other in right):
                    continue  # It changes nothing here, as dropping the sign does to a positive slope.
                if not kind.can_hold(form, band):
                    return f"slip {slip} gives no usable value for {part}"
                if any(kind.overlap(form, band, other) for other in right):
                    return f"slip {slip} cannot be told from the right {part}"
                first_seen[part].append((slip, band))
                seen = True
    for part, slipped in first_seen.items():
        for (one, first), (other, second) in itertools.combinations(slipped, 2):
            if one != other and numbers[part].overlap(variant.forms[part], first, second):
                return f"slips {one} and {other} cannot be told apart in {part}"
    return None
