"""The times in a form's export, which are written in its owner's own way and often with no zone."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo

from grader.times import in_zone, read_time

_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)[/.-](\d{4}|\d\d)\b")
_ZONE_NAME = re.compile(r" (?!GMT)([A-Z]{1,4}T)$")


def read_times(texts: Sequence[str], zone: tzinfo | None) -> list[datetime | None]:
    """Any one of them may show whether the day comes first. Raises ValueError rather than guess."""
    dates = [found for found in map(_YEAR_LAST.match, texts) if found]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    is_settled = day_first != any(int(date[3]) > 12 for date in dates)

    def in_order(date: re.Match[str]) -> str:
        month, day = (date[3], date[1]) if day_first else (date[1], date[3])
        return f"20{date[4][-2:]}-{month}-{day}"

    def read(text: str) -> datetime | None:
        text = _YEAR_LAST.sub(in_order, text, count=1) if is_settled else text
        if named := _ZONE_NAME.search(text):  # An abbreviation is plain enough if it is the assignment's own.
            moment = in_zone(read_time(text[: named.start()]), zone)
            if moment and moment.tzname() == named[1]:
                return moment
        return in_zone(read_time(text), zone)

    return [read(text) if text else None for text in texts]
