"""Data whose outcome is yes or no."""

from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import measured, noise
from grader import Dataset, Simulation, Some


def _decided(rng: Generator, y: str, columns: dict[str, Any], slopes: list[float], centre: float) -> tuple[Any, Any]:
    truth = {name: round(slope * rng.uniform(0.8, 1.2), 3) for name, slope in zip(columns, slopes, strict=True)}
    log_odds = centre + sum(truth[name] * (column - column.mean()) for name, column in columns.items())
    return {y: np.where(rng.logistic(log_odds) > 0, 1, 0), **columns}, truth


def _loans(rng: Generator, n: int) -> tuple[Any, Any]:
    columns = {"burden": measured(28 + noise(rng, 8, n), 0), "years": rng.integers(0, 16, n)}
    return _decided(rng, "late", columns, [0.12, -0.17], -1)


def _driving(rng: Generator, n: int) -> tuple[Any, Any]:
    columns = {"lessons": measured(30 + noise(rng, 8, n), 0), "age": rng.integers(18, 41, n)}
    return _decided(rng, "passed", columns, [0.12, -0.09], 0.3)


def _cycling(rng: Generator, n: int) -> tuple[Any, Any]:
    columns = {"distance": rng.uniform(1, 14, n).round(1), "parking": rng.integers(0, 11, n)}
    return _decided(rng, "cycles", columns, [-0.3, 0.22], -0.7)


OUTCOMES: list[Dataset | Simulation] = [
    Simulation(_loans, "A bank studied its personal loans.", n=300, y="late", x=["burden", "years"],
               labels={"late": "1 if a payment was ever late, and 0 if not", "years": "years in the present job",
                       "burden": "payments on all debts, as a percentage of income"}),
    Simulation(_driving, "A driving school recorded its learners' first tests.", n=300, y="passed",
               x=["lessons", "age"],
               labels={"passed": "1 for a pass, and 0 for a fail", "lessons": "hours of lessons",
                       "age": "age, in years"}),
    Simulation(_cycling, "A city asked workers how they travel to work.", n=300, y="cycles", x=["distance", "parking"],
               labels={"cycles": "1 if by bicycle, and 0 if not", "distance": "the distance to work, in kilometres",
                       "parking": "the daily price of parking a car at work, in euros"}),
    Dataset("anes96", "Each row is a voter in the 1996 election for president of the USA.", n=300, y="vote",
            x=Some(2, "selfLR", "ClinLR", "income"),
            labels={"vote": "1 for Dole (Republican), and 0 for Clinton (Democrat)",
                    "selfLR": "the voter's own politics, from 1 (left) to 7 (right)",
                    "ClinLR": "where the voter places Clinton, from 1 (left) to 7 (right)",
                    "income": "the household's income group, from 1 (lowest) to 24 (highest)"}),
]  # fmt: skip


def is_separated(outcome: Any, regressors: Any) -> bool:
    """Whether some line has no 0 on one side and no 1 on the other. The logit then has no finite estimate."""
    from scipy.optimize import linprog

    scaled = np.column_stack([np.ones(len(outcome)), (regressors - regressors.mean()) / regressors.std()])
    signed = scaled * (2 * outcome.to_numpy()[:, None] - 1)
    return bool(linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1)).fun < -1e-6)
