"""Gathering a written answer, with all else that a marker should see of what the student wrote."""

import re
from collections.abc import Collection, Iterable, Iterator

from grader.deliver.notebooks import WRITE_HERE
from grader.grading.additions import Addition, Additions

MOST_CHARACTERS = 20_000
NOT_FOUND = "(The place for this answer was not found. Look in the notebook itself.)"

_SENTENCE = re.compile(r"(?:(?<![^\W\d_])[^\W\d_]{1,30}[,;]? ){3}[^\W\d_]{2}|[\u3040-\u9fff\uac00-\ud7af]{4}")
_CODE = re.compile(r"[^#'\"]*\b(?:import|for|if|lambda|def|with|not|in|is)\b[^#'\"]*")


def written_answer(additions: Additions, variable: str, written: Collection[str], assigned: object) -> str:
    """`written` names the parts that a person marks, and `assigned` is what code gave the variable."""
    question = variable.partition("_")[0]
    own = joined(addition.text for addition in additions.below[variable])
    own = own or (assigned.strip() if isinstance(assigned, str) else "")
    # Another written part's answer goes to the marker under its own name.
    nearby = _prose(addition for addition in additions.within[question] if addition.variable not in written)
    outside = "" if own else _prose(_outside_marked_questions(additions, {each.partition("_")[0] for each in written}))
    sections = [
        own or (NOT_FOUND if variable not in additions.prompts else ""),
        nearby and f"(Elsewhere in this question:)\n{nearby}",
        outside and f"(Elsewhere in the notebook:)\n{outside}",
    ]
    return joined(sections)[:MOST_CHARACTERS]


def _outside_marked_questions(additions: Additions, marked: Collection[str]) -> Iterator[Addition]:
    """What no marker would see, since it is in none of the `marked` questions. A name at the top is no answer."""
    for addition in (addition for addition in additions.all if addition.question not in marked):
        is_sentence = _SENTENCE.search(addition.text)
        if addition.kind == "code":
            yield from [addition] if is_sentence and not addition.question else []
        elif is_sentence or addition.cell >= additions.first_question:
            yield addition


def _prose(additions: Iterable[Addition]) -> str:
    """Of code, only the comments and the lines that read like sentences."""

    def is_prose(line: str) -> bool:
        return line.lstrip().startswith("#") or bool(_SENTENCE.search(line) and not _CODE.fullmatch(line[:300]))

    return joined(
        "\n".join(filter(is_prose, addition.text.split("\n"))) if addition.kind == "code" else addition.text
        for addition in additions
    )


def joined(texts: Iterable[str]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, (text.replace(WRITE_HERE, "").strip() for text in texts))))
