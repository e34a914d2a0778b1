"""Answers that are in a notebook, but not in their variables."""

import difflib
import re
from collections.abc import Collection

from grader.grading.additions import Addition, Additions
from grader.run.child.names import set_in_text

_BARE_VALUE = re.compile(r"[\[(]?\s*[-+−]?\d[-+−\d\s.,e%]*[\])]?|(['\"]).*\1")
_SHOWING = re.compile(r"\b(?:print|display)\(")
_NOT_WORK = re.compile(r"\s*(?:[#%!].*|import .*|from .* import .*|\w+\s*=\s*\.\.\.)?\s*")


class Misplaced:
    def __init__(self, additions: Additions, variables: Collection[str]) -> None:
        self.additions, self.variables = additions, variables
        self.names: dict[str, tuple[str, Addition]] = {}  # Where each is first set, by its letters and digits.
        for addition in additions.all:
            for name in sorted(_set_in(addition)):
                if addition.kind != "code" or name not in variables:
                    self.names.setdefault(_letters(name), (name, addition))

    def shows_work(self, in_text: bool) -> bool:
        return any(_is_work(addition) for addition in self.additions.all if in_text or addition.kind == "code")

    def hint(self, variable: str) -> str:
        """For a variable that was never set."""
        name, addition = self.names.get(_letters(variable), ("", None))
        if addition and addition.kind != "code":
            return f"Your answer is in a {addition.kind.title()} cell. Only code cells are run."
        if name.casefold() == variable.casefold():
            return f"You set {name}. Capital letters matter: the answer's name is {variable}."
        below = list(filter(_is_work, self.additions.below[variable]))
        code = "\n".join(addition.text for addition in below if addition.kind == "code")
        others = sorted(set_in_text(code).difference(self.variables))
        near = [variable.partition("_")[2]] if variable.partition("_")[2] in others else []
        if alike := [name] * bool(name) + difflib.get_close_matches(variable, others[:200], n=1, cutoff=0.75) + near:
            return f"You set {alike[0]}, but the answer's name is {variable}."
        how = f"An answer counts only when code assigns it: {variable} = ..."
        if variable in set_in_text(code):
            return f"The line that sets {variable} did not run, or it is inside a function."
        if _BARE_VALUE.fullmatch(code.rpartition("\n")[2].strip()[:300]):
            return f"Your answer stands alone on its line. {how}"
        if _SHOWING.search(code):
            return f"Your answer seems to be only printed. {how}"
        if code:
            return f"Your code here never sets {variable}. {how}"
        return f"Your answer seems to be in a {below[0].kind.title()} cell. {how}" if below else ""


def _is_work(addition: Addition) -> bool:
    if addition.kind != "code":
        return bool(addition.question)  # Not a name at the top.
    return not all(_NOT_WORK.fullmatch(line[:300]) for line in addition.text.split("\n"))


def _set_in(addition: Addition) -> set[str]:
    return set_in_text(addition.text.replace("`", ""))


def _letters(name: str) -> str:
    return name.replace("_", "").casefold()
