"""A lab written for Otter and built with `otter assign`, for the benchmark and the tests."""

import json
import random
import subprocess
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.rivals import command
from grader.files import write
from grader.ipynb import cell_of, notebook_file

SETUP = "import numpy as np\nimport pandas as pd\n\nshops = pd.read_csv('data/shops.csv')\nshops.head()"


@dataclass(frozen=True)
class Question:
    settings: str
    right: str
    slip: str
    public: str  # Each case is an expression that must be true.
    hidden: tuple[str, ...]


QUESTIONS = {
    "q1": Question(
        "points: 3",
        "variance = shops['sales'].var()",
        "variance = np.var(shops['sales'].to_numpy())",
        "variance > 0",
        ("abs(variance - shops['sales'].std() ** 2) < 1e-07",),
    ),
    "q2": Question(
        "points: 2",
        "def standardise(x):\n    return (x - x.mean()) / x.std()",
        "def standardise(x):\n    return x - x.mean()",
        "len(standardise(shops['price'])) == len(shops)",
        ("abs(standardise(shops['price']).mean()) < 1e-07", "abs(standardise(shops['price']).std() - 1) < 1e-07"),
    ),
    "q3": Question(
        "points: 4\nall_or_nothing: true",
        "slope, intercept = np.polyfit(shops['price'], shops['sales'], 1)",
        "slope, intercept = np.polyfit(shops['sales'], shops['price'], 1)",
        "slope < 0",
        ("abs(slope - shops['sales'].cov(shops['price']) / shops['price'].var()) < 1e-07",),
    ),
    "q4": Question(
        "",
        "by_region = shops.groupby('region')['sales'].mean()",
        "by_region = shops.groupby('area')['sales'].mean()",
        "list(by_region.index) == ['north', 'south']",
        ("abs(by_region.mean() - shops['sales'].mean()) < 1e-07",),
    ),
    "q5": Question(
        "points: 1.5",
        "resample = np.random.randint(0, len(shops), 200)",
        "np.random.rand()\nresample = np.random.randint(0, len(shops), 200)",
        "len(resample) == 200",
        ("list(resample) == list(np.random.RandomState(42).randint(0, len(shops), 200))",),
    ),
}


class Lab:
    def __init__(
        self, root: Path, ok_format: bool = True, generate: Mapping[str, Any] | None = None, manual: bool = False
    ) -> None:
        """`generate` adds to the autograder's settings, and `manual` adds two questions that a person marks."""
        self.root = root
        chance = random.Random(0)
        prices = [round(chance.uniform(2, 9), 2) for _ in range(40)]
        rows = [f"{('north', 'south')[n % 2]},{p},{chance.gauss(90 - 6 * p, 5):.1f}\n" for n, p in enumerate(prices)]
        write(root / "data" / "shops.csv", "region,price,sales\n" + "".join(rows))
        settings = {
            "name": "lab",
            "files": ["data"],
            "tests": {"ok_format": ok_format},
            "generate": {"seed": 42, **(generate or {})},
            "export_cell": {"pdf": False},
            "check_all_cell": True,
        }
        top = "\n".join(f"{key}: {json.dumps(value)}" for key, value in settings.items())
        cells = [("raw", f"# ASSIGNMENT CONFIG\n{top}"), ("code", SETUP)]
        cells += [cell for name in QUESTIONS for cell in _master_cells(name, ok_format)]
        cells += [cell for prompt in ("Why?", "So what?") if manual for cell in _manual_cells(prompt)]
        master = [cell_of(kind, f"cell-{number}", source) for number, (kind, source) in enumerate(cells)]
        write(root / "lab.ipynb", notebook_file(master))
        subprocess.run([command("otter"), "assign", "--no-run-tests", "lab.ipynb", "dist"], cwd=root, check=True)
        self.autograder = next((root / "dist" / "autograder").glob("*.zip"))

    def notebook(self, answers: Mapping[str, str]) -> dict[str, Any]:
        """The student's version with right answers, except for these. An answer cell's id is its question."""
        notebook: dict[str, Any] = json.loads((self.root / "dist" / "student" / "lab.ipynb").read_bytes())
        notebook["nbformat_minor"] = 5
        for number, cell in enumerate(notebook["cells"]):
            name = "".join(cell["source"]).partition("\n")[0].removeprefix("# Your answer to ")
            cell["id"] = name if name in QUESTIONS else f"cell-{number}"
            if name in QUESTIONS:
                cell["source"] = answers.get(name, QUESTIONS[name].right)
        return notebook


def otter_scores(autograder: Path, submission: Path, out: Path) -> tuple[float, dict[str, float]]:
    """The total and each question's score, from `otter run`."""
    out.mkdir(parents=True)
    arguments = [command("otter"), "run", "--autograder", str(autograder), "--output-dir", str(out), str(submission)]
    subprocess.run(arguments, cwd=out, check=True, capture_output=True)
    results = json.loads((out / "results.json").read_bytes())
    questions = {test["name"]: test["score"] for test in results["tests"] if "score" in test}
    return results.get("score", sum(questions.values())), questions


def _manual_cells(prompt: str) -> Iterator[tuple[str, str]]:
    yield "raw", f"# BEGIN QUESTION\nname: {prompt[:2]}\nmanual: true\npoints: 2"
    yield "markdown", prompt
    yield "raw", "# BEGIN SOLUTION"
    yield "markdown", "Sales fall as the price rises."
    yield "raw", "# END SOLUTION"
    yield "raw", "# END QUESTION"


def _master_cells(name: str, ok_format: bool) -> Iterator[tuple[str, str]]:
    question = QUESTIONS[name]
    yield "raw", f"# BEGIN QUESTION\nname: {name}\n{question.settings}"
    yield "markdown", f"**Question {name[1:]}.** Complete the cell below."
    yield "raw", "# BEGIN SOLUTION"
    yield "code", f"# Your answer to {name}\n# BEGIN SOLUTION\n{question.right}\n# END SOLUTION"
    yield "raw", "# END SOLUTION"
    yield "raw", "# BEGIN TESTS"
    for number, case in enumerate((question.public, *question.hidden)):
        code = f"assert {case}"
        if not ok_format:
            names = "np, shops, variance, standardise, slope, by_region, resample"
            code = f"def test_{number}({names}):\n{textwrap.indent(code, '    ')}"
        yield "code", f"# HIDDEN\n{code}" if number else code
    yield "raw", "# END TESTS"
    yield "raw", "# END QUESTION"
