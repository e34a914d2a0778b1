"""Otter's manually graded questions. The zip knows nothing of them: only the students' notebooks show them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from grader.grading.written_answers import MOST_CHARACTERS, NOT_FOUND
from grader.intake.images import images_of, pasted_in, shown_by
from grader.intake.notebook import Cell, Notebook
from grader.integrations.otter.cells import tests_after
from grader.results.finding import Finding, PartResult, Rubric, short_digest
from grader.results.holds import Hold
from grader.results.pictures import Pictures, note_of_left_out
from grader.templating import as_text

PART = "text"
NO_ANSWER = "(Nothing is typed under the question. Look in the notebook itself.)"
NO_PROMPT = "No text was found at the start of this question. Look in the notebook itself."
_PLACEHOLDER = "_Type your answer here, replacing this text._"
_TAG = re.compile(r"<!--\s*(BEGIN|END) QUESTION\s*-->")


@dataclass
class Block:
    """What stands between Otter's tags. The prompt is the rest of the cell that opens it."""

    prompt: str
    texts: list[str] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)  # Those after the one that opens it.
    is_tested: bool = False  # `export: true` puts the same tags around a question that has tests.


@dataclass(frozen=True)
class ManualQuestions:
    points: tuple[float, ...] = ()  # From the instructor, in the notebook's order. A 0 is marked elsewhere.
    usual: tuple[str, ...] = ()  # The prompts in most of the class's notebooks, since one student may delete theirs.

    @property
    def possible(self) -> dict[tuple[str, str], float]:
        return {(_name(index), PART): points for index, points in enumerate(self.points) if points}

    def mark(self, notebook: Notebook, finding: Finding, pictures: Pictures) -> None:
        """Adds a pending part for each question that has points, and holds the score if one has none."""
        if self.points == (0,):
            return
        blocks = blocks_in(notebook)
        prompts = self.usual or tuple(block.prompt for block in blocks)
        for index, points in enumerate(self.points):
            if not points:
                continue
            prompt = prompts[index] if len(prompts) == len(self.points) else ""
            if len(blocks) == len(self.points):
                own, prompt = [blocks[index]], prompt or blocks[index].prompt
            else:
                own = [block for block in blocks if prompt and block.prompt.startswith(prompt)]
            part = PartResult(_name(index), PART, "pending", 0.0, points, answer=_answer(own, prompt), written=True)
            cells = [cell for block in own for cell in block.cells]
            images = [images_of(cells, source) for source in (pasted_in, shown_by)]
            pasted, saved = map(pictures.add_some, images)
            part.pictures = pasted + saved
            part.detail = note_of_left_out(sum(map(len, images)) - len(part.pictures))
            part.unseen = short_digest(repr(pasted)) if pasted else ""
            finding.parts.append(part)
            # It comes from a submission, so it may hold no markup.
            finding.rubrics[part.variable] = Rubric(as_text(prompt[:MOST_CHARACTERS]) or NO_PROMPT, "")
        if len(prompts) > len(self.points):
            finding.holds.append(Hold("manual", str(len(prompts))))
            finding.notes.append("This assignment has questions that a person marks, which are not all counted yet.")


def blocks_in(notebook: Notebook) -> list[Block]:
    blocks: list[Block] = []
    is_open = False
    for cell in notebook.cells:
        before, *rest = _TAG.split(cell.source) if cell.kind == "markdown" else [cell.source]
        if is_open:
            blocks[-1].texts.append(before)
            blocks[-1].cells += [cell] if before.strip() else []
            blocks[-1].is_tested |= cell.kind == "code" and "grader.check(" in before
        for tag, text in zip(rest[::2], rest[1::2], strict=True):
            if is_open := tag == "BEGIN":
                blocks.append(Block(text.strip()))
        if is_open and tests_after(cell):
            blocks[-1].is_tested = True
    return [block for block in blocks if not block.is_tested]


def usual_prompts(notebooks: Iterable[Notebook]) -> tuple[str, ...]:
    """A tie goes to more questions and to the shorter prompt: students delete cells, and type below prompts."""
    found = [[block.prompt for block in blocks_in(notebook)] for notebook in notebooks]
    sizes = Counter(map(len, found))
    size = max(sizes, key=lambda size: (sizes[size], size), default=0)
    versions = zip(*(prompts for prompts in found if len(prompts) == size), strict=True)
    return tuple(Counter(sorted(texts, key=len)).most_common(1)[0][0] for texts in versions)


def _name(index: int) -> str:
    return f"manual{index + 1}"


def _answer(blocks: Sequence[Block], prompt: str) -> str:
    texts = (text for block in blocks for text in (block.prompt.removeprefix(prompt), *block.texts))
    typed = "\n\n".join(filter(None, (text.replace(_PLACEHOLDER, "").strip() for text in texts)))
    return typed[:MOST_CHARACTERS] or (NO_ANSWER if blocks else NOT_FOUND)
