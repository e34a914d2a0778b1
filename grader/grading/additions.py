"""What a student has added to their handout, and where. Students move cells and lose ids, so the text decides."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from grader.deliver import check_cell
from grader.intake.images import pasted_in
from grader.intake.notebook import Notebook
from grader.results.passages import Kind

_HEADING = re.compile(r"#{1,6}[ \t]*\**(?:(?:question|exercise|q)[ \t]*(\d{1,3})\b|(handing in))", re.IGNORECASE)
_PROMPT_END = re.compile(r"`((q\d+)_\w+)`: \*[^*\n]*\*")
_CHECK = re.compile(rf"\s*{check_cell.CALL}\s*")
_HAS_CHECK = re.compile(rf"{check_cell.CALL}\s*$", re.MULTILINE)
_VARIABLE = re.compile(r"(q\d+)_\w+")


class Addition(NamedTuple):
    cell: int
    kind: str
    text: str
    question: str  # Empty outside any.
    variable: str  # Whose prompt it stands below, if any.


class Additions:
    def __init__(self, notebook: Notebook, handout: Notebook) -> None:
        issued_cells = {cell.source for cell in handout.cells}
        issued = set(map(str.strip, "\n".join(issued_cells).split("\n"))) - {""}
        self.cells = notebook.cells
        self.handout = handout
        self.all: list[Addition] = []
        self.prompts: set[str] = set()  # The variables whose places were found.
        self.first_question = 1  # No cell before this one is in or below a question.
        question = variable = ""
        for number, cell in enumerate(notebook.cells, 1):
            if own := _VARIABLE.fullmatch(cell.id):
                variable, question = cell.id, own[1]
                self.prompts.add(variable)
            self.first_question = self.first_question if question or self.prompts else number + 1
            if cell.kind == "code" and cell.source in issued_cells and not _HAS_CHECK.search(cell.source):
                continue
            lines: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
            for line in cell.source.split("\n"):
                if cell.kind != "code" and (heading := _HEADING.match(line.strip())):
                    named = f"q{int(heading[1])}" if heading[1] else ""
                    question, variable = named, variable if named == question else ""
                elif cell.kind != "code" and (prompt := _PROMPT_END.match(line)):
                    variable, question, line = prompt[1], prompt[2], line[prompt.end() :]
                    self.prompts.add(variable)
                elif _CHECK.fullmatch(line):
                    variable, line = "", ""
                if line.strip() not in issued:
                    lines[question, variable].append(line)
            texts = ((place, "\n".join(each).strip()) for place, each in lines.items())
            self.all += [Addition(number, cell.kind, text, *place) for place, text in texts if text]
        self.below: defaultdict[str, list[Addition]] = defaultdict(list)  # By variable.
        self.within: defaultdict[str, list[Addition]] = defaultdict(list)  # By question.
        for addition in self.all:
            self.below[addition.variable].append(addition)
            self.within[addition.question].append(addition)

    @cached_property
    def issued_images(self) -> set[bytes]:
        return {image for cell in self.handout.cells if cell.pasted for image in pasted_in(cell)}

    def by_question(self) -> list[tuple[Kind, str, str]]:
        """All the text that was added to each question, and all the code."""
        texts: defaultdict[tuple[Kind, str], list[str]] = defaultdict(list)
        for addition in self.all:
            texts["code" if addition.kind == "code" else "text", addition.question].append(addition.text)
        return [(kind, question, "\n".join(each)) for (kind, question), each in texts.items()]
