"""From every table of answers in the inbox to one submission for each student.

A table that is saved again replaces its rows. Different tables add up part by part, as when each assistant types one
question: there the later one counts, and a blank erases nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, tzinfo
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.errors import InputError
from grader.intake.answer_columns import Layouts
from grader.intake.answer_rows import SUFFIXES, AnswerRow, RowReader
from grader.intake.claims import Claim
from grader.intake.entries import Reader, digest_of, list_download
from grader.intake.inbox import Inbox
from grader.intake.items import Item, counting, first_seen
from grader.intake.notebook import Unreadable
from grader.intake.stated import NOBODY, Statement
from grader.intake.submission import Submission, Typed
from grader.names import safe_name
from grader.people import Directory
from grader.times import in_zone

MOST_BYTES_OF_OWN = 500_000  # A table that a student handed in.


def is_table_file(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_class_table(item: Item) -> bool:
    """One that is no student's file. A student's own can speak for nobody else."""
    by_itself = item.kept.alone and not item.from_platform and not item.sender.match.by_id
    return is_table_file(item.entry.name) and (
        by_itself or item.sender.key == f"file {item.kept.source}/{item.entry.name}"
    )


def may_hold_notebooks(downloads: Iterable[Path | None], inbox: Path | None) -> bool:
    """Tables, and scans beside them, need no sandbox."""
    names = [entry.name for path in downloads if path and path.exists() for entry in list_download(path)]
    if inbox and all(map(_runs_nothing, names)):
        names += Inbox(inbox).names
    return not names or not all(map(_runs_nothing, names))


def _runs_nothing(name: str) -> bool:
    return is_table_file(name) or name.lower().endswith((".pdf", ".png", ".jpg", ".jpeg"))


def own_rows(rows: Sequence[AnswerRow], sender: str) -> list[AnswerRow]:
    """In a table that is known to be the sender's, a single row is theirs even with a mistyped id."""
    filled = [row for row in rows if row.texts]
    return [row for row in filled if row.student == sender or (len(filled) == 1 and not row.student)]


class _Given(NamedTuple):
    row: AnswerRow
    item: Item
    seen: int  # The download since which the row has been as it is.


class TypedWork:
    def __init__(
        self,
        directory: Directory,
        codes: Mapping[str, str],
        layouts: Layouts,
        statements: Sequence[Statement],
        zone: tzinfo | None,
    ) -> None:
        self.refused: list[tuple[str, str]] = []  # A table or a row, with the reason.
        self.arrived: set[str] = set()
        self.row_names: set[str] = set()  # By which the instructor's table can assign a row.
        self._reader, self._zone = RowReader(directory, codes, layouts, zone), zone
        self._assigned = {statement.file: statement.student for statement in statements if statement.student}
        self._given: defaultdict[str, list[_Given]] = defaultdict(list)

    def add_class_tables(self, items: Sequence[Item]) -> None:
        versions = defaultdict(list)
        for item in sorted(items, key=lambda item: item.kept.version.seen):
            versions[item.kept.source, item.entry.name].append(item)
        # A renamed table is read under its new name, and is no newer for that.
        first = first_seen(item for item in items if item.kept.version.moved)
        for history in versions.values():
            for student, given in self._standing([i for i in history if not i.kept.version.moved], first).items():
                self._given[student] += given

    def join(self, submissions: dict[str, Submission], claims: Mapping[str, Claim]) -> None:
        """Of a notebook and a table, the one that came later counts."""
        for student in sorted({*claims, *self._given}):
            items, other = claims[student].items if student in claims else [], submissions.get(student)
            notebook = other.notebook if other else None
            since = first_seen(items)[notebook.checksum] if notebook else 0
            given = [*self._given[student], *self._own_table(student, [i for i in items if _seen(i) > since])]
            given.sort(key=lambda each: each.seen)
            withdrawn = max((each.seen for each in given if each.row.is_withdrawn), default=0)
            given = [each for each in given if each.seen >= withdrawn and not each.row.is_withdrawn]
            if other and given and given[-1].seen <= since:
                other.flags.append("several_attempts")
            elif given:
                submission = submissions[student] = self._submission(given)
                submission.flags += ["several_attempts"] * bool(notebook)
                submission.platform = other.platform if other else {}

    def _standing(self, history: Sequence[Item], first: Mapping[object, int]) -> dict[str, list[_Given]]:
        """The rows that count of one table, after each time that it was saved."""
        standing: dict[str, list[_Given]] = {}
        for item in history:
            if (rows := self._read(item)) is None:
                continue
            seen, now = first.get(item.entry.checksum, _seen(item)), defaultdict(list)
            for row in (row for row in rows if row.texts and row.student not in ("", NOBODY)):
                same = [old.seen for old in standing.get(row.student, ()) if _content(old.row) == _content(row)]
                now[row.student].append(_Given(row, item, min(same, default=seen)))
            self.arrived |= now.keys() if item.kept.just_added else set()
            listed, contents = {row.student for row in rows}, {tuple(row.texts) for row in rows}
            for student in standing.keys() - now.keys():
                # The same answers under another id show that this one was mistyped.
                for old in (old for old in standing[student] if tuple(old.row.texts) not in contents):
                    old.row.flags.append("row_gone")
                    old.row.typed.doubts += [("rows", "answers in a row that is now blank")] * (student in listed)
                    now[student].append(old)
            standing = dict(now)
        return standing

    def _read(self, item: Item) -> list[AnswerRow] | None:
        name, is_replaced = item.entry.name, bool(item.kept.version.ended)
        prefix = f"{name}, row "
        assigned = {file.removeprefix(prefix): who for file, who in self._assigned.items() if file.startswith(prefix)}
        try:
            rows = self._reader.rows(_shown(item), Reader().read(item.entry), assigned, quiet=is_replaced)
        except (InputError, Unreadable) as error:
            self.refused += [] if is_replaced else [(name, str(error))]
            return None
        self.row_names |= {prefix + row.label for row in rows}
        lost = [row for row in rows if row.problem and row.texts and not is_replaced]
        self.refused += [(prefix + row.label, row.problem) for row in lost]
        return rows

    def _own_table(self, student: str, items: Iterable[Item]) -> list[_Given]:
        """The last one that has answers. Any other table is the student's data."""

        def order(item: Item) -> tuple[float, int, int]:
            time = in_zone(item.origin.time, self._zone or UTC)
            return time.timestamp() if time else 0, item.origin.sequence, _seen(item)

        for item in sorted((item for item in counting(items) if is_table_file(item.inner)), key=order, reverse=True):
            try:
                data = Reader().read(item.entry, MOST_BYTES_OF_OWN)
                own = own_rows(self._reader.rows(_shown(item), data, {}, student), student)
            except (InputError, Unreadable):
                continue
            for row in own:
                row.time = None  # The platform's counts, and not what the student says.
            if own:
                return [_Given(row, item, _seen(item)) for row in own]
        return []

    def _submission(self, given: Sequence[_Given]) -> Submission:
        typed, last = _merged(given), given[-1]
        flags = [flag for each in given for flag in each.row.flags]
        flags += ["several_tables"] * (len({tuple(each.row.texts) for each in given}) > 1)
        # An assistant's correction does not change when the work was handed in.
        times = [in_zone(each.item.origin.time, self._zone) or each.row.time for each in reversed(given)]
        submitted = next(filter(None, times), None)
        submission = Submission(last.item.entry.name, submitted, last.item.origin.late, list(dict.fromkeys(flags)))
        submission.typed, submission.digest = typed, digest_of(msgspec.json.encode(typed, order="sorted"))
        return submission


def _merged(given: Sequence[_Given]) -> Typed:
    """`given` is in the order of arrival."""
    merged = Typed({}, online=any(each.item.from_platform for each in given))
    since: dict[str, int] = {}
    for row, _, seen in given:
        for variable, entries in row.typed.answers.items():
            if not any(entries.values()):
                merged.answers.setdefault(variable, entries)
                continue
            if since.get(variable) == seen and merged.answers[variable] != entries:
                merged.doubts.append(("rows", "two rows that differ, with no time to choose by"))
            merged.answers[variable], since[variable] = entries, seen
        merged.code = row.typed.code or merged.code
        merged.doubts += row.typed.doubts
    rows = [each.row.typed for each in given]
    merged.unused = [v for v in merged.answers if all(v in row.unused or v not in row.answers for row in rows)]
    merged.untyped = [v for v in merged.unused if any(v in row.untyped for row in rows)]
    merged.doubts = sorted(set(merged.doubts))
    return merged


def _content(row: AnswerRow) -> object:
    return row.typed.answers, row.typed.code


def _seen(item: Item) -> int:
    return item.kept.version.seen


def _shown(item: Item) -> Path:
    return Path(safe_name(item.entry.name.rpartition("/")[2]))
