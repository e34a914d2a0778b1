"""Quiz files, read and marked as Moodle and Canvas do it. This shares no code with what writes them."""

import base64
import html
import re
import zipfile
from dataclasses import dataclass, field
from decimal import Decimal
from xml.etree import ElementTree

BOX = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(?:%(-?[\d.]+)%)?(.+?)(?:(?<!\\)(?<!&)(?<!&amp;)#(.*))?", re.DOTALL)


@dataclass
class Box:
    marks: int
    kind: str
    alternatives: list  # Each is (share, answer, feedback).

    @property
    def labels(self):
        return [html.unescape(answer) for _, answer, _ in self.alternatives]

    def mark(self, response):
        """The share and the feedback. A response is text, or a list of the labels that are ticked."""
        if self.kind == "MULTIRESPONSE_H":
            whole = sum(share for share, _, _ in self.alternatives if share > 0)
            shares = [
                share / whole if share > 0 else share for share, label, _ in self.alternatives if label in response
            ]
            return min(max(sum(shares), 0), 1), ""
        if self.kind == "MULTICHOICE":
            return self.alternatives[self.labels.index(response)][::2]
        assert self.kind == "NUMERICAL"
        for share, answer, feedback in self.alternatives:
            centre, tolerance = map(float, answer.split(":"))
            tolerance += 1e-14 * max(tolerance, abs(centre), 1e-14)
            if centre - tolerance <= float(response) <= centre + tolerance:
                return share, feedback
        return 0, ""


@dataclass
class Cloze:
    category: str
    name: str
    text: str
    solution: str
    files: dict
    boxes: list


def read_moodle(path):
    questions, category = [], ""
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            category = question.findtext("category/text")
            continue
        text, boxes, files = question.findtext("questiontext/text"), [], {}
        for marks, kind, body in BOX.findall(text):
            found = [ALTERNATIVE.fullmatch(each).groups("") for each in re.split(r"(?<!\\)~", body)]
            listed = [(float(share) / 100, html.unescape(answer), html.unescape(why)) for share, answer, why in found]
            boxes.append(Box(int(marks), kind, listed))
        for area in (question.find("questiontext"), question.find("generalfeedback")):
            held = {file.get("name"): base64.b64decode(file.text) for file in area.findall("file")}
            assert set(re.findall(r'(?:src|href)="@@PLUGINFILE@@/([^"]*)"', area.findtext("text"))) == held.keys()
            files |= held
        solution = question.findtext("generalfeedback/text")
        questions.append(Cloze(category, question.findtext("name/text"), BOX.sub("[ ]", text), solution, files, boxes))
    return questions


@dataclass
class CanvasItem:
    title: str
    kind: str
    text: str
    feedback: dict
    ranges: list = field(default_factory=list)
    precise: list = field(default_factory=list)
    menus: list = field(default_factory=list)  # Each is {label: is it right}.

    def is_right(self, response):
        """Every number that is listed earns full marks, whatever its score."""
        if self.kind == "numerical_question":
            number = Decimal(response) if self.precise else round(Decimal(response), 4)
            return number in self.precise or any(low <= number <= high for low, high in self.ranges)
        if self.kind == "multiple_answers_question":
            return set(response) == {label for label, right in self.menus[0].items() if right}
        return all(menu[label] for menu, label in zip(self.menus, response, strict=True))


def read_canvas(path):
    """The quiz's title, each group's points and items, and the files."""
    with zipfile.ZipFile(path) as package:
        files = {name: package.read(name) for name in package.namelist()}
    manifest = ElementTree.fromstring(files["imsmanifest.xml"])
    assert {file.get("href") for file in manifest.findall(".//{*}file")} == files.keys() - {"imsmanifest.xml"}
    href = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    quiz = ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", files[href], count=1)).find("assessment")
    idents = [each.get("ident") for tag in ("item", "section") for each in quiz.iter(tag)]
    assert len(set(idents)) == len(idents)
    groups = []
    for group in quiz.findall("section/section"):
        assert group.findtext("selection_ordering/selection/selection_number") == "1"
        items = list(map(_canvas_item, group.findall("item")))
        groups.append((float(group.findtext(".//points_per_item")), items))
        for item in items:
            assert set(re.findall(r'(?:src|href)="([^"]*)"', item.text + "".join(item.feedback.values()))) <= set(files)
    return quiz.get("title"), groups, files


def _canvas_item(element):
    about = {each.findtext("fieldlabel"): each.findtext("fieldentry") for each in element.iter("qtimetadatafield")}
    feedback = {each.get("ident"): each.findtext(".//mattext") for each in element.findall("itemfeedback")}
    text = element.findtext("presentation/material/mattext")
    assert len(text) <= 16 * 1024
    item = CanvasItem(element.get("title"), about["question_type"], text, feedback)
    right = set()
    for rule in element.iter("respcondition"):
        condition = rule.find("conditionvar")
        if condition.find("or") is not None:
            exact, low, high = (Decimal(condition.findtext(f".//{tag}")) for tag in ("varequal", "vargt", "varlte"))
            assert (exact - low, (high - low).normalize().as_tuple().digits) == (high - exact, (1,))
            item.precise.append(exact)
        elif condition.find("vargte") is not None:
            item.ranges.append([Decimal(repr(float(condition.findtext(tag)))) for tag in ("vargte", "varlte")])
        elif rule.find("setvar") is not None:
            right |= {each.text for each in (*condition.findall("varequal"), *condition.findall("and/varequal"))}
    for menu in element.iter("render_choice"):
        item.menus.append({label.findtext(".//mattext"): label.get("ident") in right for label in menu})
    return item
