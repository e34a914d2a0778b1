"""The late policy: reading it, and the penalty that follows."""

import tomllib
from datetime import datetime

import msgspec
import pytest

from grader.course.late import Late, read_late
from grader.errors import InputError
from grader.results.finding import PartResult
from grader.results.lateness import apply_lateness
from grader.results.result import Result

ZONE = 'timezone = "America/Chicago"\n'
POLICY = f'{ZONE}due = "2026-10-31 23:59"\npercent_per_day = 10\nextensions.s2 = 2026-11-07\n'


def late(text):
    return read_late(tomllib.loads(text), "hw1.toml")


def graded(policy, time=None, marked=None, student="s1", **fields):
    result = Result("graded", 10, [PartResult("q1", "a", "wrong", 8, 10)], student=student, **fields)
    apply_lateness(result, policy, time and datetime.fromisoformat(time).replace(tzinfo=policy.zone), marked)
    return result


@pytest.mark.parametrize(
    "due",
    [
        *("2026-03-14T23:59:00", "2026-03-15T04:59:00Z", '"2026/03/14 23:59"', '"14 March 2026, 11:59 pm"'),
        *(
            '"3/14/2026 23:59"',
            '"14.03.2026 23:59"',
            '"2026-03-14 23:59 UTC-5"',
            '"Samstag, 14. März 2026, 23:59"',
        ),
    ],
)
def test_due_dates_as_people_type_them(due):
    policy = late(f"{ZONE}due = {due}")
    assert policy.due == datetime.fromisoformat("2026-03-14T23:59-05:00")
    assert msgspec.json.decode(msgspec.json.encode(policy), type=Late) == policy


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("due = 2026-03-14", "needs a time zone"),
        (ZONE, "needs a due date"),
        (f'{ZONE}due = "03/04/2026"', "which is the day"),
        (f'{ZONE}due = "March 2026"', "which is the day"),
        (f'{ZONE}due = "14 March"', "needs a year"),
        (f'{ZONE}due = "soon"', "not a date"),
        (f'{ZONE}due = "2026-03-14 17:00 CST"', "abbreviates"),
        ('due = 2026-03-14\ntimezone = "EST"', "not a name like"),
        (f"{POLICY}percent = 3", "unknown field `percent`"),
        (f"{POLICY}max_percent = 150", "max_percent"),
        (f"{POLICY}extensions.j.doe = 2026-11-07", "quotation marks"),
    ],
)
def test_bad_tables(text, message):
    with pytest.raises(InputError, match=f"hw1.toml: .*{message}"):
        late(text)


def test_an_extension_for_nobody_is_refused():
    with pytest.raises(InputError, match="'s2'"):
        late(POLICY).check_students(["s1"], "hw1.toml")


@pytest.mark.parametrize(
    ("more", "student", "time", "score"),
    [
        ("", "s1", "2026-10-31 23:59:59", 8),
        ("", "s1", "2026-11-01 00:00", 7),
        ("", "s1", "2026-11-01 23:59", 7),  # 25 hours: the clocks went back.
        ("", "s1", "2026-11-02 00:00", 6),
        ("", "s1", "2026-12-01 00:00", 0),
        ("", "s2", "2026-11-07 23:30", 8),
        ("", "S2", "2026-11-08 00:00", 7),
        ("grace_minutes = 15", "s1", "2026-11-01 00:14", 8),
        ("max_percent = 25", "s1", "2026-12-01 00:00", 5.5),
    ],
)
def test_penalty(more, student, time, score):
    result = graded(late(POLICY + more), time, marked=True, student=student)
    assert (result.score, result.flags, len(result.notes)) == ((8, [], 0) if score == 8 else (score, ["late"], 1))


@pytest.mark.parametrize(
    ("student", "marked", "score", "flags"),
    [
        ("s1", True, 7, ["late_time_unknown", "late"]),
        ("s2", True, 8, ["late_time_unknown"]),
        ("s1", False, 8, []),
        ("s1", None, 8, ["time_unknown"]),
    ],
)
def test_without_a_time(student, marked, score, flags):
    result = graded(late(POLICY), marked=marked, student=student)
    assert (result.score, result.flags) == (score, flags)


def test_a_persons_total_is_final():
    result = graded(late(POLICY), "2026-11-05 00:00", override=9)
    assert (result.score, result.penalty) == (9, 0)
