"""Gradescope's export of submissions. The autograder is in `integrations`.

submission_9001/hw1.ipynb
submission_metadata.yml      who sent each, and when
"""

import re
from typing import Any

from grader.errors import InputError
from grader.people import Match, Student
from grader.platforms.base import Download, Name, Origin, Platform, Sender
from grader.times import time_or_none

_INDEX = "submission_metadata.yml"


class Gradescope(Platform):
    name = "gradescope"
    index_files = (_INDEX,)

    def origin(self, name: Name, download: Download) -> Origin | None:
        if not name.below or not re.fullmatch(r"submission_\d+", name.part):
            return None
        path = name.above + _INDEX
        if path not in download.parsed:
            download.parsed[path] = _read_index(download, path)
        if download.parsed[path] is None:
            return None
        try:
            record = download.parsed[path][name.part]
            people = [
                Student("", str(who.get(":name", "")), str(who.get(":email", "")), number=str(who.get(":sid", "")))
                for who in record[":submitters"]
            ]
            first, time = people[0], time_or_none(str(record.get(":created_at", "")))
        except (LookupError, TypeError, AttributeError):
            return Origin(Sender(f"gradescope {name.part}", label=name.part), name.below)
        matches = [download.directory.find(person) for person in people]
        students = tuple(sorted({student for match in matches for student in match.students}))
        match = Match(students, all(match.by_id for match in matches))
        label = first.number or first.email or first.name
        sender = Sender(f"gradescope {people}", match, first, label, group=len(people) > 1)
        return Origin(sender, name.below, name.part, time)


def _read_index(download: Download, path: str) -> dict[str, Any] | None:
    import yaml

    # The base loader builds only text, lists and mappings, so an id keeps its leading zeros.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        data = download.read(path)
        return None if data is None else dict(yaml.load(data, loader))
    except (yaml.YAMLError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: damaged ({error}). Export the submissions again.") from error


PLATFORM = Gradescope()
