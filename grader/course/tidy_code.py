"""Small rewrites that make derived code read as a person would type it. None changes a value."""

import ast
from typing import Any

import numpy as np

from grader.core.blocks.t_test import t_isf, t_sf
from grader.core.values import without_point

_OPPOSITE: dict[type, type[ast.operator]] = {ast.Add: ast.Sub, ast.Sub: ast.Add}
_SPECIAL = {"ndtr": "norm.cdf", "ndtri": "norm.ppf"}


def name_in_scipy_stats(function: Any) -> str | None:
    """Steps avoid `scipy.stats`, which is slow to import and to call, but it is what students know."""
    if isinstance(function, np.ufunc):
        return _SPECIAL.get(function.__name__)
    return "t.sf" if function is t_sf else "t.isf" if function is t_isf else None


def tidied(expression: ast.expr) -> str:
    """The source of a step's result."""
    match expression:
        case ast.Call(ast.Name("float"), [inner]):
            expression = inner
    return ast.unparse(_Numbers().visit(expression))


class _Numbers(ast.NodeTransformer):
    """`b - -29.0` becomes `b + 29`, and `b - 0` becomes `b`."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, (ast.Add, ast.Sub, ast.Mult)):  # Elsewhere, as in a power, the type can matter.
            for side in (node.left, node.right):
                if isinstance(size := side.operand if isinstance(side, ast.UnaryOp) else side, ast.Constant):
                    size.value = without_point(size.value)
        if type(node.op) not in _OPPOSITE:
            return node
        match node.right:
            case ast.UnaryOp(ast.USub(), ast.Constant() as number):
                node.op, node.right = _OPPOSITE[type(node.op)](), number
            case ast.Constant(0):
                return node.left
        return node
