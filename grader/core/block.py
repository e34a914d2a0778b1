"""Blocks: working that is declared once, and used in any exercise, as often as needed."""

from collections.abc import Callable
from typing import Any, TypedDict, Unpack, overload

from grader.core.kinds.kind import Asked
from grader.core.rule import Formula, Named, Origin, Passage, Rule
from grader.core.step import Step
from grader.core.tolerance import Valid
from grader.errors import did_you_mean


class Stepping(TypedDict, total=False):
    exact: bool
    kind: Asked | None
    valid: Valid
    printed: int | None


class Use:
    """One use of a block. Its steps are its attributes."""

    def __init__(self, steps: dict[str, Step]) -> None:
        self._steps = steps

    def __getattr__(self, name: str) -> Step:
        if name not in self._steps:
            hint = did_you_mean(name, self._steps) or f"There are: {', '.join(self._steps)}."
            raise AttributeError(f"this block has no step {name!r}. {hint}")
        return self._steps[name]

    def reword(self, slip: str, feedback: str = "", *, name: str = "") -> None:
        """Give one of the block's slips this exercise's own feedback, or its own name."""
        origin = Origin.of_caller(slip)
        steps = [step for step in self._steps.values() if slip in step.slips]
        if not steps:
            raise origin.fault("the block has no such slip")
        for step in steps:
            step.slips[name or slip] = found = step.slips.pop(slip)
            found.feedback = Passage(feedback, origin) if feedback else found.feedback


class Working:
    """What exercises and blocks share: steps, declared one by one or a block at a time."""

    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}

    @overload
    def step(self, function: Formula, /) -> Step: ...
    @overload
    def step(self, name: str, function: Formula, /, **how: Unpack[Stepping]) -> Step: ...
    @overload
    def step(self, **how: Unpack[Stepping]) -> Callable[[Formula], Step]: ...
    def step(
        self,
        *given: Any,
        exact: bool = False,
        kind: Asked | None = None,
        valid: Valid = None,
        printed: int | None = None,
    ) -> Any:
        """Declare a step that is not asked: as a decorator, or as `step(name, function)`.

        `exact` says that nobody would round it on the way. `kind` and `valid` apply if it is asked later.
        `printed` is the places to which students may copy it from a regression's summary.
        """

        def declare(function: Formula, name: str = "") -> Step:
            rule = Rule(function, name)
            working = [Passage(rule.doc, rule)] if rule.doc else []
            if_asked = {"kind": kind, "valid": valid}
            return self._add(Step(rule.name, rule, exact, working=working, printed=printed, if_asked=if_asked))

        return declare(*reversed(given)) if given else declare

    def use(
        self, block: "Block", name: str | None = None, /, *, worked: bool = True, as_own: bool = False, **inputs: Any
    ) -> Use:
        """Add a block's steps. Under a `name`, other steps and texts can read them, as `name_step`.

        An input is the name of a given or a step, a step, a function of those, or a constant. With `worked=False`,
        the solution leaves out the block's own text. With `as_own`, its slips and routes count as if declared here.
        """
        origin = Origin.of_caller(name or "use")
        inputs = block.defaults | inputs
        if inputs.keys() != {*block.inputs, *block.defaults}:
            raise origin.fault(f"this block takes {', '.join([*block.inputs, *block.defaults])}")
        hidden = f"#{len(self.steps)}_"  # No function or text can have such a name.
        prefix = hidden if name is None else f"{name}_" if name else ""
        scope: dict[str, Named | str] = {each: self._input(hidden + each, source) for each, source in inputs.items()}
        copies = {
            each: Step(prefix + each, step.rule, step.exact, from_block=True, if_asked={"name": each} | step.if_asked)
            for each, step in block.steps.items()
        }
        scope |= copies
        for each, step in copies.items():
            step.take_rules_of(block.steps[each], scope, as_own)
            step.working = step.working if worked else []
            self._add(step, origin)
        return Use(copies)

    def _input(self, name: str, source: Any) -> Named | str:
        if isinstance(source, Step) or (isinstance(source, str) and source.isidentifier()):
            return source
        rule = Rule(source if callable(source) else lambda: source, name.partition("_")[2])
        return self._add(Step(name, rule, exact=not callable(source), from_block=True))

    def _add(self, step: Step, origin: Origin | None = None) -> Step:
        if self.steps.setdefault(step.name, step) is not step:
            raise (origin or step.rule).fault(f"there is already a step named {step.name!r}")
        return step


class Block(Working):
    """Steps that read only the block's inputs and each other. A keyword is an input with a default."""

    def __init__(self, *inputs: str, **defaults: Any) -> None:
        super().__init__()
        self.inputs, self.defaults = inputs, defaults
