"""Where things are in a results folder, and reading and writing its records."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.errors import InputError
from grader.files import read_stored, write
from grader.names import is_safe_name
from grader.results.decisions import Noted
from grader.results.finding import Finding
from grader.results.migration import EarlierRecord, migrated
from grader.results.pictures import Pictures
from grader.results.records import FORMAT, Entry, Index, Record

Shape = TypeVar("Shape", Entry, Record)


class GradedFolder:
    def __init__(self, root: Path, records: str = "records") -> None:
        self.root = root
        self.feedback = root / "feedback"
        self.pending = root / "written" / "pending.csv"
        self.records = root / records
        self.inbox = self.records / "inbox"
        self.sources = self.records / "sources.json"
        self.evidence = self.records / "evidence.json"
        self.index_file = self.records / "index.json"

    def page(self, student: str) -> Path:
        return self.feedback / f"{student}.html"

    def pictures(self, student: str) -> Pictures:
        return Pictures(self.records / "pictures" / student)

    def index(self, assignment: str) -> Index:
        if not self.index_file.exists():
            return Index(FORMAT, assignment)
        index = read_stored(self.index_file, Index, FORMAT)
        if index.assignment != assignment:
            raise InputError(f"{self.root}: holds the results of {index.assignment!r}. Choose another folder.")
        return index if index.format == FORMAT else self._completed(index)

    def finished_index(self, assignment: str) -> Index:
        if not (index := self.index(assignment)).rounds:
            raise InputError(f"{self.root}: holds no finished grading. Run `covary grade` first.")
        return index

    def write_index(self, index: Index) -> None:
        write(self.index_file, msgspec.json.encode(index))

    def record(self, student: str) -> Record | None:
        return self._read(student, Record)

    def entry(self, student: str) -> Entry | None:
        """Quicker than the whole record."""
        return self._read(student, Entry)

    def finding(self, student: str) -> Finding | None:
        return entry.finding if (entry := self.entry(student)) else None

    def applied_earlier(self, student: str) -> dict[str, Noted]:
        return record.noted if (record := self.record(student)) else {}

    def write_record(self, student: str, record: Record) -> None:
        write(self._file(student), msgspec.json.encode(record))

    @contextmanager
    def starting_again(self) -> Iterator["GradedFolder"]:
        """Yields the records that were there. They are put back unless the block ends well."""
        before = self.root / ".records-before"
        shutil.rmtree(before, ignore_errors=True)
        self.records.mkdir(exist_ok=True)
        self.records.rename(before)
        try:
            yield GradedFolder(self.root, before.name)
        except BaseException:
            shutil.rmtree(self.records, ignore_errors=True)
            before.rename(self.records)
            raise
        shutil.rmtree(before)

    def _read(self, student: str, shape: type[Shape]) -> Shape | None:
        file = self._file(student)
        # A machine that loses power can leave a renamed file empty.
        if not (is_safe_name(student) and file.exists() and file.stat().st_size):
            return None
        stored: Any = read_stored(file, shape, FORMAT, earlier=EarlierRecord)
        return migrated(stored) if isinstance(stored, EarlierRecord) else stored

    def _file(self, student: str) -> Path:
        return self.records / "students" / f"{student}.json"

    def _completed(self, index: Index) -> Index:
        """Formats 1 and 2 had the points only in the records, and nothing but the pages said what they showed."""
        index.format = FORMAT
        for student in index.students:
            if finding := self.finding(student):
                index.inherited |= {student: finding.notebook} if finding.notebook else {}
                if finding.parts and not index.points:
                    index.points = [(*part.place, part.possible) for part in finding.parts]
                    index.total = index.counted = finding.possible
                    page = self.page(student)
                    index.solutions = page.exists() and b"<summary>Worked solution" in page.read_bytes()
        return index
