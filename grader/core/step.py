"""A step: one value of an exercise's working, with the right and the wrong ways to compute it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, overload

from grader.core.kinds.kind import Asked
from grader.core.rule import Formula, Origin, Passage, Rule, Scope


@dataclass(eq=False)
class Slip:
    """A named wrong way to compute one step. It may have several forms."""

    feedback: Passage | None  # None if it is worded where it was first declared.
    rules: list[Rule] = field(default_factory=list)
    once: bool = False  # It is one decision, though it shows in several steps.
    usual: bool = False  # It came with a block, so no variant is drawn again to tell it apart.


@dataclass(eq=False)
class Step:
    """A value computed from givens and other steps. With a `kind`, it is a part that students answer."""

    name: str
    rule: Rule
    exact: bool = False
    kind: Asked | None = None
    weight: float = 1
    extra: bool = False  # A part that is asked only where an assignment names it.
    prompt: Passage | None = None
    working: list[Passage] = field(default_factory=list)
    routes: list[Rule] = field(default_factory=list)
    shortcuts: dict[str, list[Rule]] = field(default_factory=dict)
    slips: dict[str, Slip] = field(default_factory=dict)
    table: Rule | None = None  # It returns the `LookUp` from which the step is read on paper.
    from_block: bool = False
    printed: int | None = None  # The places to which a regression's summary prints it.
    if_asked: dict[str, Any] = field(default_factory=dict)  # A block's arguments for `ask`.

    @property
    def rules(self) -> list[Rule]:
        others = (*self.shortcuts.values(), *(slip.rules for slip in self.slips.values()))
        return [self.rule, *self.routes, *(rule for rules in others for rule in rules)]

    @property
    def carriers(self) -> list[Rule]:
        """The rules along which slips are followed. With a block's routes too, some value would fit any answer."""
        return [self.rule, *(route for route in self.routes if not route.from_block)]

    def word(self, text: str, origin: Origin) -> None:
        """Take a part's prompt, and the working that follows a line of three dashes."""
        prompt, *working = re.split(r"^---$", text, maxsplit=1, flags=re.MULTILINE)
        if not prompt.strip():
            raise origin.fault("a part needs a docstring, which is its prompt")
        self.prompt = Passage(prompt.strip(), origin)
        self.working += [Passage(passage.strip(), origin) for passage in working]

    def word_working(self, text: str) -> None:
        self.working.append(Passage(text, Origin.of_caller(self.name)))

    def route(self, function: Formula) -> Rule:
        """Declare another right way to compute this step."""
        self.routes.append(Rule(function))
        return self.routes[-1]

    def shortcut(self, name: str, function: Formula) -> None:
        """Declare a right way that magnifies rounding. Its own value is accepted, and nothing between it and the
        exact one. Whoever takes a shortcut is taken to do so in every step that has one of this name."""
        self.shortcuts.setdefault(name, []).append(Rule(function, name))

    def look_up(self, function: Formula) -> None:
        """Declare the printed table for this step. The function takes all that a student needs to use that table."""
        self.table = Rule(function, self.name)

    @overload
    def slip(self, function: Formula, /) -> Rule: ...
    @overload
    def slip(self, name: str, function: Formula, feedback: str = "", /, *, once: bool = False) -> Rule: ...
    @overload
    def slip(self, *, like: Rule | str = "", once: bool = False) -> Callable[[Formula], Rule]: ...
    def slip(self, *given: Any, like: Rule | str = "", once: bool = False) -> Any:
        """Declare a wrong way to compute this step: as a decorator, or as `slip(name, function, feedback)`.

        A name that is used again, or `like`, makes it another form of that slip.
        """

        def declare(function: Formula, name: str = "", feedback: str = "") -> Rule:
            rule = Rule(function, name or (like if isinstance(like, str) else like.name), feedback)
            slip = self.slips.setdefault(rule.name, Slip(None))
            slip.feedback = slip.feedback or (Passage(rule.doc, rule) if rule.doc else None)
            slip.once |= once
            slip.rules.append(rule)
            return rule

        if not given:
            return declare
        return declare(given[1], given[0], *given[2:]) if isinstance(given[0], str) else declare(*given)

    def take_rules_of(self, original: "Step", scope: Scope, as_own: bool) -> None:
        """Become one use of a block's step."""

        def moved(rules: list[Rule]) -> list[Rule]:
            return [rule.within(scope) for rule in rules]

        self.rule, self.routes = original.rule.within(scope), moved(original.routes)
        for route in self.routes:
            route.from_block = not as_own
        self.printed, self.table = original.printed, original.table and original.table.within(scope)
        self.working = [passage.within(scope) for passage in original.working]
        self.shortcuts = {name: moved(rules) for name, rules in original.shortcuts.items()}
        self.slips = {
            name: Slip(slip.feedback and slip.feedback.within(scope), moved(slip.rules), slip.once, usual=not as_own)
            for name, slip in original.slips.items()
        }
