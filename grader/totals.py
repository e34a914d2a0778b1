"""Finding the rows of a data table that sum up the others, and so are not cases."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

_TOTAL = re.compile(
    r"(?i)\W*(?:grand |sub-? ?|overall )?"
    r"(?:total[es]?|sum|summe|gesamt|insgesamt|somme|suma|soma|totaal|razem|ogółem|celkem|toplam|итого|всего|合计|合計)"
    r"\W*(?:\(.*\)\W*)?"
)
_AVERAGE = re.compile(r"(?i)\W*(?:mean|average|avg|median|std|sd|st(?:andard|d)?\.? ?dev\w*|min|max|count)\W*")
FEWEST_SUMMED = 4  # With fewer, a case can equal their sum by chance.


def labelled_totals(rows: Sequence[Sequence[str]]) -> list[int]:
    """Rows that start with a word such as "Total", and those at the foot that start with one such as "Mean"."""
    labels = [next(filter(None, row), "") for row in rows]
    uses = Counter(labels)
    found = {index for index, label in enumerate(labels) if _TOTAL.fullmatch(label)}
    for index in reversed(range(len(rows))):
        # "Average" is also a rating, but then other rows have it too.
        if index not in found and not (_AVERAGE.fullmatch(labels[index]) and uses[labels[index]] == 1):
            break
        found.add(index)
    return sorted(found)


def unlabelled_total(columns: Mapping[str, list[float] | list[str]]) -> int | None:
    """The first or last row, if it is the sum of the rest in two columns."""
    numeric = [[value for value in column if isinstance(value, float)] for column in columns.values()]
    numeric = [column for column in numeric if column]
    for index in (len(numeric[0]) - 1, 0) if numeric else ():
        if sum(_is_sum(column[index], column[:index] + column[index + 1 :]) for column in numeric) >= 2:
            return index
    return None


def _is_sum(value: float, others: list[float]) -> bool:
    summed = [other for other in others if other and not math.isnan(other)]
    return (
        len(summed) >= FEWEST_SUMMED
        and abs(value) > 1.1 * max(map(abs, summed))
        and math.isclose(value, sum(summed), rel_tol=1e-3)  # The cells may have been rounded.
    )
