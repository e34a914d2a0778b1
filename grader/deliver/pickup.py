"""A page from which every student picks up their own handout, by typing their id.

Each handout is encrypted under a key that is derived from its student's id, so the page lists no ids. An alias leads
from an id as people mistype it to the id itself, and is encrypted in the same way.
"""

import base64
import hashlib
import json
import math
import re
import statistics
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import starmap
from pathlib import Path

from grader.course.roster import Student
from grader.course.sheet import Sheet
from grader.files import write_pieces
from grader.parallel import cores
from grader.templating import stream

ROUNDS = 4_000  # Of PBKDF2. More would slow a large class, and could not make a short id hard to guess.
PAGE_BYTES = 20e6  # About as much as a platform takes in one file, and a phone opens.
SAMPLED = 200  # Handouts that are searched for common lines.
FEWEST_SHARERS = 5  # Common lines are not encrypted, so none may be one student's own.


def write_pickup_pages(sheet: Sheet) -> list[Path]:
    """The one page; or for a large class, a page that says which of the rest holds a student's handout, and those."""
    key, folder = sheet.key, sheet.folder
    salt = hashlib.sha256(f"pick-up {key.seed}".encode(errors="replace")).hexdigest()[:32]
    shared = _common_lines(sheet)
    ids = [student.id for student in key.students]
    fitting = Counter(_loosely(student.id) for student in key.everyone)
    distinct = [student for student in ids if fitting[_loosely(student)] == 1]
    # Padding hides the length of an id.
    aliases = {id: _sealed(lock, json.dumps(id).ljust(48).encode()) for lock, id in _locks(salt, distinct, _loosely)}
    locks = _locks(salt, ids, _exactly)

    def parcel(lock: bytes, student: str) -> tuple[str, str]:
        files = {file.name: _shortened(_read(file), shared) for file in sorted(sheet.handout_files(student))}
        return _sealed(lock, zlib.compress(json.dumps(files, separators=(",", ":")).encode()))

    def write_page(out: Path, held: Sequence[tuple[bytes, str]], elsewhere: Mapping[str, str]) -> None:
        context = {"title": key.assignment.heading, "salt": salt, "rounds": ROUNDS, "asked": _id_kind(key.students)}
        context |= {"parcels": starmap(parcel, held), "shared": list(shared) if held else [], "elsewhere": elsewhere}
        context["aliases"] = sorted(aliases[id] for _, id in held or locks if id in aliases)
        context["first_page"] = folder.pickup_page.name if out != folder.pickup_page else ""
        write_pieces(out, stream("pickup.html", sheet.course, **context))

    usual_size = statistics.mean(len(parcel(*each)[1]) for each in locks[:SAMPLED:4])
    count = min(math.ceil(usual_size * len(locks) / PAGE_BYTES), len(locks))
    further = {folder.further_pickup_page(n + 1): locks[n::count] for n in range(count) if count > 1}
    folder.remove_further_pickup_pages()
    for page, held in further.items():
        write_page(page, held, {})
    elsewhere = {_label(lock): page.name for page, held in further.items() for lock, _ in held}
    write_page(folder.pickup_page, [] if further else locks, elsewhere)
    return [folder.pickup_page, *further]


def _exactly(student: str) -> str:
    return unicodedata.normalize("NFC", student.strip()).lower()


def _loosely(student: str) -> str:
    """Without spaces, punctuation and the zeros before a number. No exact id starts with a space."""
    bare = re.sub(r"[\s._/#\u200b-\u2015-]", "", unicodedata.normalize("NFKC", student).lower())
    return " " + re.sub(r"(?<![0-9])0+(?=[0-9])", "", bare)


def _locks(salt: str, ids: Sequence[str], password: Callable[[str], str]) -> list[tuple[bytes, str]]:
    """With each id, 32 bytes of key and 8 of label. They are sorted, which hides the roster's order."""

    def lock(student: str) -> tuple[bytes, str]:
        return hashlib.pbkdf2_hmac("sha512", password(student).encode(), salt.encode(), ROUNDS, 40), student

    with ThreadPoolExecutor(cores()) as pool:  # PBKDF2 releases the GIL.
        return sorted(pool.map(lock, ids))


def _label(lock: bytes) -> str:
    return lock[32:].hex()


def _sealed(lock: bytes, content: bytes) -> tuple[str, str]:
    """The label, and the encrypted content."""
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    nonce = hashlib.sha256(lock + content).digest()[:12]
    return _label(lock), base64.b64encode(nonce + AESGCM(lock[:32]).encrypt(nonce, content, None)).decode()


def _id_kind(students: Sequence[Student]) -> str:
    """What students know their id as."""
    if all("@" in student.id for student in students):
        return "email address"
    return "user name" if all(student.id == student.login for student in students) else "student id"


def _common_lines(sheet: Sheet) -> dict[str, int]:
    """Numbered in the order in which they first appear."""
    holders: Counter[str] = Counter()
    for student in sheet.key.students[:SAMPLED]:
        lines = (line for file in sorted(sheet.handout_files(student.id)) for line in _read(file))
        holders.update(dict.fromkeys(lines, 1))
    common = (line for line, count in holders.items() if count >= FEWEST_SHARERS)
    return {line: number for number, line in enumerate(common)}


def _shortened(lines: list[str], shared: dict[str, int]) -> list[str | int]:
    """A common line becomes the step from the last one's number to its own. The same steps recur, and so compress."""
    shortened: list[str | int] = []
    last = 0
    for line in lines:
        number = shared.get(line)
        shortened.append(line if number is None else number - last)
        last = last if number is None else number
    return shortened


def _read(file: Path) -> list[str]:
    return file.read_bytes().decode().split("\n")
