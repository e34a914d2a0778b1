"""The one interface of every kind of answer.

A *form* records how one part was put to one student: the shape asked for, the places, the order of the options. The
key stores it, so that later edits cannot change what was issued.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
import numpy as np

from grader.core.bands import Band, Basis
from grader.core.tolerance import Closeness

StoredForm = dict[str, Any]
Expected = dict[str, Any]  # All that reading needs. Self-checks get it too, so it says nothing of what is right.
Reader = Callable[[Expected, Any, bool], Any]


class Form(msgspec.Struct, tag_field="kind", tag=lambda name: name.removesuffix("Form"), omit_defaults=True):
    pass


F = TypeVar("F", bound=Form)


class Evidence(IntEnum):
    """How far a match shows work on the student's own data, and not chance."""

    NONE = 0
    WEAK = 1  # Classmates match this often enough that one such match proves nothing.
    STRONG = 2


@dataclass(frozen=True)
class Fit:
    """How one answer compares with one band."""

    closeness: Closeness = Closeness.APART  # That of the worst entry.
    share: float = 0.0
    evidence: Evidence = Evidence.NONE
    lucky: bool = False  # The share is no more than a classmate's numbers could earn.
    detail: str = ""


def naming(names: Sequence[str], one: str = "entry", several: str = "entries") -> str:
    """The detail that sends a student to what is wrong in a list."""
    listed = ", ".join(names[:10]) + (" and more" if len(names) > 10 else "")
    return f"Check {several if len(names) > 1 else one} {listed}." if names else ""


class Asked:
    """What `ask` is given: a kind, or a way to choose one."""

    def kind_for(self, value: Any, stored: StoredForm | None) -> "Kind[Any]":
        raise NotImplementedError

    def evaluate(self, step: Callable[[], Any]) -> Any:
        """A kind may put this off until the value is needed."""
        return step()

    def settle(self, value: Any, stored: StoredForm | None) -> Any:
        """What a step returned, as later steps get it."""
        return value


class Kind(Asked, Generic[F]):
    form_type: type[F]
    # Handouts get its source, so it keeps to the standard library, `reading.py` and `labels.py`.
    reader: ClassVar[Reader]
    by_person: ClassVar[bool] = False
    unchecked: ClassVar[str] = ""  # What a self-check cannot tell, with {} for the variable.
    by_chance: ClassVar[bool] = False  # There are so few answers that any of them may fit a slip by accident.

    def kind_for(self, value: Any, stored: StoredForm | None) -> "Kind[Any]":
        return self

    # Asking

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> F:
        """`places` is the assignment's, if it sets them. Raises ValueError if `value` does not suit this kind."""
        raise NotImplementedError

    def open(self, stored: StoredForm, value: Any) -> F:
        """Raises ValueError if `value` no longer fits what was issued."""
        if stored["kind"] != self.form_type.__struct_config__.tag:
            raise ValueError(f"it was issued as a {stored['kind']}")
        return msgspec.convert(stored, self.form_type)

    def hint(self, form: F) -> str:
        """How to write the answer, in a few words."""
        raise NotImplementedError

    def plain_hint(self, form: F) -> str:
        """The same where answers are not code."""
        return self.hint(form)

    def listing(self, value: Any, form: F) -> str:
        """The statements, options or labels that a student sees, as Markdown."""
        return ""

    def blank(self, variable: str, form: F) -> str:
        return f"{variable} = ..."

    def unfairness(self, form: F, right: list[Band]) -> str | None:
        """Why this part would be unfair with these right values."""
        return None

    # Solving

    def answer(self, value: Any, form: F) -> Any:
        """A step's value as a student would hand it in. Raises ValueError if the form has no place for it."""
        raise NotImplementedError

    def source(self, variable: str, value: Any, form: F) -> str:
        """The code of an answer cell that gives `value`."""
        return f"{variable} = {self.answer(value, form)!r}"

    def reasons(self, value: Any, form: F) -> str:
        """What the worked solution says about each option, as Markdown."""
        return ""

    # Marking

    def expected(self, form: F) -> Expected:
        return {}

    def read(self, form: F, raw: Any, gaps: bool = True) -> Any:
        """Raises Misread. With `gaps`, entries that cannot be read are None, so that the others still count."""
        return type(self).reader(self.expected(form), raw, gaps)

    def compare(self, form: F, answer: Any, band: Band, margin: float, right: Band | None = None) -> Fit:
        """With `right`, entries that the handout shows may have been copied from there."""
        try:
            share = self.share(answer, self.answer(band.value, form), form)
        except Exception:  # Built on a student's values, a step can give what no option says.
            return Fit()
        return Fit(Closeness.EXACT if share == 1 else Closeness.APART, share)

    def share(self, answer: Any, right: Any, form: F) -> float:
        """The credit for `answer`, which is 1 only if it is wholly right."""
        return float(answer == right)

    def as_typed(self, form: F, answer: Any, like: Band, basis: Basis) -> Band | None:
        """The answer as a value that later steps can take. None if it can be none, or `like` already stands for it."""
        return None

    def basis_of(self, form: F, answer: Any, truths: list[Band]) -> Basis | None:
        """What a wrong answer that nothing explains is to build on. None if nothing may be built on it."""
        return None

    def is_possible(self, answer: Any) -> bool:
        return True

    def is_guess(self, form: F, answer: Any) -> bool:
        """Whether the answer takes no work at all."""
        return False

    def is_wide(self, form: F, band: Band) -> bool:
        return False

    def common_slips(self, form: F, band: Band) -> Iterator[tuple[str, Band]]:
        """What the slips that everybody makes would turn `band` into."""
        return iter(())

    def remark(self, form: F, answer: Any, right: Any) -> tuple[str, str]:
        """For a wrong answer: a diagnosis that comes before any other, and a detail. Either may be empty."""
        return "", ""
