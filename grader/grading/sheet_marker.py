"""One student's work on a Covary sheet: what to run, and how to mark what comes back."""

import re
from functools import cached_property
from typing import Any

import msgspec

from grader.core.kinds.function import Function
from grader.core.kinds.numeric import Numeric
from grader.core.marking import mark_question
from grader.course.question import Part, Question
from grader.course.sheet import Sheet
from grader.deliver import check_cell
from grader.deliver.notebooks import notebook as handout_of
from grader.grading.additions import Additions
from grader.grading.blame import holds_for, saved_runs
from grader.grading.failure_notes import FailureNotes
from grader.grading.misplaced import Misplaced
from grader.grading.origin import check_origin
from grader.grading.plot_answers import PlotAnswers
from grader.grading.saved_answers import was_shown_right
from grader.grading.written_answers import written_answer
from grader.intake.notebook import Cell, Notebook, parse
from grader.people import Student
from grader.results.copying import comparable
from grader.results.finding import Finding, PartResult, Rubric, short_digest
from grader.results.holds import Hold
from grader.results.parts import part_result
from grader.results.passages import passages
from grader.results.pictures import Pictures
from grader.run.child.names import set_in_text
from grader.run.job import Job, Run

_NOTHING_TO_RUN = re.compile(rf"\s*(?:{check_cell.CALL}\s*)?")
_MOST_GIVENS = 1500  # Characters, on the marking page.
FLAGGED_DIAGNOSES = {"not_carried", "half_carried", "labels_missing"}


def _defines(cell: Cell, variable: str) -> bool:
    return cell.kind == "code" and variable in cell.source and variable in set_in_text(cell.source)


class SheetMarker:
    def __init__(self, sheet: Sheet, student: str, codes: dict[str, str]) -> None:
        self.sheet, self.student, self.codes = sheet, student, codes
        self._last_additions: Additions | None = None

    @cached_property
    def questions(self) -> list[Question]:
        return self.sheet.questions(self.student)

    @cached_property
    def parts(self) -> list[Part]:
        return [part for question in self.questions for part in question.parts.values()]

    @cached_property
    def by_person(self) -> dict[str, Part]:
        return {part.variable: part for part in self.parts if part.written}

    def job(self, notebook: Notebook, files: dict[str, bytes]) -> Job:
        assignment = self.sheet.key.assignment
        sources = {
            number: check_cell.without_self_checks(cell.source)
            for number, cell in enumerate(notebook.cells, 1)
            if cell.kind == "code"
        }
        functions = {part.variable: (part, part.kind) for part in self.parts if isinstance(part.kind, Function)}
        supplied, limits = self.sheet.supplied.files, assignment.limits
        issued = {name: data for question in self.questions for name, data in question.files.items()}
        plots = PlotAnswers(self._additions(notebook), self.by_person) if self.by_person else None
        watched = [plots.cells_to_watch(name, part.is_plot) for name, part in self.by_person.items()] if plots else []
        return Job(
            cells={number: source for number, source in sources.items() if not _NOTHING_TO_RUN.fullmatch(source)},
            answers=[part.variable for part in self.parts],
            givens={name: value for question in self.questions for name, value in question.givens.items()},
            calls={variable: part.form.inputs for variable, (part, _) in functions.items()},
            forbidden={variable: list(kind.forbid) for variable, (_, kind) in functions.items() if kind.forbid},
            plot_answers=[variable for variable, part in self.by_person.items() if part.is_plot],
            plot_cells=sorted(set().union(*watched)),
            files=supplied | files | issued,
            supplied=sorted(supplied.keys() - files.keys() - issued.keys()),
            downloads=self.sheet.supplied.downloads,
            saved=saved_runs(notebook),
            limits=msgspec.structs.replace(limits, disk_mb=limits.disk_mb + (sum(map(len, supplied.values())) >> 20)),
            goes_on=True,
        )

    def right_numbers(self) -> dict[str, list[str]]:
        right = {}
        for part in self.parts:
            if isinstance(part.kind, Numeric):
                entries = part.kind.entries(part.variant.value(part.name), part.form)
                right[part.variable] = [comparable(entries, part.form.places)]
        return right

    def mark(self, notebook: Notebook, run: Run, finding: Finding, pictures: Pictures) -> None:
        failure_notes = FailureNotes(notebook, run)
        additions = self._additions(notebook)
        finding.passages = passages(additions.by_question(), self._wording(additions.handout))
        variables = {part.variable for part in self.parts}
        own_notebook = check_origin(notebook, self.student, self.sheet.key, self.codes, variables, finding)
        finding.notes += failure_notes.notes()
        finding.flags += failure_notes.flags()
        finding.missing_packages = failure_notes.missing_packages()
        finding.right = self.right_numbers()
        for question in self.questions:
            edited = [name for name in run.edited if name in question.givens]
            if edited and own_notebook:
                finding.notes.append(
                    f"In question {question.number}, {' and '.join(edited)} differs from what you were given. "
                    "Your answers were marked against the data in your handout."
                )
            raws = {name: self._raw(part, additions, run) for name, part in question.parts.items()}
            finding.parts += self.mark_answers(question, raws, finding, own_notebook, bool(edited))
        finding.flags += sorted(FLAGGED_DIAGNOSES & {part.diagnosis for part in finding.parts})
        for marked, part in zip(finding.parts, self.parts, strict=True):
            if isinstance(part.kind, Function):  # So that a person's mark lapses when its code changes.
                marked.unseen = short_digest(repr([c.source for c in notebook.cells if _defines(c, part.variable)]))
            if marked.status == "pending":
                PlotAnswers(additions, self.by_person).illustrate(marked, part.is_plot, run, pictures)
                if part.is_plot:
                    finding.rubrics[part.variable].pictures = pictures.add_some([part.model_figure])
        self._hold_doubtful_losses(notebook, run, finding, failure_notes)
        if any(part.status == "missing" for part in finding.parts):
            self._explain_missing(finding, failure_notes, Misplaced(additions, variables))

    def _hold_doubtful_losses(
        self, notebook: Notebook, run: Run, finding: Finding, failure_notes: FailureNotes
    ) -> None:
        pairs = zip(finding.parts, self.parts, strict=True)
        lost = {part.variable: part for marked, part in pairs if marked.share < 1 and not part.written}
        finding.holds += holds_for(notebook, run, {variable: failure_notes.doubts_about(variable) for variable in lost})
        unheld = lost.keys() - {variable for hold in finding.holds for variable in hold.parts}
        if differing := sorted(name for name in unheld if was_shown_right(notebook, lost[name], run.answers.get(name))):
            finding.holds.append(Hold("saved_answer", parts=differing))

    def _explain_missing(self, finding: Finding, failure_notes: FailureNotes, misplaced: Misplaced) -> None:
        computed = [part for part in finding.parts if not part.written]
        missing = [part for part in computed if part.status == "missing"]
        for part in missing:
            part.detail = failure_notes.why_missing(part.variable) or misplaced.hint(part.variable)
        if len(missing) < len(computed):
            return
        # A failure that is the student's own explains the lack of answers well enough.
        unexplained = [part for part in missing if not failure_notes.why_missing(part.variable)]
        is_blank = all(part.status == "missing" for part in finding.parts)
        has_hints = any(part.detail for part in unexplained)
        if has_hints or (missing and unexplained == missing and misplaced.shows_work(in_text=is_blank)):
            finding.holds.append(Hold("no_answers", parts=[part.variable for part in missing]))
            finding.notes.append("Your notebook shows work, but none of the answers' variables is set.")
        elif is_blank and unexplained == missing:
            finding.flags += [] if "other_assignment" in finding.flags else ["untouched"]
            finding.notes.append("No answer is filled in. Did you hand in the right file, and save it first?")

    def _additions(self, notebook: Notebook) -> Additions:
        if self._last_additions is None or self._last_additions.cells is not notebook.cells:
            self._last_additions = Additions(notebook, self._handout())
        return self._last_additions

    def _handout(self) -> Notebook:
        sheet = self.sheet
        if (file := sheet.handout(self.student)).is_file():
            return parse(file.read_bytes())
        return parse(handout_of(sheet, Student(self.student, ""), self.questions, solved=False))

    def _wording(self, handout: Notebook) -> str:
        """The course's own words. Stories differ, so few classmates may have been given the same."""
        prompts = [cell.source for cell in handout.cells if cell.kind != "code"]
        return "\n".join([*prompts, *(part.solution for part in self.parts if part.written and not part.is_plot)])

    def mark_answers(
        self, question: Question, raws: dict[str, Any], finding: Finding, is_own: bool = True, is_edited: bool = False
    ) -> list[PartResult]:
        policy = self.sheet.key.assignment
        verdicts = mark_question(
            question.variant,
            raws,
            own_givens=is_own and not is_edited,
            carry_credit=policy.carry_credit,
            margin=policy.margin,
            classmates=self.sheet.classmates(self.student, question.number),
        )
        if any(verdict.unexplained for verdict in verdicts.values()) and is_edited:
            finding.flags.append("edited_givens")
        marked, points = [], self.sheet.points(self.student, question.name)
        for name, part in question.parts.items():
            verdict = verdicts[name]
            marked.append(part_result(question.name, part, verdict, raws[name], points[name]))
            marked[-1].exercise = self.sheet.key.exercise_of(self.student, question.name)
            if verdict.status == "correct" and part.variable in finding.right:
                # Whoever copies it has it as this student rounded it.
                as_given = comparable(verdict.answer, part.form.places)
                finding.right[part.variable] = sorted({*finding.right[part.variable], as_given})
            if part.written:
                model = part.prose.working(name) if part.is_plot else part.solution
                finding.rubrics[part.variable] = Rubric(
                    part.prompt, model, givens=question.setup_to_read[:_MOST_GIVENS]
                )
        return marked

    def _raw(self, part: Part, additions: Additions, run: Run) -> Any:
        raw = run.answers.get(part.variable)
        if part.is_plot:
            return PlotAnswers(additions, self.by_person).text(part.variable, run) or None
        if part.written:
            return written_answer(additions, part.variable, self.by_person, raw) or None
        if returned := run.returned.get(part.variable):
            return {"returned": returned} if any(value is not None for value in returned) else None
        # Only the calls can say what a function returned.
        return {"found": "a dict"} if isinstance(raw, dict) and "returned" in raw else raw
