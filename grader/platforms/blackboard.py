"""Blackboard.

HW1_jdoe_attempt_2026-03-14-12-24-00_hw1.ipynb
HW1_jdoe_attempt_2026-03-14-12-24-00.txt         the receipt
"""

import re
from contextlib import suppress

from grader.files import decode
from grader.people import Student
from grader.platforms.base import Download, ImportFile, Name, Origin, Platform, Scores, Sender, keyed_by
from grader.times import time_or_none

_NAME = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")


class Blackboard(Platform):
    name = "blackboard"
    score_heading = r"(?P<name>.+?) ?(?:\[[^\[\]\d]*(?:(?P<points>\d[\d.,]*)[^\[\]]*)?\] ?)?\|\d+"

    def origin(self, name: Name, download: Download) -> Origin | None:
        if not (found := _NAME.fullmatch(name.part)):
            return None
        start, stamp, file = found.groups()
        directory = download.directory
        full_name, login = _receipt(download, f"{name.above}{start}_attempt_{stamp}.txt")
        if not login or not start.endswith(f"_{login}"):
            # Both the title and the user name may hold "_": take the longest ending that is on the roster.
            endings = [start[cut.end() :] for cut in re.finditer("_", start)] or [start]
            full_name, login = "", next((end for end in endings if directory.having(end, "login", "id")), endings[-1])
        sender = download.sender(f"blackboard {start}", Student("", full_name, login=login), login)
        if not full_name and not sender.match.students and not directory.knows("login"):
            sender = Sender(sender.key, label=login)
        time = time_or_none("{}-{}-{} {}:{}:{}".format(*stamp.split("-")))
        return Origin(sender, name.inner(file) or ".receipt", stamp, time)

    def least_gradebook(self, scores: Scores, title: str, possible: float) -> ImportFile:
        file = keyed_by(scores, {"login": "Username"}, title)
        if "|" not in title:
            file.notices.append(
                f"Blackboard will make a new text column worth 0 points, not {possible:g}. "
                "To fill an existing column, pass its downloaded gradebook with --gradebook."
            )
        return file


def _receipt(download: Download, path: str) -> tuple[str, str]:
    """The name and the user name on its first line: `Name: Jane Doe (jdoe)`."""
    if path not in download.parsed:
        download.parsed[path] = "", ""
        with suppress(ValueError):
            first_line = (download.read(path) or b"")[:300].partition(b"\n")[0]
            if found := re.match(r"[^:]+: (.*) \((.+)\)", decode(first_line) or ""):
                download.parsed[path] = found.groups()
    name, login = download.parsed[path]
    return name, login


PLATFORM = Blackboard()
