"""Whether a notebook began as this student's own handout."""

from collections.abc import Collection, Mapping

from grader.course.key import Key
from grader.intake.codes import assignment_named, find_codes
from grader.intake.notebook import Notebook
from grader.results.finding import Finding
from grader.results.holds import Hold


def check_origin(
    notebook: Notebook, student: str, key: Key, codes: Mapping[str, str], variables: Collection[str], finding: Finding
) -> bool:
    """Flags one that did not, and returns False if its numbers are another's. `codes` has each variant code's owner."""
    shown = find_codes(notebook)
    owners = {codes.get(code) for code in shown}
    classmates = owners - {student, None}
    if key.code(student) in shown:
        if classmates:
            finding.flags.append("classmates_variant")
        if finding.variant:
            finding.flags.append("replaced_variant")
            finding.notes.append("You were given a new notebook. This earlier one was marked on its own numbers.")
        return True
    mentions_a_part = any(variable in cell.source for cell in notebook.cells for variable in variables)
    if classmates:
        flag, what = "classmates_variant", "was issued to somebody else"
    elif student in owners:
        flag, what = "replaced_variant", "has been replaced by a new one"
        finding.holds.append(Hold("variant_lost"))
    elif shown or assignment_named(notebook) not in (None, key.assignment.name) or not mentions_a_part:
        flag, what = "other_assignment", "does not seem to be the one for this assignment"
    else:
        return True
    finding.flags.append(flag)
    finding.notes.append(f"This notebook {what}. It was marked against your own numbers.")
    return False
