"""Naming the sender of each file, from its path alone. An empty directory means that there is no roster."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from grader.intake.entries import Entry, Reader, list_inner_download, list_zip
from grader.intake.inbox import Kept, Listing
from grader.intake.items import COPY, Item, by_download, by_sender, counting, is_notebook, stem
from grader.intake.notebook import Unreadable
from grader.intake.packs import MOST_INDEX_BYTES
from grader.names import safe_name
from grader.people import Directory, Match, Student
from grader.platforms import INDEX_FILES, PLATFORMS
from grader.platforms.base import Download, Name, Origin, Sender

MOST_ZIP_DEPTH = 2
MOST_ZIPS = 20

_ABOUT_THE_DOWNLOAD = {*INDEX_FILES, "readme.md"}
_PLATFORMS = sorted(PLATFORMS.values(), key=lambda platform: platform.loose_names)


def name_senders(listings: Iterable[Listing], directory: Directory, assignment: str) -> list[Item]:
    """Every file with its sender, and with students' zips opened."""
    items: list[Item] = []
    from_zips: list[Item] = []
    for listing in listings:
        loose, zipped = _Namer(listing, directory, assignment).items()
        items += loose
        from_zips += zipped
    items += _outliving_their_zip(from_zips)
    if not directory.students:
        items = _named_by_label(items)
    return [item for files in by_sender(items).values() for own in by_download(files) for item in _unpacked(own)]


class _Namer:
    def __init__(self, listing: Listing, directory: Directory, assignment: str) -> None:
        self._listing, self._directory, self._assignment = listing, directory, assignment
        self._known = dict(listing.known)
        self._download = Download(directory, listing.worksheet, self._read)
        self._assignment_word = re.compile(rf"(?i)(?<![^\W_]){re.escape(assignment)}(?![^\W_])")

    def items(self) -> tuple[list[Item], list[Item]]:
        """The listing's files, and apart from them those of a platform's zip that was put in the folder as it came."""
        items, rest = self._recognised(self._listing.files)
        unknown, zipped = [], []
        for file in rest:
            inside = [file._replace(entry=entry) for entry in list_inner_download(file.entry)]
            self._known |= {each.entry.name: each.entry for each in inside}
            inner_items, inner_rest = self._recognised(inside)
            zipped += inner_items + self._unnamed(inner_rest, inner_items) if inner_items else []
            unknown += [] if inner_items else [file]
        name = self._listing.name
        whole = self._plain(name, is_file=name.lower().endswith(".zip"))
        if whole and whole.match.by_id and not items and not zipped:  # One student's own folder or zip.
            return [Item(file, Origin(whole, file.entry.name)) for file in _handed_in(unknown)], []
        return items + self._unnamed(unknown, items + zipped), zipped

    def _recognised(self, files: Sequence[Kept]) -> tuple[list[Item], list[Kept]]:
        found = [self._item(file) for file in files]
        return list(filter(None, found)), [file for file, item in zip(files, found, strict=True) if not item]

    def _item(self, file: Kept) -> Item | None:
        """The outermost name that identifies someone decides, since students choose the names within."""
        parts = file.entry.name.split("/")
        if ".." in parts:  # "s1/../s2/hw1.ipynb" is nobody's.
            return None
        loose = None
        for depth, part in enumerate(parts):
            name = Name("".join(f"{folder}/" for folder in parts[:depth]), part, "/".join(parts[depth + 1 :]))
            sender = self._plain(part, is_file=not name.below)
            if sender and sender.match.by_id:
                if loose and loose.sender.match.students != sender.match.students:
                    # "Section A/b.ipynb" and "Ann Lee/b.ipynb" look alike, so only the code can decide.
                    either = Match(tuple(sorted({*loose.sender.match.students, *sender.match.students})))
                    sender = Sender(f"either {name.above}{part}", either, sender.person)
                return Item(file, Origin(sender, name.below or part))
            if origin := self._from_platform(name):
                return Item(file, origin, from_platform=True)
            if sender and not loose:
                if len(sender.match.students) > 1:  # In another source, the same name may be the other's.
                    sender = replace(sender, key=f"{sender.key} in {file.source}")
                loose = Item(file, Origin(sender, name.below or part))
        return loose

    def _from_platform(self, name: Name) -> Origin | None:
        origins = [origin for platform in _PLATFORMS if (origin := platform.origin(name, self._download))]
        # A student can name a file as another platform would name a classmate's. The true prefix is the shorter.
        on_roster = [origin for origin in origins if origin.sender.match.students]
        return max(on_roster, key=lambda origin: len(origin.inner)) if on_roster else next(iter(origins), None)

    def _plain(self, name: str, *, is_file: bool) -> Sender | None:
        """`<id>` above all; less firmly, a student's name, or an id among other words."""
        directory = self._directory
        bare = stem(name) if is_file else COPY.sub("", name[:300])
        for text in (bare,) if is_file else (name, bare):
            if found := directory.having(text, "id", "number", "login", "email"):
                return Sender(f"id {found}", Match(found, by_id=True), Student("", text))
        rest = self._assignment_word.sub(" ", bare).strip(" _-")
        words = {rest, *re.split(r"[ _]+", rest), *re.split(r"[ _-]+", rest)}
        words = {word for word in words if len(word) > 4 or not word.isdigit()}  # The 2 of "hw1-2" is no id.
        ids = {student for word in words for student in directory.having(word, "id", "number", "login")}
        found = tuple(sorted(ids)) or (directory.named(rest) if rest in words else ())
        if not found:
            return None
        return Sender(f"name {found if len(found) == 1 else name}", Match(found), Student("", rest))

    def _read(self, path: str) -> bytes | None:
        try:
            return Reader().read(self._known[path], MOST_INDEX_BYTES) if path in self._known else None
        except Unreadable as error:
            raise ValueError(str(error)) from error

    def _unnamed(self, files: Sequence[Kept], recognised: Sequence[Item]) -> list[Item]:
        files = _handed_in(files)
        if not files:
            return []
        work = {name for name in (*self._listing.present, *(file.entry.name for file in files)) if _stands_alone(name)}
        if self._directory.students:
            return _without_identity(files, work - {item.entry.name for item in recognised})
        work |= {item.entry.name for item in recognised}
        return _by_top_name(files, work, self._assignment, self._listing.name)


def _handed_in(files: Iterable[Kept]) -> list[Kept]:
    return [file for file in files if file.entry.name.rpartition("/")[2].lower() not in _ABOUT_THE_DOWNLOAD]


def _stands_alone(name: str) -> bool:
    return is_notebook(name) or name.lower().endswith(".zip")


def _without_identity(files: Sequence[Kept], work: Iterable[str]) -> list[Item]:
    """Each notebook may be someone else's. One that is alone in a subfolder keeps the files around it."""
    notebooks = defaultdict(list)
    for name in work:
        notebooks[name.rpartition("/")[0]].append(name)
    items = []
    for file in files:
        name = file.entry.name
        folder = name.rpartition("/")[0]
        while folder and not notebooks[folder]:
            folder = folder.rpartition("/")[0]
        if folder and len(notebooks[folder]) == 1:
            owner, inner = notebooks[folder][0], name[len(folder) + 1 :]
        else:
            owner, inner = name, name.rpartition("/")[2]
        items.append(Item(file, Origin(Sender(f"file {file.source}/{owner}"), inner)))
    return items


def _by_top_name(files: Sequence[Kept], work: Iterable[str], assignment: str, source_name: str) -> list[Item]:
    """With no roster, each folder or file below the wrapping folders is a student."""
    paths = [name.split("/") for name in work]
    if source_name and len(paths) == 1 and [stem(part) for part in paths[0]] == [assignment]:
        label = source_name.removesuffix(".zip")  # One student's own folder or zip.
        return [Item(file, Origin(Sender(f"top {label}", label=label), file.entry.name)) for file in files]
    depth = 0
    while len(paths) > 1 and all(len(path) > depth + 1 and path[depth] == paths[0][depth] for path in paths):
        if any(len(path) == depth + 2 and stem(path[-1]) == assignment for path in paths):
            break  # One student's folder, not a wrapper.
        depth += 1
    if len(paths) == 1:
        depth = max(0, len(paths[0]) - 2)
    items = []
    for file in files:
        name = file.entry.name
        top, _, below = "/".join(name.split("/")[depth:]).partition("/")
        # Two files called hw1.ipynb and hw1 (1).ipynb may well be two people's.
        label = top if below else top.partition(".ipynb")[0] if ".ipynb" in top else top.rpartition(".")[0]
        is_work = below or _stands_alone(name) or top.lower().endswith((".pdf", ".html"))
        sender = Sender(f"top {label}", label=label) if is_work else Sender(f"file {file.source}/{name}")
        items.append(Item(file, Origin(sender, below or top or name)))
    return items


def _named_by_label(items: Sequence[Item]) -> list[Item]:
    """Gives each sender an id of their own, safe as a file name in any letter case. A newcomer changes no other."""
    taken: Counter[str] = Counter()
    senders = [(sender, files) for sender, files in by_sender(items).items() if sender.label and counting(files)]
    for sender, files in sorted(senders, key=lambda pair: min(item.kept.version.seen for item in pair[1])):
        student = base = safe_name(sender.label)
        while taken[student.casefold()]:
            taken[base.casefold()] += 1
            student = f"{base}-{taken[base.casefold()]}"
        taken[student.casefold()] = 1
        for item in files:
            item.origin = item.origin._replace(sender=replace(sender, match=Match((student,), by_id=True)))
    return list(items)


def _outliving_their_zip(items: Sequence[Item]) -> Sequence[Item]:
    """A class's zip that is replaced is like a source that is read again: only what changed or moved in it ends."""
    newest = {(i.kept.source, i.entry.name): i for i in sorted(items, key=lambda item: item.kept.version.seen)}
    oldest = {(i.kept.source, i.entry.name): i for i in sorted(items, key=lambda item: -item.kept.version.seen)}
    named_anew: defaultdict[object, int] = defaultdict(int)
    for item in oldest.values():
        content = item.kept.source, item.entry.checksum
        named_anew[content] = max(named_anew[content], item.kept.version.seen)
    for item in items:
        if item.kept.version.ended and not item.kept.version.moved:
            last = newest[item.kept.source, item.entry.name]
            left = last.kept.version.gone
            moved = bool(left) and named_anew[item.kept.source, item.entry.checksum] >= left
            if last.entry.problem or (last.entry.checksum == item.entry.checksum and not moved):
                item.kept = item.kept._replace(version=msgspec.structs.replace(item.kept.version, ended=0))
    return items


def _unpacked(items: Sequence[Item], depth: int = MOST_ZIP_DEPTH) -> list[Item]:
    """One sender's files, with each zip that holds notebooks replaced by its contents."""
    unpacked = []
    zips = 0
    for item in items:
        inside: list[Item] = []
        if item.entry.is_zip:
            zips += 1
            try:
                if not depth or zips > MOST_ZIPS:
                    raise Unreadable("There are too many zips, or zips within zips.")
                inside = _unpacked([_within(item, entry) for entry in list_zip(item.entry)], depth - 1)
            except Unreadable as error:
                item = _within(item, item.entry._replace(problem=f"cannot be used. {error}"[:-1]))
        usable = any(is_notebook(each.inner) or each.entry.problem for each in inside)
        unpacked += inside if usable else [item]
    return unpacked


def _within(item: Item, entry: Entry) -> Item:
    origin = item.origin._replace(inner=item.inner + entry.name[len(item.entry.name) :], also_named="")
    return replace(item, kept=item.kept._replace(entry=entry), origin=origin)
