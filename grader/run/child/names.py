"""The variables that a piece of code reads and changes."""

import ast
import dis
import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

_TARGETS = re.compile(r"(?:^|;)([\w \t,()\[\]*]+)(?::[^=\n]*)?=(?!=)[ \t]*(\.\.\.[ \t]*(?:#|$))?", re.MULTILINE)
_DEFINITIONS = re.compile(r"^[ \t]*(?:def|class|for)[ \t]+(\w+)|\bimport[ \t]+([\w, .]+)", re.MULTILINE)
_RUNS_TEXT = {"get_ipython", "exec", "eval"}
_SETS_ANYTHING = {"run", "pylab", "store", "load"}  # Magics.
_ONLY_SHOWS = {"print", "display"}


def set_in_text(code: str) -> set[str]:
    """By the look of it, since the code may not even parse. The `...` placeholder sets nothing."""
    code = "\n".join(line[:300] for line in code.split("\n"))
    targets = [names for names, placeholder in _TARGETS.findall(code) if not placeholder]
    return set(re.findall(r"\w+", " ".join([*targets, *(a + b for a, b in _DEFINITIONS.findall(code))])))


def read_by(node: ast.AST) -> set[str]:
    """With the words in its texts, since magics and model formulas name variables there."""
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Store)}
    updated = (each.target for each in ast.walk(node) if isinstance(each, ast.AugAssign))
    words = (word for text in _texts(node) if "~" in text or names & _RUNS_TEXT for word in re.findall(r"\w+", text))
    return {*names, *words, *(target.id for target in updated if isinstance(target, ast.Name))}


def set_by(statement: ast.stmt) -> set[str]:
    names = set()
    for node in _in_scope(statement):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and node.id in _RUNS_TEXT:
            texts = list(_texts(statement))
            names.update(*map(set_in_text, texts), ["*"] if _SETS_ANYTHING & set(texts) else [])
    return names


def altered_by(statement: ast.stmt, any_call: bool) -> set[str]:
    """Those whose values it may change in place. Without `any_call`, a call whose result is kept changes none."""
    names: set[str] = set()
    if isinstance(statement, ast.Expr) and getattr(getattr(statement.value, "func", None), "id", "") in _ONLY_SHOWS:
        return names
    for node in _in_scope(statement):
        call = node if any_call else node.value if isinstance(node, ast.Expr) else None
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") not in _ONLY_SHOWS:
            names |= read_by(call)
        elif isinstance(node, (ast.Subscript, ast.Attribute)) and not isinstance(node.ctx, ast.Load):
            names |= read_by(node.value)
    return names


@lru_cache(maxsize=1000)
def globals_of(code: CodeType) -> tuple[set[str], set[str]]:
    """What a function reads, and what it sets."""
    steps = list(dis.get_instructions(code))
    reads, sets = ({step.argval for step in steps if step.opname == kind} for kind in ("LOAD_GLOBAL", "STORE_GLOBAL"))
    for inner in (globals_of(constant) for constant in code.co_consts if isinstance(constant, CodeType)):
        reads, sets = reads | inner[0], sets | inner[1]
    return reads, sets


def _in_scope(statement: ast.stmt) -> Iterator[ast.AST]:
    """Not the bodies of functions and classes, whose variables are their own."""
    nodes: list[ast.AST] = [statement]
    while nodes:
        yield (node := nodes.pop())
        if isinstance(node, ast.comprehension):
            nodes += [node.iter, *node.ifs]
        elif not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)):
            nodes += ast.iter_child_nodes(node)


def _texts(node: ast.AST) -> Iterator[str]:
    return (each.value for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str))
