"""The syntax of an author's functions, as it stands in their files."""

import ast
import inspect
import linecache
import pickle
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any


def definition_of(function: Callable[..., Any]) -> ast.FunctionDef:
    """A copy without its docstring, decorators and annotations. A lambda comes as a definition too."""
    node = pickle.loads(_pickled(inspect.unwrap(function).__code__))
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    definition: Any = ast.parse("def function(): pass").body[0]
    definition.args = node.args
    if isinstance(node, ast.Lambda):
        definition.body = [ast.Return(node.body)]
    else:
        definition.body = node.body[ast.get_docstring(node) is not None :]
    return definition  # type: ignore[no-any-return]


def names_in(node: ast.AST) -> tuple[set[str], set[str]]:
    """Those that it reads without binding them, and those that it binds."""
    read, bound = set[str](), set[str]()
    for each in ast.walk(node):
        if isinstance(each, ast.Name):
            (read if isinstance(each.ctx, ast.Load) else bound).add(each.id)
        elif isinstance(each, ast.arg):
            bound.add(each.arg)
        elif isinstance(each, ast.alias):
            bound.add(each.asname or each.name.partition(".")[0])
        elif isinstance(each, ast.FunctionDef):
            bound.add(each.name)
    return read - bound, bound


@cache
def _pickled(code: CodeType) -> bytes:
    """Every student's solution needs a copy, and unpickling is ten times as quick as `deepcopy`."""
    return pickle.dumps(_node(code))


def _node(code: CodeType) -> ast.FunctionDef | ast.Lambda:
    """One line may hold several lambdas, so the places of its instructions say which is meant."""
    starts = [(line, column) for line, _, column, end in code.co_positions() if line and column is not None and end]

    def fits(node: ast.FunctionDef | ast.Lambda) -> bool:
        if isinstance(node, ast.FunctionDef):
            line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            return (node.name, line) == (code.co_name, code.co_firstlineno)
        first, last = (node.body.lineno, node.body.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
        on_its_line = code.co_name == "<lambda>" and node.lineno == code.co_firstlineno
        return on_its_line and all(first <= start <= last for start in starts)

    nodes = ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
    found = [node for node in nodes if isinstance(node, (ast.FunctionDef, ast.Lambda)) and fits(node)]
    if not found:
        raise ValueError("its source is not in a file")
    return found[-1]
