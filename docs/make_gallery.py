"""Writes gallery.md from the bank."""

import inspect
from pathlib import Path

from grader.core.drawing import Request, draw
from grader.course import bank
from grader.course.question import Question

OPENING = """# The exercise bank

Written by `python docs/make_gallery.py`. The prompts are those of each classic instance; students get one of several
stories, with their own numbers. `covary preview` writes a page with every exercise, its plots and its worked solution.
"""


def gallery() -> str:
    entries = bank.catalogue().values()
    lines = [OPENING, " · ".join(f"[{entry.name}](#{entry.name})" for entry in entries)]
    for entry in entries:
        exercise = bank.load(entry.name)
        question = Question(draw(exercise, 0, Request(classic=True)))
        lines += ["", f"## {entry.name}", "", f"**{exercise.title}**", "", "| Part | Kind | Prompt |", "|---|---|---|"]
        for part in question.parts.values():
            kind = type(part.kind).__name__ + " list" * bool(getattr(part.form, "length", None))
            prompt = " ".join(part.prompt.partition("\n\n")[0].split()).replace("|", r"\|")
            lines.append(f"| `{part.name}` | {kind} | {prompt} |")
        options = list(inspect.signature(exercise.draw.function).parameters)[1:]
        for label, names in (("Slips", sorted(exercise.reach)), ("Options", options)):
            if names:
                lines += ["", f"{label}: {', '.join(f'`{name}`' for name in names)}."]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("gallery.md").write_text(gallery(), encoding="utf-8")
