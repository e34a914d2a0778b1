"""Students, and finding them on the roster by what a platform or a file name says of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from grader.tables import fold

ID_FIELDS = ("platform_id", "number", "login", "email")  # What may identify a student, besides the roster's own id.


class Student(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    email: str = ""
    login: str = ""  # The user name on the platform.
    number: str = ""  # The institution's student number.
    platform_id: str = msgspec.field(default="", name="canvas_id")  # The platform's own number for the person.
    section: str = ""


class Match(NamedTuple):
    students: tuple[str, ...] = ()  # Everyone who fits.
    by_id: bool = False  # Otherwise by name, which someone outside the roster may share.


def some_of(students: Sequence[str], most: int = 10) -> str:
    """Ids for a message, which stays short."""
    return ", ".join(students[:most]) + (f" and {len(students) - most} more" if len(students) > most else "")


def name_words(name: str) -> list[str]:
    return [word for word in map(fold, re.split(r"[\s,_.\-]+", name)) if word]


class Directory:
    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._index: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for student in self.students.values():
            keys = {(field, getattr(student, field).casefold()) for field in Student.__struct_fields__}
            # Family name first or last, and run together as a download may write it.
            words = name_words(student.name)
            keys |= {("name", "".join(words[turn:] + words[:turn])) for turn in range(len(words))}
            for key in keys:
                if key[1]:
                    self._index[key].append(student.id)
        self._fields = {field for field, _ in self._index}

    def knows(self, field: str) -> bool:
        """Whether the roster has this field for anyone."""
        return field in self._fields

    def having(self, text: str, *fields: str) -> tuple[str, ...]:
        """Those who have `text` in the first of `fields` in which anyone has it."""
        found = (self._index.get((field, text.casefold())) for field in fields)
        return tuple(next(filter(None, found), ()))

    def named(self, name: str) -> tuple[str, ...]:
        return self.having(fold(name), "name")

    def find(self, person: Student) -> Match:
        """Who a row of a platform's file is: by its ids, or else by name if no id speaks against it."""
        found = [self.having(getattr(person, field), field) for field in ID_FIELDS]
        if not any(found):
            ids = (
                person.number,
                person.login,
                person.email,
                person.id if person.id != person.platform_id else "",
            )
            found = [self.having(text, "id") for text in ids]
        if fits := [set(students) for students in found if students]:
            return Match(tuple(sorted(set.intersection(*fits) or set.union(*fits))), by_id=True)
        namesakes = self.named(person.name)
        if not self.knows("platform_id") and person.platform_id in self.students:
            # A hand-kept roster may use the platform's numbers, or small numbers of its own that clash with them.
            listed = self.students[person.platform_id]
            if listed.id in namesakes or listed.name == listed.id:
                return Match((listed.id,), by_id=True)
        return Match(tuple(found for found in namesakes if not self.contradicts(found, person)))

    def contradicts(self, student: str, person: Student) -> bool:
        listed = self.students[student]
        pairs = ((getattr(listed, field), getattr(person, field)) for field in ID_FIELDS)
        return any(ours and theirs and ours.casefold() != theirs.casefold() for ours, theirs in pairs)

    def resembles(self, student: str, name: str) -> bool:
        """Whether the two names differ only by a middle name, an initial or the like."""
        ours, theirs = name_words(self.students[student].name), name_words(name)
        if len(theirs) == 1:  # Run together.
            return len(ours) > 1 and ours[0] in theirs[0] and ours[-1] in theirs[0]
        return len(ours) > 1 and len(theirs) > 1 and (set(ours) <= set(theirs) or set(theirs) <= set(ours))

    def one_each(self, people: Sequence[Student]) -> list[str | None]:
        """The student that each row of a table is, or None where the row or the student fits twice."""
        matches = [self.find(person) for person in people]
        claims: defaultdict[str, list[int]] = defaultdict(list)
        for by_id in (True, False):
            taken = set(claims)
            for row, match in enumerate(matches):
                if match.by_id == by_id and len(match.students) == 1 and match.students[0] not in taken:
                    claims[match.students[0]].append(row)
        owners = {rows[0]: student for student, rows in claims.items() if len(rows) == 1}
        return [owners.get(row) for row in range(len(people))]
