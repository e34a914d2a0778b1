"""Writing statsmodels formulas for columns of any name."""

import keyword
import unicodedata
from collections.abc import Iterable


def term(column: str) -> str:
    """The column as a formula must name it. This is also the label of its coefficient."""
    is_plain = column.isidentifier() and unicodedata.is_normalized("NFKC", column) and not keyword.iskeyword(column)
    return column if is_plain else f"Q({column!r})"


def formula(y: str, columns: Iterable[str], *terms: str) -> str:
    """`terms` are added as they are written, as in f"np.log({term(x)})"."""
    return f"{term(y)} ~ {' + '.join([*map(term, columns), *terms]) or 1}"
