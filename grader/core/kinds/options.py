"""Options and statements: how they are named, shuffled, and found again after they have been reworded."""

import hashlib
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any, Self, TypeVar

import msgspec
import numpy as np

from grader.core.kinds.chosen import Chosen
from grader.core.kinds.kind import Expected, Form, StoredForm
from grader.core.reading import Misread, describe, each_of, listed, single, symbols_in, unlabelled


class Option(str):
    """An option with a name, by which the key, slips and other steps know it whatever its wording.

    Each student gets one of its wordings. `why` is for the worked solution. `was` holds texts under which it was
    issued before it had a name.
    """

    wordings: tuple[str, ...]
    why: str
    was: tuple[str, ...]

    def __new__(cls, name: str, *wordings: str, why: str = "", was: Sequence[str] | str = ()) -> Self:
        if not wordings:
            raise ValueError("an Option needs a name, and then its text")
        option = super().__new__(cls, name)
        option.wordings, option.why, option.was = wordings, why, (was,) if isinstance(was, str) else tuple(was)
        return option

    def __getnewargs__(self) -> tuple[str, ...]:  # type: ignore[override]
        return str(self), *self.wordings


class Reworded(ValueError):
    """Several options have new texts, and the form does not say where they stood."""


def _hash(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]


def tag(option: str) -> str:
    """What the key calls an option: its name, or else a hash of its text."""
    return str(option) if isinstance(option, Option) else _hash(option)


def wordings_of(option: str) -> tuple[str, ...]:
    return option.wordings if isinstance(option, Option) else (option,)


def find_again(options: Sequence[str], tags: Sequence[str], positions: Sequence[int]) -> tuple[list[str], bool]:
    """Today's option for each issued tag, and whether any was known only by where it stood in the exercise."""
    known = {_hash(text): each for each in options for text in (*wordings_of(each), *getattr(each, "was", ()))}
    known |= {tag(option): option for option in options}
    lost = [index for index, each in enumerate(tags) if each not in known]
    kept = {known[each] for each in tags if each in known}
    new = [position for position, option in enumerate(options) if option not in kept]
    if len(options) != len(tags) or len(new) != len(lost):
        raise ValueError("its options are not the ones that were issued")
    if len(lost) > 1 and not positions:
        raise Reworded("several of its options have new texts. Give each its old one, as Option(name, new, was=old)")
    places = new if len(lost) <= 1 else [positions[index] for index in lost]
    if sorted(places) != new:
        raise ValueError("its options were both reworded and moved. Put them back in their order")
    known |= {tags[index]: options[position] for index, position in zip(lost, places, strict=True)}
    return [known[each] for each in tags], bool(lost)


class OptionsForm(Form, kw_only=True):
    order: list[str]  # The options' tags, as this student sees them.
    positions: list[int] = msgspec.field(default_factory=list)  # Where each stood in the exercise.
    wordings: list[int] = msgspec.field(default_factory=list)  # Which wording each got, if some have several.
    reworded: bool = False  # Set on opening, and never stored.


O = TypeVar("O", bound=OptionsForm)  # noqa: E741


def read_letters(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    letters, length = list(expected["letters"]), expected.get("length")

    def read(entry: Any) -> str:
        letter = entry.strip(" \n.()").upper() if isinstance(entry, str) else ""
        if letter not in letters:
            raise Misread(f"Expected one of {', '.join(map(repr, letters))}, but found {describe(entry)}.")
        return letter

    if length is None:
        return read(single(raw))
    raw = symbols_in(raw, expected["letters"].lower()) if isinstance(raw, str) else raw
    if length != "any":
        return each_of(read, listed(raw, length), gaps)
    entries = unlabelled(raw.get("set", raw) if isinstance(raw, dict) else raw)
    if not isinstance(entries, list):
        raise Misread(f"Expected a list, but found {describe(raw)}.")
    return each_of(read, entries, False)


def truths(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"expected a dict, not {value!r:.60}")
    return value


class WithOptions(Chosen[O]):
    reader = read_letters

    def options(self, value: Any) -> list[str]:
        """In the exercise's order."""
        return list(truths(value))

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> O:
        options = self.options(value)
        if not 2 <= len(set(map(tag, options))) == len(options) <= len(ascii_uppercase):
            raise ValueError("expected from 2 to 26 different options")
        positions = rng.permutation(len(options)).tolist()
        choices = [len(wordings_of(options[position])) for position in positions]
        wordings = rng.integers(choices).tolist() if max(choices) > 1 else []
        order = [tag(options[position]) for position in positions]
        return self.form_type(order=order, positions=positions, wordings=wordings)

    def open(self, stored: StoredForm, value: Any) -> O:
        form, options = super().open(stored, value), self.options(value)
        found, reworded = find_again(options, form.order, form.positions)
        # An option that was issued under its text keeps that wording.
        hashes = [[_hash(text) for text in wordings_of(option)] for option in found]
        wordings = form.wordings or [h.index(old) if old in h else 0 for h, old in zip(hashes, form.order, strict=True)]
        return msgspec.structs.replace(
            form,
            order=[tag(option) for option in found],
            positions=[options.index(option) for option in found],
            wordings=wordings if any(wordings) else [],
            reworded=reworded,
        )

    def as_issued(self, value: Any, form: O) -> list[str]:
        """The options in this student's order."""
        by_tag = {tag(option): option for option in self.options(value)}
        by_tag |= {str(option): option for option in by_tag.values()}  # A slip may give just their names.
        if not by_tag.keys() >= set(form.order):
            raise ValueError("its options are not the ones that were issued")
        return [by_tag[each] for each in form.order]

    def texts(self, value: Any, form: O) -> list[str]:
        """As this student reads them."""
        pairs = zip(map(wordings_of, self.as_issued(value, form)), form.wordings or [0] * len(form.order), strict=True)
        return [wordings[chosen % len(wordings)] for wordings, chosen in pairs]

    def letter(self, option: str, form: O) -> str:
        return ascii_uppercase[form.order.index(option if option in form.order else tag(option))]

    def marks(self, form: O) -> list[str]:
        """What stands before each option in a Markdown list."""
        return [f"- **{letter}.**" for letter in ascii_uppercase[: len(form.order)]]

    def listing(self, value: Any, form: O) -> str:
        return "\n".join(f"{mark} {text}" for mark, text in zip(self.marks(form), self.texts(value, form), strict=True))

    def reasons(self, value: Any, form: O) -> str:
        whys = [getattr(option, "why", "") for option in self.as_issued(value, form)]
        return "\n".join(f"{mark} {why}" for mark, why in zip(self.marks(form), whys, strict=True) if why)

    def expected(self, form: O) -> Expected:
        return {"letters": ascii_uppercase[: len(form.order)]}
