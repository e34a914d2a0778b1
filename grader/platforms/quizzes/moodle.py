"""Moodle XML: a cloze question for each variant, in a category for each exercise."""

import base64
import html
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element
from xml.sax.saxutils import unescape

from grader.core.accepted import ENDLESS, Choices, Entry, Numbers
from grader.core.verdict import Verdict
from grader.files import write_pieces
from grader.maths_line import in_one_line
from grader.platforms.quizzes.base import (
    Field,
    Format,
    Group,
    Item,
    add,
    as_xml,
    files_in,
    has_one_right_answer,
    mixed_orders,
    with_links,
)

MOST_IN_A_MENU = 32
MOST_MARKS = 10_000
RETRIES = 2
NO_CARRYING = "<p><em>Each part is marked on its own, so a mistake costs the parts that you work out from it.</em></p>"
RETRY = "<p>Try again, and the wrong answers will be cleared. Start with the first: others may follow from it.</p>"


class Moodle(Format):
    suffix = ".xml"
    keeps_parts_together = True
    next_steps = (
        "Import it into the question bank as Moodle XML. For each Question category, add one random question to "
        "the quiz, with its subcategories, and give it the points in the category's name."
    )

    def obstacle(self, item: Item, field: Field) -> str:
        accepted = field.accepted
        if isinstance(accepted, Choices):
            is_sound = _fits_a_menu(accepted) or has_one_right_answer(accepted)
            return "" if is_sound else "it has several right answers, and Moodle would accept a mix of them"
        return mixed_orders(accepted)

    def difference(self, field: Field) -> str:
        if isinstance(field.accepted, Numbers):
            return "each number may be by a different right method" if field.accepted.routes else ""
        is_exact = _fits_a_menu(field.accepted) or field.accepted.slots is None
        return "" if is_exact else "each choice earns an equal share, so guessing earns some"

    def write(self, path: Path, name: str, title: str, groups: Iterable[Group]) -> None:
        write_pieces(path, _pieces(name, groups))


def _fits_a_menu(choices: Choices) -> bool:
    """Then every answer is an option with the marker's own credit, which is no sum over the slots."""
    return choices.slots == 1 or (bool(choices.slots) and choices.complete and len(choices.verdicts) <= MOST_IN_A_MENU)


def _pieces(name: str, groups: Iterable[Group]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n'
    for group in groups:
        exercise = None
        for item in group.items:
            if item.exercise != exercise:
                exercise, category = item.exercise, Element("question", type="category")
                points = f"{group.points:g} point{'s' * (group.points != 1)}"
                add(category, "category/text", f"top/{name}/{group.title} ({points})/{exercise}")
                yield as_xml(category)
            yield re.sub("(?<=<text>)[^<]+", _as_cdata, as_xml(_question(item)))
    yield "</quiz>\n"


def _as_cdata(text: re.Match[str]) -> str:
    """Moodle's parser drops a space between two escaped signs, as between a formula and a word in italics."""
    return f"<![CDATA[{unescape(text[0]).replace(']]>', ']]]]><![CDATA[>')}]]>"


def _question(item: Item) -> Element:
    question = Element("question", type="cloze")
    add(question, "name/text", f"{item.exercise} {item.index + 1} ({item.code})")
    text = _inert(item.text) + NO_CARRYING * (len(item.fields) > 1)
    for field, marks in zip(item.fields, _marks(item.fields), strict=True):
        text += f"<hr>{_inert(field.prompt)}{_boxes(field, marks)}"
    for tag, content in (("questiontext", text), ("generalfeedback", _inert(item.solution))):
        element = add(question, tag, format="html")
        add(element, "text", with_links(content, "@@PLUGINFILE@@/"))
        for name, file in files_in(content, item).items():
            add(element, "file", base64.b64encode(file).decode(), name=name, path="/", encoding="base64")
    for _ in range(RETRIES):  # Without hints, "Interactive with multiple tries" allows one try.
        hint = add(question, "hint", format="html")
        add(hint, "text", RETRY)
        add(hint, "clearwrong")  # Between tries, nothing else shows which boxes are wrong.
        add(hint, "shownumcorrect")
    return question


def _count_boxes(accepted: Numbers | Choices) -> int:
    if isinstance(accepted, Numbers):
        return len(accepted.entries)
    return 1 if _fits_a_menu(accepted) else accepted.slots or 1


def _marks(fields: list[Field]) -> list[int]:
    """Of each box of each field. A cloze question takes only whole numbers, which the quiz then scales."""
    shares = [Fraction(field.weight).limit_denominator(100) / _count_boxes(field.accepted) for field in fields]
    scale = min(math.lcm(*(share.denominator for share in shares)), MOST_MARKS / sum(f.weight for f in fields))
    return [round(share * scale) for share in shares]


def _boxes(field: Field, marks: int) -> str:
    accepted = field.accepted
    if isinstance(accepted, Choices):
        return _menus(field, accepted, marks)
    boxes = {entry: _cloze(marks, "NUMERICAL", _numbers(field, entry)) for entry in accepted.entries}
    hint = f"<p><em>{_inert(html.escape(field.hint))}</em></p>"
    if not field.columns:
        return hint + _laid_out([(entry.name, box) for entry, box in boxes.items()])
    cells, width = {entry.place: box for entry, box in boxes.items()}, len(field.columns)
    rows = [(row, *(cells.get(width * down + at, "") for at in range(width))) for down, row in enumerate(field.rows)]
    return hint + _laid_out(rows, field.columns)


def _laid_out(rows: Sequence[tuple[str, ...]], columns: Sequence[str] = ()) -> str:
    """Each row is a label and its boxes."""
    if len(rows) == 1 and not rows[0][0] and not columns:
        return f"<p>{rows[0][1]}</p>"

    def heading(label: str, scope: str) -> str:
        return f'<th scope="{scope}">{_inert(html.escape(label))}</th>'

    lines = ["<td></td>" + "".join(heading(column, "col") for column in columns)] if columns else []
    lines += [heading(label, "row") + "".join(f"<td>{box}</td>" for box in boxes) for label, *boxes in rows]
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<div style="overflow-x: auto"><table cellpadding="4">{table}</table></div>'


def _numbers(field: Field, entry: Entry) -> Iterator[str]:
    """Moodle takes the first that fits, and shows the first with full marks as the right answer."""
    yield f"%100%{entry.value}:0"
    for interval in entry.intervals:
        # Any further, and a centre and a tolerance would blur the near end.
        far = 1000 * max(1, min(abs(interval.low), abs(interval.high)))
        low = interval.high - far if interval.low == -ENDLESS else interval.low
        high = interval.low + far if interval.high == ENDLESS else interval.high
        # Moodle widens each tolerance a little, which would make a bound such as 0 impossible.
        tolerance = (high - low) / 2 * (1 - 1e-13 * (interval.verdict.diagnosis == "impossible"))
        yield _alternative(field, f"{(low + high) / 2!r}:{tolerance!r}", interval.verdict)


def _menus(field: Field, choices: Choices, marks: int) -> str:
    if _fits_a_menu(choices):
        answers = sorted(choices.verdicts, key=lambda answer: [choices.options.index(each) for each in answer])
        options = (_alternative(field, _quoted(html.escape(_in_words(a))), choices.verdict(a)) for a in answers)
        return _laid_out([("", _cloze(marks, "MULTICHOICE", options))])

    def options_for(right: tuple[Any, ...], if_wrong: float) -> Iterator[str]:
        for option in choices.options:
            yield f"%{100 if option in right else if_wrong:.5f}%{_quoted(html.escape(str(option)))}"

    if choices.slots is None:
        false_alarm = -100 / max(1, len(choices.options) - len(choices.right))
        ticks = _cloze(marks, "MULTIRESPONSE_H", options_for(choices.right, false_alarm))
        return f"<p><em>Tick every one that applies.</em></p>{ticks}"
    menus = (_cloze(marks, "MULTICHOICE", options_for((right,), 0)) for right in choices.right)
    return _laid_out([(str(number), menu) for number, menu in enumerate(menus, 1)])


def _in_words(answer: tuple[Any, ...]) -> str:
    if len(answer) == 1:
        return str(answer[0])
    return ",  ".join(f"{number}: {choice}" for number, choice in enumerate(answer, 1))


def _alternative(field: Field, answer: str, verdict: Verdict) -> str:
    advice = in_one_line(field.advice.get(verdict.diagnosis, ""))  # The pop-up that shows it strips MathML.
    feedback = f"{advice} {html.escape(verdict.detail)}".strip()
    return f"%{round(100 * verdict.credit, 5):g}%{answer}" + (f"#{_quoted(feedback)}" if feedback else "")


def _cloze(marks: int, kind: str, alternatives: Iterable[str]) -> str:
    return f"{{{marks}:{kind}:{'~'.join(alternatives)}}}"


def _inert(markup: str) -> str:
    """HTML in which Moodle finds no cloze box, no TeX, and no emoticon such as (y)."""
    return re.sub(r"[{}~\\$()]", lambda sign: f"&#{ord(sign[0])};", markup)


def _quoted(markup: str) -> str:
    """Inside a box, Moodle decodes entities once, and ends an answer at # unless & comes before it."""
    return re.sub("(?<!&)#", "&#35;", _inert(markup)).replace("&", "&amp;")


FORMAT = Moodle()
