"""Grade a stored class again, and account for every part whose status or score differs from the stored one.

python -m benchmarks.replay COURSE, where COURSE holds hw1/, submissions/ and graded/ from an earlier release.
"""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from grader.core.kinds.numeric import Numeric
from grader.core.values import numbers_in
from grader.core.variant import Variant
from grader.course.sheet import Sheet
from grader.results.finding import PartResult
from grader.results.folder import GradedFolder

SAME, UNACCOUNTED = "The same status and score", "UNACCOUNTED"
Parts = dict[str, PartResult]


def reason(variant: Variant, part: str, answer: Any, old: Parts, new: Parts) -> str:
    """Judged from the two sets of results and the true values, without asking the marker."""
    was, now = old[part], new[part]
    if (was.status, was.score) == (now.status, now.score):
        return SAME
    kind, off = variant.parts[part], np.inf
    if isinstance(kind, Numeric) and np.shape(answer) == np.shape(truth := numbers_in(variant.value(part))):
        off = np.max(np.abs(np.array(answer, dtype=float) - truth) / np.maximum(np.abs(truth), 1e-12))
    earlier = [(old[name], new[name]) for name in variant.exercise.ancestors[part] & old.keys()]
    errors = [after for before, after in earlier if {before.status, after.status} & {"wrong", "carried"}]
    is_list = isinstance(answer, list)
    rules = {
        "Up: within 0.2% of the right value": now.status == "correct" and off <= 0.002,
        "Up: within 1%, where the short formula on rounded means leads": now.status == "correct"
        and off <= 0.01
        and part in variant.exercise.shortcut_reach.get("short_formula", ()),
        "Up: a p-value to three places": now.status == "correct" and part == "p" and off < 0.06,
        "Up: follows from an answer that is now right": now.status == "correct"
        and any(before.status != after.status == "correct" for before, after in earlier),
        "Down: half, after a value far from the truth": now.diagnosis == "half_carried" and now.score < was.score,
        "Up: carried, where it was refused or cost a second time": now.status == "carried" and now.score > was.score,
        "Down: one match by chance no longer unlocks carrying": now.diagnosis == "not_carried" and bool(errors),
        "Down: a list's lucky entries, or those built on a far value": is_list and now.score < was.score < was.possible,
        "Up: a list's entries with too few digits, or within 0.2%": is_list and was.score < now.score < now.possible,
        "Up: too few digits, of a small or a carried value": now.diagnosis == "too_few_decimals"
        and now.score > was.score,
        "Up: follows from an estimate by eye that is near enough": now.status == "correct"
        and isinstance(kind, Numeric)
        and kind.precision.stated
        and any(after.status == "correct" for _, after in earlier),
        "The same score, as carried or as correct": was.score == now.score and now.status in ("carried", "correct"),
    }
    return next((name for name, holds in rules.items() if holds), UNACCOUNTED)


def replay(course: Path, *options: str) -> Iterator[tuple[str, str, PartResult, PartResult]]:
    """For each part: the reason, the student, and the stored and the new result."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(course, Path(folder) / "course", ignore=shutil.ignore_patterns("handouts")))
        grade = [sys.executable, "-m", "grader", "grade", "hw1", "submissions", *options]
        subprocess.run(grade, cwd=copy, check=True, capture_output=True)
        sheet = Sheet.open(copy / "hw1")
        for student in sheet.key.students:
            before, after = (GradedFolder(root / "graded").record(student.id) for root in (course, copy))
            assert before and after and after.run
            for number, variant in enumerate(sheet.variants(student.id), 1):
                old, new = ({p.part: p for p in r.finding.parts if p.question == f"q{number}"} for r in (before, after))
                for part in old:
                    answer = after.run.answers.get(old[part].variable)
                    yield reason(variant, part, answer, old, new), student.id, old[part], new[part]


def main(course: Path) -> None:
    counts: Counter[str] = Counter()
    for why, student, old, new in replay(course):
        counts[why] += 1
        if why == UNACCOUNTED:
            print(
                student,
                old.variable,
                new.answer,
                *(f"{p.status} {p.score} {p.diagnosis}" for p in (old, new)),
                sep=" | ",
            )
    print("| Part | Count |\n|---|--:|")
    for why, count in counts.most_common():
        print(f"| {why} | {count} |")
    raise SystemExit(UNACCOUNTED in counts)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
