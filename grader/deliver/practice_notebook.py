"""The notebook that `covary practice` writes."""

from pathlib import Path

from grader.core.drawing import draw
from grader.core.kinds.text import Text
from grader.course import bank
from grader.course.question import Question
from grader.ipynb import cell_of, notebook_file
from grader.paths import BUILTIN


def practice_notebook(exercise: str, course: Path) -> str:
    parts = Question(draw(bank.load(exercise, course), 0)).parts.values()
    where = f", course={str(course.resolve())!r}" if bank.find(exercise, course).bank != BUILTIN else ""
    sources = [
        "# Run this cell for a question with new numbers.\nimport numpy as np\nimport pandas as pd\n"
        f"from grader import Practice\n\npractice = Practice({exercise!r}{where})",
        "\n".join(f'{part.variable} = "..."' if isinstance(part.kind, Text) else part.blank for part in parts)
        + "\n\npractice.check()",
        "# Remove the # below to see the right answers, and the working.\n# practice.check(solution=True)",
    ]
    return notebook_file([cell_of("code", f"practice-{n}", source) for n, source in enumerate(sources)]).decode()
