"""Which of the figures that a run captured belong to an answer, and what each of them is."""

from collections.abc import Iterable, Sequence

from grader.intake.notebook import Cell
from grader.run.child.names import set_in_text
from grader.run.job import Drawn, Run


class Captured:
    """Of the answer in `variable`, whose own cells are `numbers`. The lists hold pictures' names, oldest first."""

    def __init__(self, variable: str, numbers: set[int], cells: Sequence[Cell], run: Run) -> None:
        theirs = [each for each in run.drawn if each.cell in numbers or (variable in each.variables and each.cell > 0)]
        held = [each for each in theirs if variable in each.variables and run.answers.get(variable) is not None]
        set_in = _last_setting(variable, held, cells)
        as_set = [each for each in held if each.cell == set_in]
        changed = list({each.figure: each for each in held if each.cell > set_in}.values())
        self.all, self.own = _names(theirs), _names(each for each in theirs if each.cell in numbers)
        self.as_set, self.changed = _names(as_set), _names(changed)  # The latter has each figure's last state.

        self.captions: dict[str, str] = {}
        outside = [each for each in theirs if each.name not in self.own]
        for states, said in ((outside, "as it stood"), (changed, "after a later change,"), (as_set, "as it was set,")):
            for each in states:
                where = "" if each.cell in numbers else ", which is not part of this answer"
                self.captions[each.name] = f"{variable} {said} in cell {each.cell}{where}"

        left_out = {cell: count for cell, count in run.left_out.items() if cell in numbers}
        unrendered = sum(not each.name for each in theirs)
        self.lacking = sum(left_out.values()) + unrendered  # How many more were drawn.
        has_failed = any(failure.cell in numbers for failure in (*run.failures, *run.doubts))
        has_each_cell = left_out.keys() <= {each.cell for each in theirs}
        self.is_whole = bool(theirs) and has_each_cell and not unrendered and not has_failed


def _last_setting(variable: str, held: list[Drawn], cells: Sequence[Cell]) -> int:
    """The last cell in which the variable took a new figure, or was assigned its old one again."""
    took = {each.figure: each.cell for each in reversed(held)}
    assigned = (each.cell for each in held if variable in set_in_text(cells[each.cell - 1].source))
    return max((*took.values(), *assigned), default=0)


def _names(drawn: Iterable[Drawn]) -> list[str]:
    return list(dict.fromkeys(each.name for each in drawn if each.name))
