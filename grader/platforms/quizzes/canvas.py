"""A QTI 1.2 package, as Canvas reads it: a quiz with a question group for each part.

Canvas gives full marks for every number that is listed, whatever its score, so only right ones may be.
"""

import html
import zipfile
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from grader.core.accepted import Choices, Entry, Numbers
from grader.digests import digest
from grader.files import replacing
from grader.platforms.quizzes.base import (
    Field,
    Format,
    Group,
    Item,
    add,
    as_xml,
    has_one_right_answer,
    mixed_orders,
    with_links,
)

LONGEST_TEXT = 15_000  # Canvas throws away a question's text beyond 16,384 characters, its own links included.
SMALLEST = 1e-6  # Its answer box rounds smaller numbers away.
MOST_SLIPS_LISTED = 6
RESPONSE = "response1"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


class Canvas(Format):
    suffix = ".zip"
    keeps_parts_together = False
    next_steps = "Import it under Settings, Import Course Content, as a QTI .zip file, and then publish the quiz."

    def obstacle(self, item: Item, field: Field) -> str:
        accepted = field.accepted
        if len(item.text + field.prompt) > LONGEST_TEXT:
            return "its text is longer than Canvas keeps"
        if isinstance(accepted, Choices):
            return "" if has_one_right_answer(accepted) else "it has several right answers, and Canvas takes one"
        is_lost = any(0 < abs(entry.value) < SMALLEST and entry.verdict(0).credit < 1 for entry in accepted.entries)
        return "its value is too small for Canvas's answer box" if is_lost else mixed_orders(accepted)

    def difference(self, field: Field) -> str:
        if isinstance(field.accepted, Numbers):
            return "each student is asked for one of its numbers" if len(field.accepted.entries) > 1 else ""
        return "" if field.accepted.slots == 1 else "a partly right answer is credited by Canvas's own rule"

    def write(self, path: Path, name: str, title: str, groups: Iterable[Group]) -> None:
        with replacing(path) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as package:
            sections, codes, files = [], [], dict[str, str]()
            for group in groups:
                sections.append(as_xml(_section(group)))
                codes.append(group.items[0].code)
                for item in group.items:
                    for file in sorted(item.files.keys() - files.keys()):
                        files[file] = f"files/{file}"
                        package.writestr(files[file], item.files[file])
            # Canvas writes over what it imported under the same identifier, so only the same variants share one.
            ident = f"covary_{digest(map(str.encode, codes))[:16]}"
            quiz = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
            add(add(quiz, "assessment", ident=ident, title=title), "section", "GROUPS", ident="root_section")
            text = as_xml(quiz).replace(">GROUPS<", f">{''.join(sections)}<")
            package.writestr(f"{ident}/{ident}.xml", DECLARATION + text)
            package.writestr(f"{ident}/assessment_meta.xml", DECLARATION + as_xml(_settings(ident, title)))
            package.writestr("imsmanifest.xml", DECLARATION + as_xml(_manifest(ident, files.values())))


def _manifest(ident: str, files: Iterable[str]) -> Element:
    manifest = Element("manifest", identifier=f"{ident}_manifest", xmlns="http://www.imsglobal.org/xsd/imscp_v1p1")
    add(manifest, "organizations")
    resources, settings = add(manifest, "resources"), f"{ident}/assessment_meta.xml"
    quiz = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    add(quiz, "file", href=f"{ident}/{ident}.xml")
    add(quiz, "dependency", identifierref=f"{ident}_settings")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    add(add(resources, "resource", identifier=f"{ident}_settings", type=kind, href=settings), "file", href=settings)
    for number, file in enumerate(files):
        add(add(resources, "resource", identifier=f"file_{number}", type="webcontent", href=file), "file", href=file)
    return manifest


def _settings(ident: str, title: str) -> Element:
    quiz = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    add(quiz, "title", title)
    add(quiz, "description", "<p>Each question has numbers of its own. Do not use one question's in another.</p>")
    add(quiz, "shuffle_answers", "false")
    add(quiz, "quiz_type", "assignment")
    return quiz


def _section(group: Group) -> Element:
    section = Element("section", ident=f"group_{group.items[0].code}", title=group.title)
    selection = add(section, "selection_ordering/selection")
    add(selection, "selection_number", 1)
    add(selection, "selection_extension/points_per_item", round(group.points, 6))
    section.extend(_Question(item, group.points).element for item in group.items)
    return section


class _Question:
    def __init__(self, item: Item, points: float) -> None:
        self.item, (self.field,) = item, item.fields
        title = f"{item.exercise}, {self.field.part} {item.index + 1}"
        self.element = Element("item", ident=f"item_{item.code}", title=title)
        metadata = add(self.element, "itemmetadata/qtimetadata")
        self.shown = add(self.element, "presentation")
        self.statement = add(self.shown, "material/mattext", texttype="text/html")
        self.rules = add(self.element, "resprocessing")
        add(self.rules, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
        self.feedback("general_fb", item.solution)
        accepted = self.field.accepted
        if isinstance(accepted, Numbers):
            kind, request = "numerical_question", self.number(accepted.entries[item.index % len(accepted.entries)])
        elif accepted.slots == 1:
            kind, request = "multiple_choice_question", self.one_choice(accepted)
        elif accepted.slots is None or accepted.options == (True, False):
            kind, request = "multiple_answers_question", self.ticks(accepted)
        else:
            kind, request = "multiple_dropdowns_question", self.menus(accepted)
        self.statement.text = _linked(item.text + self.field.prompt + request)
        for label, value in (("question_type", kind), ("points_possible", round(points, 6))):
            entry = add(metadata, "qtimetadatafield")
            add(entry, "fieldlabel", label)
            add(entry, "fieldentry", value)

    def rule(self, score: float | None = None, action: str = "Set") -> Element:
        """Returns its condition, to be filled in."""
        rule = add(self.rules, "respcondition", **{"continue": "No" if score and action == "Set" else "Yes"})
        condition = add(rule, "conditionvar")
        if score:
            add(rule, "setvar", f"{score:g}", action=action, varname="SCORE")
        return condition

    def feedback(self, ident: str, markup: str, option: str = "") -> None:
        condition = self.rule()
        add(condition, "varequal", option, respident=RESPONSE) if option else add(condition, "other")
        add(self.rules[-1], "displayfeedback", feedbacktype="Response", linkrefid=ident)
        shown = add(self.element, "itemfeedback", ident=ident)
        add(shown, "flow_mat/material/mattext", _linked(markup), texttype="text/html")

    def options(self, labels: Iterable[Any], ident: str = RESPONSE, many: bool = False, first: int = 1) -> list[str]:
        response = add(self.shown, "response_lid", ident=ident, rcardinality="Multiple" if many else "Single")
        listed, idents = add(response, "render_choice"), []
        for number, label in enumerate(labels, first):
            idents.append(str(number))
            add(add(listed, "response_label", ident=idents[-1]), "material/mattext", label, texttype="text/plain")
        return idents

    # Each kind of question gives the last words of its text.

    def number(self, entry: Entry) -> str:
        box = add(self.shown, "response_str", ident=RESPONSE, rcardinality="Single")
        add(add(box, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
        if entry.value:
            # Unless one answer is of the kind "with precision", the box rounds what is typed to four places.
            value, either = Decimal(str(entry.value)), add(self.rule(100), "or")
            half = Decimal(5).scaleb(value.adjusted() - 15)
            add(either, "varequal", f"{value:f}", respident=RESPONSE)
            both = add(either, "and")
            add(both, "vargt", f"{value - half:f}", respident=RESPONSE)
            add(both, "varlte", f"{value + half:f}", respident=RESPONSE)
        for span in _right_spans(entry):
            condition = self.rule(100)
            for test, end in zip(("vargte", "varlte"), span, strict=True):
                add(condition, test, f"{Decimal(repr(end)):f}", respident=RESPONSE)
        if slips := self.slips(entry):
            self.feedback("general_incorrect_fb", f"<p>Usual slips, and where they lead:</p><ul>{slips}</ul>")
        only = f"Give only entry <strong>{html.escape(entry.name)}</strong>. " if entry.name else ""
        return f"<p>{only}<em>{html.escape(self.field.hint)}</em></p>"

    def slips(self, entry: Entry) -> str:
        values = {each.verdict.diagnosis: each.value for each in entry.intervals if each.verdict.declared}
        listed = list(values.items())[:MOST_SLIPS_LISTED]
        return "".join(f"<li>{value:.5g}: {self.field.advice[slip]}</li>" for slip, value in listed)

    def one_choice(self, choices: Choices) -> str:
        idents = dict(zip(choices.options, self.options(choices.options), strict=True))
        for option, ident in idents.items():
            if advice := self.field.advice.get(choices.verdict([option]).diagnosis):
                self.feedback(f"{ident}_fb", f"<p>{advice}</p>", ident)
        add(self.rule(100), "varequal", idents[choices.right[0]], respident=RESPONSE)
        return ""

    def ticks(self, choices: Choices) -> str:
        ticked = {option: option in choices.right for option in choices.options}
        if choices.slots:
            ticked = {f"Statement {number}": is_true for number, is_true in enumerate(choices.right, 1)}
        idents, every = self.options(ticked, many=True), add(self.rule(100), "and")
        for ident, is_right in zip(idents, ticked.values(), strict=True):
            add(every, "varequal" if is_right else "not/varequal", ident, respident=RESPONSE)
        return f"<p><em>Tick every one that {'is true' if choices.slots else 'applies'}.</em></p>"

    def menus(self, choices: Choices) -> str:
        for slot, right in enumerate(choices.right, 1):
            response = f"response_choice{slot}"
            idents = self.options(choices.options, response, first=100 * slot)
            condition = self.rule(100 / len(choices.right), "Add")
            add(condition, "varequal", idents[choices.options.index(right)], respident=response)
        return "<ol>" + "".join(f"<li>[choice{slot + 1}]</li>" for slot in range(len(choices.right))) + "</ol>"


def _right_spans(entry: Entry) -> Iterator[tuple[float, float]]:
    """Canvas has no exceptions, so a span is cut at each number in it that is not right."""
    holes = sorted(each.low for each in entry.intervals if each.low == each.high and each.verdict.credit < 1)
    for interval in (each for each in reversed(entry.intervals) if each.verdict.credit == 1):
        low = interval.low
        for hole in (hole for hole in holes if interval.low <= hole <= interval.high):
            gap = 1e-12 * abs(hole) or 1e-30
            if low <= hole - gap:
                yield low, hole - gap
            low = hole + gap
        if low <= interval.high:
            yield low, interval.high


def _linked(markup: str) -> str:
    return with_links(f"<div>{markup}</div>", "files/")


FORMAT = Canvas()
