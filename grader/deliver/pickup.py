"""One page from which every student picks up their own handout, by typing their id.

Each handout is encrypted under a key that is derived from its student's id, so the page lists no ids.
"""

import base64
import hashlib
import json
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from grader.course.roster import Student
from grader.course.sheet import Sheet
from grader.files import write_pieces
from grader.parallel import cores
from grader.templating import stream

ROUNDS = 4_000  # Of PBKDF2. More would slow a large class, and could not make a short id hard to guess.
SAMPLED = 200  # Handouts that are searched for common lines.
FEWEST_SHARERS = 5  # Common lines are not encrypted, so none may be one student's own.


def write_pickup_page(sheet: Sheet, out: Path) -> None:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    key = sheet.key
    salt = hashlib.sha256(f"pick-up {key.seed}".encode(errors="replace")).hexdigest()[:32]
    shared = _common_lines(sheet)
    ids = [student.id for student in key.students]
    with ThreadPoolExecutor(cores()) as pool:  # PBKDF2 releases the GIL.
        locks = sorted(zip(pool.map(partial(_lock, salt), ids), ids, strict=True))  # Hides the roster's order.

    def parcels() -> Iterator[tuple[str, str]]:
        for lock, student in locks:
            files = {file.name: _shortened(_read(file), shared) for file in sorted(sheet.handout_files(student))}
            packed = zlib.compress(json.dumps(files, separators=(",", ":")).encode())
            nonce = hashlib.sha256(lock + packed).digest()[:12]
            yield lock[32:].hex(), base64.b64encode(nonce + AESGCM(lock[:32]).encrypt(nonce, packed, None)).decode()

    context = {"title": key.assignment.heading, "salt": salt, "rounds": ROUNDS, "asked": _id_kind(key.students)}
    write_pieces(out, stream("pickup.html", sheet.course, parcels=parcels(), shared=list(shared), **context))


def _lock(salt: str, student: str) -> bytes:
    """32 bytes of key, and 8 that label the parcel."""
    typed = unicodedata.normalize("NFC", student.strip()).lower()
    return hashlib.pbkdf2_hmac("sha512", typed.encode(), salt.encode(), ROUNDS, 40)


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
