"""Dates and times as people type them and platforms write them."""

import re
import warnings
from datetime import datetime, tzinfo
from functools import cache, lru_cache

from dateutil import parser

from grader.tables import fold

# Platforms write dates in the site's language.
LANGUAGES = "de de_AT fr es it pt nl ca gl da sv nb fi et lv lt pl cs sk sl hr hu ro bg el tr ru uk id"
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = parser.parserinfo()
_KEPT = {"am", "pm", "t", "z", "utc", "gmt"}
# In use, though Babel does not list them: "at" and "o'clock", and a German month.
_MORE_WORDS = dict.fromkeys(("a", "as", "alle", "las", "kl", "klo", "om", "ore", "uhr", "um"), "") | {"mrz": "Mar"}
_PLAIN = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")


def read_time(text: str) -> datetime:
    """The moment in `text`, aware only if it states an offset. A date alone means the end of that day.

    Raises ValueError, with the cause, rather than guess.
    """
    advice = "Write it like 2026-03-14 23:59."
    plain = _in_english(" ".join(text.split()))
    # dateutil reads "UTC+2" as two hours behind, and "EST" as this machine's zone or as none.
    plain = re.sub(r"(?:UTC|GMT) ?(?=[+-]\d)", "", plain)
    zones = set(re.findall(r"\b[A-Z]{1,4}T\b", plain)) - {"GMT", "SAT", "AT"}
    if zones:
        raise ValueError(f"{text!r} abbreviates its time zone, which is ambiguous. Give an offset like -05:00.")
    year_first = re.match(r"\d{4}", plain) is not None
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            # Two readings with different defaults show both what is missing and what is ambiguous.
            one = parser.parse(plain, default=datetime(2000, 1, 1, 23))
            other = parser.parse(plain, default=datetime(2004, 3, 2, 22), dayfirst=not year_first)
        one.utcoffset()
    except (ValueError, ArithmeticError, parser.UnknownTimezoneWarning) as error:
        raise ValueError(f"{text!r} is not a date. {advice}") from error
    if one.year != other.year or str(one.year) not in plain:
        raise ValueError(f"{text!r} needs a year of four digits. {advice}")
    if one.date() != other.date():
        raise ValueError(f"{text!r} does not make plain which is the day and which the month. {advice}")
    return one if one.hour == other.hour else one.replace(hour=23, minute=59, second=59)


def time_or_none(text: str) -> datetime | None:
    """For a time in a file's name, where a bad one must not stop the grading."""
    try:
        return datetime.fromisoformat(text) if _PLAIN.fullmatch(text) else read_time(text)
    except ValueError:
        return None


def in_zone(moment: datetime | None, zone: tzinfo | None) -> datetime | None:
    """`moment` made aware, or None if nothing says which zone it is in."""
    if moment is None or moment.tzinfo is not None:
        return moment
    return None if zone is None else moment.replace(tzinfo=zone)


def _in_english(text: str) -> str:
    text = re.sub(r"(?i)\b([ap])\. ?m\b\.?", r"\1m", text)
    words = _WORD.findall(text)
    if all(map(_is_english, words)) or not (english := _translation(frozenset(map(fold, words)) - _KEPT)):
        return text
    text = _WORD.sub(lambda word: english.get(fold(word[0]), word[0]), text)
    return re.sub(r"(?<!\d)\.|\.(?!\d)", " ", text).strip(" ,-")


def _is_english(word: str) -> bool:
    meanings = _ENGLISH.month(word), _ENGLISH.weekday(word), _ENGLISH.ampm(word)
    return meanings != (None, None, None) or _ENGLISH.jump(word) or word.lower() in _KEPT


@lru_cache(maxsize=1000)
def _translation(words: frozenset[str]) -> dict[str, str]:
    """By the languages that know the most of these words. Empty if they disagree, as on "listopad"."""
    readings = [{word: known[word] for word in words if word in known} for known in map(_words_of, LANGUAGES.split())]
    best = max(readings, key=len)
    return best if all(reading == best for reading in readings if len(reading) == len(best)) else {}


@cache
def _words_of(language: str) -> dict[str, str]:
    """Each month's English name, and nothing for weekdays and the small words of a written date."""
    from babel import Locale

    locale = Locale.parse(language)
    patterns = f"{locale.date_formats['full'].pattern} {locale.datetime_formats['full']}"
    needless = re.findall(r"'(.+?)'", patterns)
    months: dict[str, str] = {}
    for context in ("format", "stand-alone"):
        for width in ("abbreviated", "wide"):
            needless += locale.days[context][width].values()
            for number, name in locale.months[context][width].items():
                months |= dict.fromkeys(_WORD.findall(name)[-1:], _ENGLISH.MONTHS[number - 1][0])
    words = dict.fromkeys(_WORD.findall(" ".join(needless)), "") | months
    return {fold(word): english for word, english in words.items()} | _MORE_WORDS
