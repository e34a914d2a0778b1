"""Brightspace.

501-351765 - Jane Doe - Mar 14, 2026 1224 PM/hw1.ipynb
501-351765 - N00123 - Jane Doe- 14 March, 2026 1224 PM - hw1.ipynb    flat, with a student number
"""

import re

from grader.people import Directory, Student
from grader.platforms.base import Download, Headings, ImportFile, Name, Origin, Platform, Scores, keyed_by
from grader.times import time_or_none

# The date follows the site's language. It has a year and, unlike a student number, a space.
_DATE = r"(?=(?:(?!- ).)*\d{4})(?=\S* [^-])(?:(?!- ).)+"
_NAME = re.compile(rf"(\d+)-\d+ - (.+?) ?- ({_DATE})(?: - (.+))?")
# A file's name cannot hold a colon, so 12:24 is written 1224.
_CLOCK = re.compile(r"(?i)(\d{4}\D.*?)(?<!\d)(\d\d?)(\d\d)(\s*[ap]\.? ?m\.?)?$")


class Brightspace(Platform):
    name = "brightspace"
    headings = Headings(number=("OrgDefinedId",))
    id_prefix = "#"
    index_files = ("index.html",)
    score_heading = r"(?P<name>.+) Points Grade(?: <\w+ MaxPoints:(?P<points>[\d.,]+).*| <.*)?"

    def origin(self, name: Name, download: Download) -> Origin | None:
        if not (found := _NAME.fullmatch(name.part[:500])):
            return None
        number, who, stamp, file = found.groups()
        person = _person(who, download.directory)
        sender = download.sender(f"brightspace {number} {who}", person, person.name or who)
        return Origin(sender, name.inner(file) or name.part, stamp, time_or_none(_CLOCK.sub(r"\1\2:\3\4", stamp)))

    def least_gradebook(self, scores: Scores, title: str, possible: float) -> ImportFile:
        header, rows, notices = keyed_by(scores, {"login": "Username", "number": "OrgDefinedId"}, title)
        header = [header[0], f"{title} Points Grade", "End-of-Line Indicator"]
        return ImportFile(header, [[f"#{key}", score, "#"] for key, score in rows], notices)


def _person(who: str, directory: Directory) -> Student:
    """A site may put a student number or a user name on either side of the name."""
    pieces = who.split(" - ")
    login = next((piece for piece in pieces if directory.having(piece, "login")), "")
    numbers = (p for p in pieces if p != login and (re.fullmatch(r"\S*\d\S*", p) or directory.having(p, "number")))
    number = next(numbers, "")
    return Student("", " - ".join(p for p in pieces if p not in (login, number)), login=login, number=number)


PLATFORM = Brightspace()
