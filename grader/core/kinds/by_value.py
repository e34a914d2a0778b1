"""Where an author names no kind, the step's value decides it."""

from typing import Any

import numpy as np

from grader.core.kinds.kind import Asked, Kind, StoredForm
from grader.core.kinds.labelled import Labelled
from grader.core.kinds.number import Number
from grader.core.kinds.table import Table
from grader.core.tolerance import Precision
from grader.core.values import also_by_position, is_frame, is_labelled, is_series


class ByValue(Asked):
    def __init__(self, precision: Precision) -> None:
        self.precision = precision

    def kind_for(self, value: Any, stored: StoredForm | None) -> Kind[Any]:
        if is_frame(value):
            return Table(self.precision)
        return Labelled(self.precision) if is_labelled(value) else Number(self.precision)

    def settle(self, value: Any, stored: StoredForm | None) -> Any:
        if isinstance(value, (list, tuple, range)):
            return np.asarray(value)
        if not is_series(value):
            return value
        # Format 1, whose forms had a type, gave later steps an array. There `means[1]` must keep its meaning.
        if stored and "type" in stored and value.index.dtype.kind in "iuf":
            return value.to_numpy()
        return also_by_position(value)
