"""Writes gallery.md from the bank."""

import inspect
from pathlib import Path

from grader.core.drawing import Request, draw
from grader.course import bank
from grader.course.question import Question
from grader.topics import by_topic

OPENING = """# The exercise bank

Written by `python docs/make_gallery.py`. The prompts are those of one instance; students get one of several stories,
with their own numbers. `covary list WORD` searches the exercises. `covary preview` writes a page with every exercise,
its plots, its worked solution and a search box.
"""


def gallery() -> str:
    topics = by_topic(bank.catalogue().values(), lambda entry: entry.topic)
    lines = [OPENING, "| Topic | Exercises |", "|---|---|"]
    for topic, entries in topics.items():
        lines.append(f"| {topic} | {' · '.join(f'[{entry.name}](#{entry.name})' for entry in entries)} |")
    for topic, entries in topics.items():
        lines += ["", f"## {topic}", *(line for entry in entries for line in described(entry.name))]
    return "\n".join(lines) + "\n"


def described(name: str) -> list[str]:
    exercise = bank.load(name)
    question = Question(draw(exercise, 0, Request(classic=bool(exercise.classic), extras=True)))
    lines = ["", f"### {name}", "", f"**{exercise.title}**", "", "| Part | Kind | Prompt |", "|---|---|---|"]
    for part in question.parts.values():
        kind = type(part.kind).__name__ + " list" * bool(getattr(part.form, "length", None))
        prompt = " ".join(part.prompt.partition("\n\n")[0].split()).replace("|", r"\|")
        lines.append(f"| `{part.name}` | {kind} | {prompt} |")
    options = list(inspect.signature(exercise.draw.function).parameters)[1:]
    extra = [name for name in exercise.parts if name not in exercise.usual_parts]
    for label, names in (
        ("Asked only with `extra_parts`", extra),
        ("Slips", sorted(exercise.reach)),
        ("Options", options),
    ):
        if names:
            lines += ["", f"{label}: {', '.join(f'`{name}`' for name in names)}."]
    return lines


if __name__ == "__main__":
    Path(__file__).with_name("gallery.md").write_text(gallery(), encoding="utf-8")
