"""A student's feedback page."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from grader.course.question import Question
from grader.ipynb import cell_of, notebook_file
from grader.maths import DRAWN_MATHS
from grader.results.pictures import Pictures
from grader.results.result import Result
from grader.templating import render

# Jupyter strips style sheets and MathML from a notebook that it does not trust, but keeps plain styles and draws TeX.
_TONES = {"correct": "#2e8b4a", "carried": "#2f7fc1", "wrong": "#d0433b", "partial": "#d0433b"}
_TONES |= {"missing": "#8a93a5", "unreadable": "#c08a00", "pending": "#c08a00"}
_NOTEBOOK_STYLES = {
    **{
        f'<div class="part {status}"': f"border-left: 4px solid {tone}; padding-left: 12px; margin-bottom: 16px"
        for status, tone in _TONES.items()
    },
    **{f'<span class="badge {status}"': f"color: {tone}; margin-right: 8px" for status, tone in _TONES.items()},
    '<div class="part"': "margin-bottom: 16px",
    "<details": "margin-bottom: 16px",
    '<span class="badge"': "font-weight: bold",
    '<span class="points"': "float: right",
    '<p class="total"': "font-size: 28px; font-weight: bold",
    '<p class="plain"': "white-space: pre-wrap",
}


def feedback_page(
    result: Result,
    questions: Sequence[Question],
    pictures: Pictures,
    title: str,
    solutions: bool,
    course: Path | None = None,
) -> str:
    """Right answers and working appear only with `solutions`: classmates may still be at work."""
    views = {question.name: question for question in questions}
    marked = {name: list(parts) for name, parts in groupby(result.parts, lambda part: part.question)}
    sections = [(name, views.get(name), marked.get(name, [])) for name in marked or (views if solutions else ())]
    return render(
        "feedback.html", course, result=result, sections=sections, pictures=pictures, title=title, solutions=solutions
    )


def feedback_notebook(html: str) -> str:
    """The page as a notebook, for a platform that returns feedback under the submission's own extension."""
    body = html.partition("<main>")[2].rpartition("</main>")[0] or html  # A course's own template may have no <main>.
    body = re.sub(DRAWN_MATHS + r"|[$\\]", _for_jupyter, body)
    for start, style in _NOTEBOOK_STYLES.items():
        body = body.replace(start, f'{start} style="{style}"')
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = cell_of("code", "feedback", "# Your feedback is below. Running this cell would clear it.", folded=True)
    return notebook_file([cell | {"outputs": [output]}]).decode()


def _for_jupyter(found: re.Match[str]) -> str:
    """Maths as TeX. Any other dollar sign or backslash gets an element of its own, where it can start no maths."""
    return f"<span>&#{ord(found[0])};</span>" if found[1] is None else f"${found[1]}$"
