"""The declaration of an exercise: a draw of givens, then steps whose parameter names are their inputs."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypedDict, Unpack, overload

from grader.core.block import Working
from grader.core.kinds.by_value import ByValue
from grader.core.kinds.kind import Asked
from grader.core.rule import Formula, Origin, Passage, Rule
from grader.core.step import Step
from grader.core.titles import title_from
from grader.core.tolerance import Precision, Valid

_IN_PER_CENT = re.compile(r"per ?cent|\bin %|_pct\b")


class Asking(TypedDict, total=False):
    places: int
    valid: Valid
    rtol: float | None
    atol: float | None
    shown: int
    percent: bool
    printed: int
    weight: float
    extra: bool
    same_as: Step  # Another step, whose value is as right for this part.


class Exercise(Working):
    """`draw(rng, **options)` returns the givens, and its docstring is the question's text."""

    def __init__(
        self,
        name: str,
        *,
        draw: Callable[..., Mapping[str, Any]],
        title: str = "",
        topic: str = "",
        classic: Mapping[str, Any] | Callable[[], Mapping[str, Any]] | None = None,
        show_code: bool = False,
    ) -> None:
        super().__init__()
        self.show_code = show_code  # Whether the worked solution shows its steps as code.
        self.name = name
        self.title = title or title_from(name)
        self.topic = topic
        self.draw = Rule(draw)
        self.classic = classic
        self.requirements: list[Rule] = []
        self.renamed: dict[str, str] = {}  # Steps that have been asked, and the names that they have as parts.
        # Entered around each call of the author's code. The bank sets it, so that their paths start at their course.
        self.at_home: AbstractContextManager[Any] = nullcontext()

    @overload
    def ask(self, kind: Asked | None = None, **how: Unpack[Asking]) -> Callable[[Formula], Step]: ...
    @overload
    def ask(self, kind: Step, prompt: str, working: str = "", *, name: str = "", **how: Unpack[Asking]) -> Step: ...
    def ask(
        self, kind: Any = None, prompt: str = "", working: str = "", *, name: str = "", **how: Unpack[Asking]
    ) -> Any:
        """Declare a part: as a decorator, or as `ask(step, prompt, working)` for a step that is there already.

        Without a kind, it is whatever numbers the step returns.
        """
        origin = Origin.of_caller(name or "ask")
        if isinstance(kind, Step):
            usual = dict(kind.if_asked)
            origin.name, usual_kind = name or usual.get("name", kind.name), usual.pop("kind", None)
            if kind.kind:
                raise origin.fault("that step is asked already")
            del self.steps[kind.name]
            self.renamed[kind.name] = origin.name
            kind.name = origin.name
            text = "\n---\n".join(inspect.cleandoc(each) for each in (prompt, working) if each)
            return self._ask(kind, usual_kind, text, origin, {"valid": usual.get("valid"), **how})
        if kind is not None and not isinstance(kind, Asked):
            raise TypeError("write `ask()` with its brackets, and a kind with its own: `ask(Pick())`")

        def declare(function: Formula) -> Step:
            rule = Rule(function, name)
            return self._ask(Step(rule.name, rule), kind, rule.doc, rule, dict(how))

        return declare

    def _ask(self, step: Step, kind: Asked | None, text: str, origin: Origin, how: dict[str, Any]) -> Step:
        step.word(text, origin)
        step.weight, step.extra = how.pop("weight", 1), how.pop("extra", False)
        if step.weight < 0:
            raise origin.fault("a weight cannot be negative")
        if other := how.pop("same_as", None):
            step.routes.append(Rule.passing_on(other, origin))
        wording = f"{step.name} {step.prompt and step.prompt.text}".casefold()
        how.setdefault("percent", bool(_IN_PER_CENT.search(wording)) and "proportion" not in wording)
        step.printed = how.setdefault("printed", step.printed)
        precision = Precision(**how)  # Also with a kind, to refuse a misspelt option.
        step.kind = kind or ByValue(precision)
        return self._add(step, origin)

    def require(self, function: Formula) -> Rule:
        """Declare a condition on givens and steps. A variant that fails it is drawn again."""
        rule = Rule(function)
        rule.name = f"on {', '.join(rule.parameters)}" if rule.name == "<lambda>" else rule.name
        self.requirements.append(rule)
        return rule

    @cached_property
    def parts(self) -> dict[str, Asked]:
        return {name: step.kind for name, step in self.steps.items() if step.kind}

    @cached_property
    def usual_parts(self) -> list[str]:
        return [name for name in self.parts if not self.steps[name].extra]

    @cached_property
    def readers(self) -> dict[str, Rule]:
        """Each name that is read, with the first rule that reads it."""
        rules = [*(rule for step in self.steps.values() for rule in step.rules), *self.requirements]
        rules += [step.table for step in self.steps.values() if step.table]
        return {name: rule for rule in reversed(rules) for name in rule.inputs}

    @cached_property
    def ancestors(self) -> dict[str, frozenset[str]]:
        """Each step with all steps that it can depend on, in an order in which they can be worked."""
        return self._closure(lambda step: step.rules)

    @cached_property
    def main_ancestors(self) -> dict[str, frozenset[str]]:
        """The same by main rules alone: what the worked solution goes through."""
        return self._closure(lambda step: [step.rule])

    def _closure(self, rules_of: Callable[[Step], Iterable[Rule]]) -> dict[str, frozenset[str]]:
        reads = {name: self._steps_read(step, rules_of(step)) for name, step in self.steps.items()}
        try:
            TopologicalSorter(reads).prepare()
        except CycleError as error:
            cycle = error.args[1]
            raise self.steps[cycle[0]].rule.fault(f"these steps form a cycle: {' -> '.join(cycle)}") from None
        found: dict[str, frozenset[str]] = {}

        def visit(name: str) -> frozenset[str]:
            # Depth first, which keeps the file's order wherever the graph allows it.
            if name not in found:
                found[name] = frozenset(reads[name]).union(*map(visit, reads[name]))
            return found[name]

        # A block's steps come where they are first needed.
        for step in sorted(self.steps.values(), key=lambda step: step.from_block and not step.kind):
            visit(step.name)
        return found

    def _steps_read(self, step: Step, rules: Iterable[Rule]) -> list[str]:
        # A slip may name its own step, to start from the right value.
        right = (step.rule, *step.routes)
        names = [name for rule in rules for name in rule.inputs if name != step.name or rule in right]
        return [name for name in dict.fromkeys(names) if name in self.steps]

    @cached_property
    def reach(self) -> dict[str, frozenset[str]]:
        """Each slip that can change a part, with the steps whose value it can change."""
        return self._reach(lambda step: step.slips, self._slip_ancestors)

    @cached_property
    def shortcut_reach(self) -> dict[str, frozenset[str]]:
        return self._reach(lambda step: step.shortcuts, self.ancestors)

    @cached_property
    def _slip_ancestors(self) -> dict[str, frozenset[str]]:
        return self._closure(lambda step: step.carriers)

    def _reach(
        self, names_on: Callable[[Step], Iterable[str]], ancestors: dict[str, frozenset[str]]
    ) -> dict[str, frozenset[str]]:
        reached: dict[str, set[str]] = {}
        for name in self.ancestors:
            for source in (name, *sorted(ancestors[name])):
                for each in names_on(self.steps[source]):
                    reached.setdefault(each, set()).add(name)
        return {each: frozenset(names) for each, names in reached.items() if not names.isdisjoint(self.parts)}

    @cached_property
    def own_slips(self) -> list[str]:
        """Those that the author declared, as against a block's usual ones."""
        declared = {name for step in self.steps.values() for name, slip in step.slips.items() if not slip.usual}
        return [name for name in self.reach if name in declared]

    @cached_property
    def slips_before(self) -> dict[str, dict[str, list[str]]]:
        """For each step, the slips that lead to it, the nearest first, each with the steps that have it."""
        found: dict[str, dict[str, list[str]]] = {name: {} for name in self.steps}
        for name, ancestors in self._slip_ancestors.items():
            for source in filter(ancestors.__contains__, reversed(self.ancestors)):
                for slip in self.steps[source].slips:
                    found[name].setdefault(slip, []).append(source)
        return found

    def feedback(self, slip: str, part: str = "") -> Passage:
        """The wording of `slip` that is nearest to `part`."""
        upstream = self.slips_before[part].get(slip, []) if part else []
        found = [self.steps[n].slips[slip] for n in (part, *upstream, *self.steps) if n and slip in self.steps[n].slips]
        if passage := next(filter(None, (each.feedback for each in found)), None):
            return passage
        raise found[0].rules[0].fault("a slip needs a docstring, which is its feedback")

    def check(self) -> None:
        """Refuses what is wrong whatever the givens: no parts, a cycle, a slip without feedback."""
        if not self.usual_parts:
            raise self.draw.fault(f"{self.name} has no parts: declare one with `ask`")
        for slip in self.reach:
            self.feedback(slip)
