"""What a student wrote, cut into the words and phrases that `similarity` compares."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

PHRASE = 6  # Words.
MOST_CHARACTERS = 20_000  # Of one passage.
MOST_IN_ALL = 200_000  # Of one notebook.

_IDEOGRAPH = r"\u3040-\u9fff"  # Written without spaces. Two are about one word.
_NUMBER = r"\d+(?:[.,]\d+)*(?:e-?\d+)?"
_WORD = re.compile(rf"{_NUMBER}|[{_IDEOGRAPH}]{{1,2}}|[^\W{_IDEOGRAPH}]+")
_COMMENT = re.compile(r"(?<!\S)#.*")
# An import, or one line that sets or shows an answer: there are few ways to write either.
_NATURAL_LINE = re.compile(r"^(?:import |from \S+ import |(?:print\()?q\d+_\w+ *(?:=|\)?$))[^#\n]*", re.MULTILINE)
_NAMING = re.compile(
    r"\b(?:for|def|lambda) ([\w, (=.*]{1,200}?)(?: in\b|[):])|^[ \t]*+([\w, ]{1,200}+)=(?!=)", re.MULTILINE
)
_ISSUED_NAME = re.compile(r"q\d+_")

Kind = Literal["text", "code"]


class Passage(Struct, omit_defaults=True):
    kind: Kind
    where: str  # "q1", or "cell 12". Empty outside any question.
    text: str
    quoted: list[int] = []  # The first word of each phrase that the student's own handout has too.


class Words(NamedTuple):
    forms: list[str]  # Every number has one form, and so has every name that the student chose.
    spans: list[tuple[int, int]]
    names: set[str]


def passages(texts: Iterable[tuple[Kind, str, str]], issued: str = "") -> list[Passage]:
    """From each text's kind and place. `issued` is wording that the student was given."""
    found, room = [], MOST_IN_ALL
    for kind, where, text in texts:
        text = text[: min(room, MOST_CHARACTERS)]
        if len(text) > 2 * PHRASE:
            found.append(Passage(kind, where, text))
            room -= len(text)
    prose = [passage for passage in found if passage.kind == "text"]
    given = set(phrases(_forms(_WORD.findall(issued)))) if prose else set()
    for passage in prose if given else ():
        passage.quoted = [start for start, phrase in enumerate(phrases(words_of(passage).forms)) if phrase in given]
    return found


def words_of(passage: Passage) -> Words:
    text = passage.text
    if passage.kind == "text":
        found = list(_WORD.finditer(text))
        return Words(_forms(word[0] for word in found), [word.span() for word in found], set())
    code = _COMMENT.sub(_blank, text)
    chosen = " ".join(map(" ".join, _NAMING.findall(code)))
    names = {name for name in _WORD.findall(chosen) if not _ISSUED_NAME.match(name)}
    found = list(_WORD.finditer(_NATURAL_LINE.sub(_blank, code)))
    # Comments come after the code, so that adding or removing one breaks no phrase.
    said = [word for comment in _COMMENT.finditer(text) for word in _WORD.finditer(text, *comment.span())]
    forms = _forms([*("=" if word[0] in names else word[0] for word in found), *(word[0] for word in said)])
    return Words(forms, [word.span() for word in found + said], names)


def phrases(forms: Sequence[str]) -> list[int]:
    """A number for the phrase that starts at each word. It means nothing to another process."""
    return list(map(hash, zip(*(forms[start:] for start in range(PHRASE)), strict=False)))


def _forms(words: Iterable[str]) -> list[str]:
    return ["0" if word[0].isdigit() else word.casefold() for word in words]


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
