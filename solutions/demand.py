"""Constant-elasticity relations, Q = alpha * P ** beta."""


def approximate_change_pct(beta: float, change_pct: float) -> float:
    return beta * change_pct


def quantity_ratio(beta: float, change_pct: float) -> float:
    """The new quantity over the old one, on the curve itself."""
    return float((1 + change_pct / 100) ** beta)
