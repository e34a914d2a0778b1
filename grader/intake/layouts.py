"""What the name of a file in a download says: who sent it, when, and in which attempt."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from grader.course.roster import Student
from grader.errors import InputError
from grader.files import decode
from grader.intake.entries import Entry, Reader
from grader.intake.identity import Directory, Match
from grader.intake.notebook import Unreadable
from grader.intake.worksheet import Participant
from grader.times import read_time

GRADESCOPE_INDEX = "submission_metadata.yml"
MOST_INDEX_BYTES = 500_000_000

_MOODLE = re.compile(r"((.*)_(\d+)_assignsubmission_[a-z]+(?:_|$))(.*)")
_BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_BRIGHTSPACE = re.compile(r"(\d+)-\d+ - (.+?) - ((?:(?! - ).)*\d{4}(?:(?! - ).)*)(?: - (.+))?")
# A lookahead, to find every way to split a name. Otter's 2026_10_15T09_30 is a time, not two ids.
_CANVAS = re.compile(r"(?=_(?!\d{4}_\d\d_\d\dT)([1-9]\d*)_([1-9]\d{0,19})_(.+))")
_COPY = re.compile(r"(?i)^copy of |(?: ?\(\d+\)|[ -]+copy ?\d*)+$")
_EXTENSION = re.compile(r"(?i)\.ipynb.*$|\.[a-z0-9]{1,5}$")


@dataclass(frozen=True)
class Sender:
    """One person, as the download tells them apart."""

    key: str
    match: Match = field(default_factory=Match)
    person: Student | None = None  # As the platform names them. None: the files have no identity.
    label: str = ""  # Their id when there is no roster.
    group: bool = False


@dataclass
class Item:
    """One file that someone handed in."""

    entry: Entry
    sender: Sender
    inner: str  # Its path as the student named it.
    attempt: str = ""
    time: datetime | None = None  # Without a zone where the platform states none.
    sequence: int = 0  # Canvas numbers files as they arrive.
    late: bool | None = None
    platform: dict[str, str] = field(default_factory=dict)
    stated: bool = False  # The instructor named this file as the student's.


def stem(name: str) -> str:
    """A file's name without its extension, and without what browsers add to a copy."""
    return _COPY.sub("", _EXTENSION.sub("", name[:300]))


class Layouts:
    def __init__(
        self,
        directory: Directory,
        assignment: str,
        participants: Mapping[str, Participant],
        entries: Sequence[Entry],
    ) -> None:
        self._directory = directory
        self._assignment = assignment
        self._participants = participants
        self._entries = {entry.name: entry for entry in entries}
        self._gradescope: dict[str, dict[str, Any]] = {}

    def recognise(self, entry: Entry) -> Item | None:
        """The outermost name that identifies someone decides, since students choose the names within."""
        parts = entry.name.split("/")
        loose = None
        for depth, part in enumerate(parts):
            above, below = "".join(f"{name}/" for name in parts[:depth]), "/".join(parts[depth + 1 :])
            sender = self.plain(part, is_file=not below)
            if sender and sender.match.by_id:
                if loose and loose.sender.match.students != sender.match.students:
                    # "Section A/b.ipynb" and "Ann Lee/b.ipynb" look alike, so only the code can decide.
                    either = Match(tuple(sorted({*loose.sender.match.students, *sender.match.students})))
                    sender = Sender(f"either {above}{part}", either, sender.person)
                return Item(entry, sender, below or part)
            for layout in (
                self._moodle,
                self._blackboard,
                self._brightspace,
                self._gradescope_folder,
                self._canvas,
            ):
                if item := layout(entry, above, part, below):
                    return item
            if sender and not loose:
                loose = Item(entry, sender, below or part)
        return loose

    def plain(self, name: str, *, is_file: bool) -> Sender | None:
        """`<id>` above all; less firmly, a student's name, or an id among other words."""
        bare = stem(name) if is_file else _COPY.sub("", name[:300])
        for text in (bare,) if is_file else (name, bare):
            if found := self._directory.having(text, "id", "number", "login", "email"):
                return Sender(f"id {found}", Match(found, by_id=True), Student("", text))
        rest = re.sub(rf"(?i)(?<![^\W_]){re.escape(self._assignment)}(?![^\W_])", " ", bare).strip(" _-")
        # The 2 of "hw1-2" is no id, whatever the roster holds.
        words = {
            word
            for word in (rest, *re.split(r"[ _]+", rest), *re.split(r"[ _-]+", rest))
            if not re.fullmatch(r"\d{,4}", word)
        }
        ids = {student for word in words for student in self._directory.having(word, "id", "number", "login")}
        found = tuple(sorted(ids)) or (self._directory.named(rest) if rest in words else ())
        if not found:
            return None
        return Sender(f"name {found if len(found) == 1 else name}", Match(found), Student("", rest))

    def _sender(self, key: str, person: Student, label: str) -> Sender:
        return Sender(key, self._directory.find(person), person, label)

    def _moodle(self, entry: Entry, above: str, part: str, below: str) -> Item | None:
        if not (found := _MOODLE.fullmatch(part)):
            return None
        folder, name, number, file = found.groups()
        person, time = self._participants.get(number, (Student("", name), None))
        sender = self._sender(f"moodle {number}", person, person.id or name)
        if not person.id and " " not in name.strip() and not sender.match.students:  # Blind marking.
            sender = Sender(sender.key, label=f"{name} {number}")
        inner = "/".join(filter(None, (file, below))) or part
        platform = {"moodle_folder": folder, "moodle_participant": number}
        return Item(entry, sender, inner, time=time, platform=platform)

    def _blackboard(self, entry: Entry, above: str, part: str, below: str) -> Item | None:
        if not (found := _BLACKBOARD.fullmatch(part)):
            return None
        start, stamp, file = found.groups()
        name, login = self._receipt(f"{above}{start}_attempt_{stamp}.txt")
        if not login or not start.endswith(f"_{login}"):
            # Both the title and the user name may hold "_": take the longest ending that is on the roster.
            endings = [start[cut.end() :] for cut in re.finditer("_", start)] or [start]
            name, login = (
                "",
                next((end for end in endings if self._directory.having(end, "login", "id")), endings[-1]),
            )
        sender = self._sender(f"blackboard {start}", Student("", name, login=login), login)
        if not name and not sender.match.students and not self._directory.knows("login"):
            sender = Sender(sender.key, label=login)
        inner = "/".join(filter(None, (file, below))) or ".receipt"
        year, month, day, hour, minute, second = stamp.split("-")
        return Item(entry, sender, inner, stamp, _time(f"{year}-{month}-{day} {hour}:{minute}:{second}"))

    def _receipt(self, name: str) -> tuple[str, str]:
        """The name and user name on the first line of Blackboard's receipt: `Name: Jane Doe (jdoe)`."""
        with suppress(KeyError, Unreadable):
            first_line = Reader().read(self._entries[name], 1_000_000).partition(b"\n")[0]
            if found := re.match(r"[^:]+: (.*) \((.+)\)", decode(first_line[:300]) or ""):
                return found[1], found[2]
        return "", ""

    def _brightspace(self, entry: Entry, above: str, part: str, below: str) -> Item | None:
        if not (found := _BRIGHTSPACE.fullmatch(part)):
            return None
        number, name, stamp, file = found.groups()
        sender = self._sender(f"brightspace {number} {name}", Student("", name), name)
        # A file name cannot hold a colon, so 12:24 is written 1224.
        time = _time(re.sub(r"(?i)(\d{4}\D.*?)(?<!\d)(\d\d?)(\d\d)(\s*[ap]\.?m\.?)?$", r"\1\2:\3\4", stamp))
        return Item(entry, sender, "/".join(filter(None, (file, below))) or part, stamp, time)

    def _gradescope_folder(self, entry: Entry, above: str, part: str, below: str) -> Item | None:
        index = self._entries.get(above + GRADESCOPE_INDEX)
        if not below or index is None or not re.fullmatch(r"submission_\d+", part):
            return None
        if above not in self._gradescope:
            self._gradescope[above] = _read_gradescope_index(index)
        try:
            record = self._gradescope[above][part]
            people = [
                Student("", str(who.get(":name", "")), str(who.get(":email", "")), number=str(who.get(":sid", "")))
                for who in record[":submitters"]
            ]
            first, time = people[0], _time(str(record.get(":created_at", "")))
        except (LookupError, TypeError, AttributeError):
            return Item(entry, Sender(f"gradescope {part}", label=part), below)
        matches = [self._directory.find(person) for person in people]
        students = tuple(sorted({student for match in matches for student in match.students}))
        match = Match(students, all(match.by_id for match in matches))
        label = first.number or first.email or first.name
        sender = Sender(f"gradescope {people}", match, first, label, group=len(people) > 1)
        return Item(entry, sender, below, part, time)

    def _canvas(self, entry: Entry, above: str, part: str, below: str) -> Item | None:
        splits = []
        for found in () if below else _CANVAS.finditer(part):
            words = part[: found.start()].split("_")
            late = "LATE" in words or (len(words) > 1 and words[-1] == "late")
            name = "".join(word for word in (words[:-1] if words[-1] == "late" and late else words) if word != "LATE")
            splits.append((Student("", name, canvas_id=found[1]), late, found[2], found[3]))
        if not splits:
            return None
        # Digits in the person's name or the file's can look like the two ids, so the roster's name decides.
        agreeing = (
            s
            for s in splits
            if set(self._directory.having(s[0].canvas_id, "canvas_id")) & set(self._directory.named(s[0].name))
        )
        person, late, attachment, file = next(agreeing, splits[0])
        sender = self._sender(f"canvas {person.canvas_id}", person, f"{person.name}_{person.canvas_id}")
        if person.name == "anon" and not sender.match.students and not self._directory.knows("canvas_id"):
            sender = Sender(sender.key, label=sender.label)
        elif not sender.match.students and (len(attachment) < 3 or person.name != person.name.lower()):
            return None  # More likely a date or a version in someone's own file name.
        platform = {"canvas_file": part, "canvas_id": person.canvas_id}
        return Item(entry, sender, file, sequence=int(attachment), late=late, platform=platform)


def _time(text: str) -> datetime | None:
    try:
        return read_time(text)
    except ValueError:
        return None


def _read_gradescope_index(entry: Entry) -> dict[str, Any]:
    import yaml

    try:
        # The base loader builds only text, lists and mappings, so an id keeps its leading zeros.
        loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
        return dict(yaml.load(Reader().read(entry, MOST_INDEX_BYTES), loader))
    except (Unreadable, yaml.YAMLError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{entry.name}: damaged ({error}). Export the submissions again.") from error
