"""False flags in honest simulated classes, how many planted copies are found, and what the search costs."""

import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import msgspec

from benchmarks.classes import SimulatedClass
from benchmarks.own_words import EXERCISES, honest_code, honest_text
from grader.grading.sheet_marker import SheetMarker
from grader.intake.notebook import parse
from grader.results.passages import Kind, Passage
from grader.results.pictures import Pictures
from grader.results.result import Result
from grader.results.similarity import find_groups
from grader.run.job import Run

PARAGRAPH = (
    "An elasticity of -1.42 implies that shoppers respond more than proportionally to price. In practical terms, a "
    "retailer contemplating a 5% markup should anticipate losing roughly 7% of its volume, so takings would shrink. "
    "This conclusion presumes that tastes, incomes and rival offers stayed put while the observations were gathered."
)
ROUTINE = """def best_slope(xs, ys, tries=2000):
    # walk downhill until the squared misses stop shrinking
    guess, stride = 0.0, 1.0
    for attempt in range(tries):
        misses = [((ys - ys.mean()) - (guess + move) * (xs - xs.mean())).pow(2).sum() for move in (-stride, 0, stride)]
        winner = int(np.argmin(misses))
        if winner == 1:
            stride = stride / 2
        guess += (winner - 1) * stride
    print('settled after', attempt, 'rounds')
    return guess"""

Disguise = Callable[[str, random.Random], str]


def _own_numbers(text: str, chance: random.Random) -> str:
    return re.sub(r"\d[\d.]*", lambda _: f"{chance.uniform(0, 9):.2f}", text)


def _reworded(changes: int) -> Disguise:
    def disguise(text: str, chance: random.Random) -> str:
        words = text.split()
        for position in chance.sample(range(len(words)), changes):
            words[position] = chance.choice(["also", "really", "thus", "quite", "overall"])
        return " ".join(words)

    return disguise


def _renamed(code: str, chance: random.Random) -> str:
    suffix = chance.randrange(10**6)
    return re.sub(r"\b(best_slope|xs|ys|guess|stride|attempt|misses|winner|move)\b", rf"\1_{suffix}", code)


# What is planted, in how many students, and how each changes it. No text means one student's own simulated work.
PLANTED: dict[str, tuple[Kind, str, int, Disguise]] = {
    "A paragraph in five, with their own numbers": ("text", PARAGRAPH, 5, _own_numbers),
    "A paragraph in two, each changing 2 of its 50 words": ("text", PARAGRAPH, 2, _reworded(2)),
    "A paragraph in two, each changing 5 words": ("text", PARAGRAPH, 2, _reworded(5)),
    "A classmate's answer of 40 words or more, in stock phrases": ("text", "", 2, _own_numbers),
    "An unusual function in three": ("code", ROUTINE, 3, _own_numbers),
    "The same, with its variables renamed": ("code", ROUTINE, 3, _renamed),
    "A classmate's ordinary code for one question": ("code", "", 2, _own_numbers),
}


def honest_class(root: Path, size: int) -> Iterator[Result]:
    """Through real handouts and the real marker. No notebook is run, since only its text matters."""
    simulated = SimulatedClass(root, size, EXERCISES)
    for student in simulated.students:
        chance = random.Random(student)
        notebook = simulated.notebook(student, honest_code(chance))
        after = next(number for number, cell in enumerate(notebook["cells"], 1) if cell["id"] == "q1_elasticity")
        notebook["cells"].insert(after, {"cell_type": "markdown", "metadata": {}, "source": honest_text(chance)})
        result = Result("graded", simulated.sheet.total, student=student)
        marker = SheetMarker(simulated.sheet, student, {})
        marker.mark(parse(msgspec.json.encode(notebook)), Run({}), result, Pictures(root / "pictures"))
        yield result


def flagged(results: list[Result]) -> set[str]:
    return {place.student for group in find_groups(results) for place in group.places}


def is_found(results: list[Result], what: str, chance: random.Random) -> bool:
    kind, text, copies, disguise = PLANTED[what]
    while len(text.split()) < 40 * (kind == "text") or not text:
        text = honest_text(chance) if kind == "text" else honest_code(chance)["q1_elasticity"]
    results = chance.sample(results, len(results))
    for position, result in enumerate(results[:copies]):
        copy = Passage(kind, "q1", disguise(text, chance))
        results[position] = msgspec.structs.replace(result, passages=[copy])
    return {result.student for result in results[:copies]} <= flagged(results)


@click.command(help=__doc__)
@click.option("--students", default=1000, show_default=True)
@click.option("--trials", default=10, show_default=True, help="Of each kind of copy, at each size of class.")
def main(students: int, trials: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        everyone = list(honest_class(Path(folder), students))
    chance = random.Random(0)
    for size in (20, 150, students):
        classes = [everyone[start : start + size] for start in range(0, students - size + 1, size)]
        started = time.process_time()
        wrongly = sum(len(flagged(each)) for each in classes)
        each_ms = 1000 * (time.process_time() - started) / (size * len(classes))
        click.echo(f"{len(classes)} honest classes of {size}: {wrongly} students flagged, {each_ms:.2f} ms a student")
        for what in PLANTED:
            found = sum(is_found(chance.choice(classes), what, chance) for _ in range(trials))
            click.echo(f"  {what}: {found} of {trials}")


if __name__ == "__main__":
    main()
