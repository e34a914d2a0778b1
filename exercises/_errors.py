"""What exercises share that ask for a standard error, and test a coefficient with it."""

import numpy as np
from numpy.random import Generator

from exercises._samples import one_of, to_figures

HC0 = "This is HC0, which lacks the correction for degrees of freedom. The question asks for HC1."
NOT_ROBUST = 'This is the usual standard error. Ask for a robust one with `cov_type="HC1"`.'
OTHER_HC = "This is HC2 or HC3. Both are robust too, but the question asks for HC1."
AGAINST_ZERO = "Software's $t$ tests zero. Subtract this test's null value from the estimate."


def null_near(rng: Generator, estimate: float, se: float) -> float:
    """A round value that a test may or may not reject. It is never zero, which `summary()` tests already."""
    step = 10.0 ** np.floor(np.log10(abs(se)))
    steps = round((estimate + one_of(rng, [-1, 1]) * rng.uniform(1.1, 3) * se) / step)
    return to_figures((steps or -np.sign(estimate)) * step, 10)  # Or 3 × 0.1 would print as 0.30000000000000004.
