"""What each column of a table of answers holds, from headings that people typed or a form wrote."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from grader.course.roster import HEADINGS
from grader.tables import Table, fold


class Asked(NamedTuple):
    variable: str  # "q1_b"
    label: str  # On paper: "1(ii)".
    has_entries: bool


Layout = tuple[Asked, ...]


class Layouts(NamedTuple):
    """In a pool, the same label stands for different parts."""

    of: Callable[[str, str], Layout]  # For a student, and the variant code in their row.
    offered: Callable[[], Layout]  # Every part that anybody has.
    spares: tuple[str, ...]  # The codes of spare papers.


_IDS = {*map(fold, (*HEADINGS.number, *HEADINGS.login, "Student", "Identifier"))}
_ID_WORDS = re.compile(r"\b(?:id|sid|netid|user ?name|login|student (?:number|no|nr|code)|matri\w+)\b")
_NAMES = {*map(fold, (*HEADINGS.full_name, *HEADINGS.first_name, *HEADINGS.last_name))}
_TIMES = {"timestamp", "submitted", "submittedat", "completiontime", "time"}
_OF_NO_USE = {"score", "totalscore", "totalpoints", "quizfeedback", "gradepostedtime", "lastmodifiedtime", "section"}
_MOMENT = re.compile(r"\d+[/.-]\d+[/.-]\d+,?[ T]\d+[:.]\d\d")


@dataclass
class Columns:
    """Those that are about the student, and not answers."""

    ids: list[int] = field(default_factory=list)
    emails: list[int] = field(default_factory=list)
    names: list[int] = field(default_factory=list)
    code: int | None = None
    time: int | None = None
    unknown: list[int] = field(default_factory=list)


def columns_of(table: Table, offered: Layout) -> Columns:
    columns, header = Columns(), tuple(table.header)
    taken = {*answer_columns(header, offered), *_about_another(header)}
    times = [at for at in range(len(header)) if at not in taken and _holds_times(table, at)]
    if times[:2] == [1, 2] and fold(header[0]) == "id":  # Microsoft Forms numbers its responses, in any language.
        taken, times = {*taken, 0, 1}, times[1:]
    columns.time = next(iter([at for at in times if fold(header[at]) in _TIMES] or times), None)
    for at, heading in enumerate(header):
        words = " ".join(re.findall(r"[^\W_]+", heading.casefold()))
        if at in taken or at in times or fold(heading) in _OF_NO_USE:
            continue
        if re.search(r"\be?mail", words):
            columns.emails.append(at)
        elif re.search(r"\b(?:variant|version|(?<!student )code)\b", words) and columns.code is None:
            columns.code = at
        elif fold(heading) in _IDS or _ID_WORDS.search(words):
            columns.ids.append(at)
        elif fold(heading) in _NAMES or re.search(r"\bname\b", words):
            columns.names.append(at)
        elif any(row.cells[at] for row in table.rows):
            columns.unknown.append(at)
    return columns


def _holds_times(table: Table, at: int) -> bool:
    cells = [row.cells[at] for row in table.rows if row.cells[at]]
    return fold(table.header[at]) in _TIMES or (bool(cells) and all(map(_MOMENT.match, cells)))


def _about_another(header: Sequence[str]) -> set[int]:
    """A quiz's own columns beside each answer: "Points - X" at Microsoft, and "X [Score]" at Google."""
    known = set(header)
    found = (re.fullmatch(r"\w+ [-–] (.+)|(.+) \[\D+\]", heading, re.DOTALL) for heading in header)
    return {at for at, parts in enumerate(found) if parts and (parts[1] or parts[2]) in known}


@cache
def answer_columns(header: tuple[str, ...], layout: Layout) -> dict[int, tuple[str, str]]:
    """The variable and the entry of each column of answers."""
    others = _about_another(header)
    named = {at: found for at, text in enumerate(header) if at not in others and (found := _part_in(text, layout))}
    sharing = Counter(part for part, _ in named.values())
    return {
        at: (part.variable, _entry(rest) if part.has_entries and (sharing[part] > 1 or _is_number(rest)) else "")
        for at, (part, rest) in named.items()
    }


def _is_number(rest: str) -> bool:
    return re.fullmatch(r"[_.\[ ]*\d+\]?", rest) is not None


def _entry(rest: str) -> str:
    """A form's grid ends each heading with its row, in brackets."""
    bracketed = re.search(r"(?:^| )\[(.+)\]$", rest)
    return (bracketed[1] if bracketed else rest).strip(" _.:-–")


def _part_in(heading: str, layout: Layout) -> tuple[Asked, str] | None:
    """The part that a heading names, and what follows that."""
    mentions = _mentions(heading, layout, re.NOFLAG) or _mentions(heading, layout, re.IGNORECASE)
    for part in layout:
        number, numeral = re.findall(r"\w+", part.label)
        label = rf"(?i)(?<![\w.])(?:q|question ?)?{number}\.? ?\({numeral}\)|^q?{number}[ ._]?{numeral}\)?$"
        if (found := re.search(label, heading)) and not any(p.label == part.label for p, _ in mentions.values()):
            mentions.setdefault(found.start(), (part, heading[found.end() :]))
    # A prompt may mention other parts. Then only a name at the very start says which it is.
    if 0 in mentions or len({part for part, _ in mentions.values()}) == 1:
        return mentions[min(mentions)]
    alike = [part for part in layout if fold(part.variable) == fold(heading)]
    return (alike[0], "") if len(alike) == 1 else None


def _mentions(heading: str, layout: Layout, flags: re.RegexFlag) -> dict[int, tuple[Asked, str]]:
    """By where each starts. A longer name displaces a shorter, as q1_b_new does q1_b."""
    mentions = {}
    for part in sorted(layout, key=lambda part: len(part.variable)):
        end = r"(?![^\W_])" if part.has_entries else r"(?!\w)"
        for found in re.finditer(rf"(?<!\w){re.escape(part.variable)}{end}", heading, flags):
            mentions[found.start()] = part, heading[found.end() :]
    return mentions
