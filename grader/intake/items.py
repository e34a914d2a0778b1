"""A kept file with what its name says, and what kind of file that name shows it to be."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.intake.entries import Entry, is_clutter
from grader.intake.inbox import Kept
from grader.platforms.base import Origin, Sender

COPY = re.compile(r"(?i)^copy of |(?: ?\(\d+\)|[ -]+copy ?\d*)+$")
_EXTENSION = re.compile(r"(?i)\.ipynb.*$|\.[a-z0-9]{1,5}$")
_NOTEBOOK = re.compile(r"(?i)\.ipynb(?: ?\(\d+\)|[-_]\d+)?(?:\.json|\.txt)?$")
_PERHAPS_NOTEBOOK = re.compile(r"(?i)(?:^|/)[^./]+$|\.(?:json|txt)$")


@dataclass(eq=False)
class Item:
    kept: Kept
    origin: Origin
    from_platform: bool = False  # A platform wrote its name.
    stated: bool = False  # The instructor named this file as the student's.
    dated: bool = False  # The instructor stated its time.

    @property
    def entry(self) -> Entry:
        return self.kept.entry

    @property
    def sender(self) -> Sender:
        return self.origin.sender

    @property
    def inner(self) -> str:
        return self.origin.inner

    @property
    def is_hidden(self) -> bool:
        return any(map(is_clutter, self.inner.split("/")))


def stem(name: str) -> str:
    """A file's name without its extension, and without what browsers add to a copy."""
    return COPY.sub("", _EXTENSION.sub("", name[:300]))


def is_notebook(name: str) -> bool:
    return _NOTEBOOK.search(name) is not None


def counting(items: Iterable[Item]) -> list[Item]:
    """Those that were neither replaced nor moved."""
    return [item for item in items if not item.kept.version.ended]


def notebooks_among(items: Iterable[Item]) -> list[Item]:
    """Files named as notebooks or, failing those, the ones that a browser may have renamed."""
    shown = [item for item in items if not item.is_hidden]
    named = [item for item in shown if is_notebook(item.inner)]
    return named or [item for item in shown if _PERHAPS_NOTEBOOK.search(item.inner)]


def by_sender(items: Sequence[Item]) -> dict[Sender, list[Item]]:
    """Where downloads name one sender in different ways, the way that says most stands for all."""
    files = defaultdict(list)
    for item in items:
        files[item.sender.key].append(item)

    def says(item: Item) -> tuple[bool, ...]:
        return not item.kept.version.ended, item.sender.match.by_id, bool(item.sender.match.students)

    return {max(own, key=says).sender: own for own in files.values()}


def by_download(items: Iterable[Item]) -> list[list[Item]]:
    """The limits hold for each of these, so that no number of downloads adds up to a refusal."""
    files = defaultdict(list)
    for item in items:
        files[item.kept.source, item.kept.version.gone].append(item)
    return list(files.values())


def first_seen(items: Iterable[Item]) -> dict[object, int]:
    """The first download to hold each content, by its checksum."""
    latest_first = sorted(items, key=lambda item: -item.kept.version.seen)
    return {item.entry.checksum: item.kept.version.seen for item in latest_first}
