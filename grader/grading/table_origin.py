"""Whether a row of typed answers is from the paper that its student was given."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import groupby

from grader.course.sheet import Sheet
from grader.results.copying import FEWEST_MATCHES, MOST_HOLDERS
from grader.results.finding import Finding
from grader.results.holds import Hold


def check_code(sheet: Sheet, student: str, code: str, codes: dict[str, str], finding: Finding) -> None:
    """Notes the variant that the row's code names. Any doubt about it puts every number in doubt."""
    if not code or code == sheet.key.code(student):
        return
    if code in sheet.spares:
        finding.variant = code
        finding.flags.append("spare_variant")
    elif codes.get(code) == student and sheet.folder.replaced(student, code).is_dir():
        finding.variant = code
        finding.flags.append("replaced_variant")
    elif codes.get(code) == student:
        finding.holds.append(Hold("variant_lost"))
    else:
        finding.holds.append(Hold("code", "a classmate's variant code" if code in codes else "an unknown variant code"))
        finding.notes.append("The variant code beside your answers is not yours. They were marked on your own numbers.")


def check_spares(spares: Mapping[str, Mapping[str, list[str]]], finding: Finding) -> None:
    """`spares` has each one's right numbers. Whoever sat one is wrong throughout if its code was not typed."""
    for code, right in spares.items():
        if sum(part.unexplained in right.get(part.variable, ()) for part in finding.parts) >= FEWEST_MATCHES:
            finding.holds.append(Hold("code", f"answers that fit the spare paper {code}, but not its code"))


def check_line(owners: Callable[[str, str], list[str]], finding: Finding) -> None:
    """A paper that is typed into a classmate's line is wrong throughout. Each question may have had its own typist.

    `owners` gives the students for whom a variable has a value. It is slow at first, so few rows reach it.
    """
    row = [part for part in finding.parts if part.variable in finding.right]
    for numbers in (row, *(list(parts) for _, parts in groupby(row, lambda part: part.question))):
        needed = max(FEWEST_MATCHES, 1 + sum(part.status == "correct" for part in numbers))
        wrong = [part for part in numbers if part.unexplained]
        if len(wrong) < needed:
            continue
        holders = (owners(part.variable, part.unexplained) for part in wrong)
        fits = Counter(student for each in holders if len(each) <= MOST_HOLDERS for student in each)
        if fits and max(fits.values()) >= needed:
            finding.holds.append(Hold("code", f"answers that fit the paper of {fits.most_common(1)[0][0]}"))
            return
