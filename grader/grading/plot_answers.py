"""The pictures of an answer that a person marks: drawn at grading, saved with the notebook, or pasted in."""

import ast
import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from grader.core.kinds.plot import A_PLOT
from grader.grading.additions import Addition, Additions
from grader.grading.captured import Captured
from grader.grading.written_answers import MOST_CHARACTERS, NOT_FOUND, joined
from grader.intake.images import images_of, pasted_in, shown_by
from grader.results.finding import PartResult, short_digest
from grader.results.pictures import MOST_IN_AN_ANSWER, Pictures, note_of_left_out
from grader.run.child.names import altered_by, read_by, set_by, set_in_text
from grader.run.job import Run

FROM_SAVED = "The plot was not drawn in full at grading, so the one that was saved with the notebook is shown."
NO_PICTURE = "No picture could be shown here. It has to be looked at in the notebook itself."
SAVED = "as saved with the notebook"

_DRAWS = re.compile(r"\b(?:plt|sns|px|go|alt)\.\w|(?:plot|hist|scatter)\w{0,20}[(.]")
_PASTED = re.compile(r"attachment:|data:image/|!\[|<img\b")
_MAGIC = re.compile(r"^[ \t]*[%!].*", re.MULTILINE)


class PlotAnswers:
    """`by_person` has the variables of all the parts that a person marks."""

    def __init__(self, additions: Additions, by_person: Collection[str]) -> None:
        self.cells, self.additions, self.by_person = additions.cells, additions, by_person

    def places(self, variable: str, is_plot: bool, run: Run | None = None) -> tuple[str, list[Addition]]:
        """What the student added that belongs to this answer, with a heading if it is not below its prompt."""
        free = [addition for addition in self.additions.all if addition.variable not in self.by_person]
        near = [addition for addition in free if addition.question == variable.partition("_")[0]]
        if not is_plot:
            return "", self.additions.below[variable] + [addition for addition in near if _is_pasted(addition)]
        own = [a for a in self.additions.all if a.variable == variable or _uses(a, variable)]
        if not any(self._draws(addition, run) or variable in set_in_text(addition.text) for addition in own):
            for where, others in (("this question", near), ("the notebook", free)):
                if drawing := [addition for addition in others if self._draws(addition, run)]:
                    return f"(With what is drawn elsewhere in {where}:)", own + drawing
        return "", own

    def cells_to_watch(self, variable: str, is_plot: bool) -> set[int]:
        """Code can draw without looking as if it does, so all of a plot's question is watched."""
        within = self.additions.within[variable.partition("_")[0]] if is_plot else []
        return {addition.cell for addition in self.places(variable, is_plot)[1] + within if addition.kind == "code"}

    def text(self, variable: str, run: Run) -> str:
        """A plot's answer: its code, and whatever is written beside it."""
        heading, places = self.places(variable, True, run)
        unplaced = A_PLOT if variable in run.answers else "" if variable in self.additions.prompts else NOT_FOUND
        return joined([heading, *(addition.text for addition in places)])[:MOST_CHARACTERS] or unplaced

    def illustrate(self, part: PartResult, is_plot: bool, run: Run, pictures: Pictures) -> None:
        """Gives the part its pictures. Its fingerprint takes what made them, and not how they came out."""
        places = self.places(part.variable, is_plot, run)[1]
        numbers = {addition.cell for addition in places}
        cells = [self.cells[number - 1] for number in sorted(numbers)]
        images = (image for cell in cells for image in pasted_in(cell))
        pasted = [image for image in images if image not in self.additions.issued_images]
        captured = Captured(part.variable, numbers, self.cells, run)
        saved = [] if captured.is_whole else images_of(cells, shown_by)
        saved_names = pictures.add_some(saved)
        groups = [captured.as_set, captured.changed, pictures.add_some(pasted), saved_names, captured.own]
        part.pictures = _chosen([*groups, captured.all])
        captions = dict.fromkeys(saved_names, SAVED) | captured.captions
        part.captions = {name: captions[name] for name in part.pictures if name in captions}
        # A saved picture stands in for one that was not captured.
        left_out = len(set(pasted)) + len(captured.all) + max(len(saved), captured.lacking) - len(part.pictures)
        if part.pictures:
            notes = [part.detail, FROM_SAVED if saved_names else "", note_of_left_out(left_out)]
            part.detail = " ".join(filter(None, notes))
        elif is_plot or any(self._draws(addition, run) for addition in places):
            part.detail = NO_PICTURE
        code = {addition for addition in places if addition.kind == "code"}
        sources = [*(hashlib.sha256(image).hexdigest() for image in pasted), *self._code_behind(code)]
        part.unseen = short_digest(repr(sources)) if sources else ""

    def _draws(self, addition: Addition, run: Run | None) -> bool:
        if addition.kind != "code":
            return _is_pasted(addition)
        was_drawn = run and addition.cell in {*run.left_out, *(drawn.cell for drawn in run.drawn)}
        return bool(was_drawn or _DRAWS.search(addition.text) or any(shown_by(self.cells[addition.cell - 1])))

    def _code_behind(self, own: set[Addition]) -> Iterator[str]:
        """The answer's own code, and each earlier statement that sets what it uses."""
        needed: set[str] = set()
        for addition in reversed(self.additions.all):
            if addition in own:
                needed.update(re.findall(r"\w+", addition.text))
                yield addition.text
            elif needed and addition.kind == "code":
                yield from _setting(needed, addition.text)


def _chosen(groups: list[list[str]]) -> list[str]:
    """As many as an answer may have. An earlier group goes first, and one that does not fit keeps its latest."""
    chosen: list[str] = []
    for group in groups:
        new = [name for name in dict.fromkeys(group) if name not in chosen]
        chosen += new[::-1][: MOST_IN_AN_ANSWER - len(chosen)][::-1]
    return chosen


def _setting(needed: set[str], code: str) -> Iterable[str]:
    """The statements that set any of `needed`, to which it adds what they read."""
    found = []
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for statement in reversed(ast.parse(_MAGIC.sub("", code[:MOST_CHARACTERS])).body):
            # A bare call, such as another plot's, changes nothing unless it says so.
            is_idle = isinstance(statement, ast.Expr) and "inplace" not in ast.unparse(statement)
            if not is_idle and needed & (set_by(statement) | altered_by(statement, any_call=False)):
                needed |= read_by(statement)
                found.append(ast.unparse(statement))
    return found


def _uses(addition: Addition, variable: str) -> bool:
    return addition.kind == "code" and bool(re.search(rf"\b{variable}\b", addition.text))


def _is_pasted(addition: Addition) -> bool:
    return addition.kind != "code" and bool(_PASTED.search(addition.text))
