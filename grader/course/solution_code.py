"""The code of a worked solution: each step's own source, rewritten to run on the variables of a handout.

A student has no `story`, so whatever depends on it alone is written out: `b[story["focus"]]` becomes `q1_b['educ']`.
"""

import ast
import builtins
import inspect
from collections import Counter
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from grader.core.exercise import Exercise
from grader.core.givens import STORY, TABLE
from grader.core.kinds.function import Function
from grader.core.kinds.numeric import Numeric
from grader.core.values import numbers_in
from grader.core.variant import Variant
from grader.course.syntax import definition_of, names_in
from grader.course.tidy_code import name_in_scipy_stats, tidied

OUR_PACKAGES = ("exercises", "solutions", "grader")  # Students cannot import these.
IN_EVERY_NOTEBOOK = ("import numpy as np", "import pandas as pd")
LONGEST_FOLDED = 45  # Characters.
RESERVED = {*dir(builtins), "np", "pd", "sm", "smf", "stats"}


class SolutionCode:
    """`steps` has the code of each step that leads to a number, in working order."""

    def __init__(self, variant: Variant, prefix: str) -> None:
        self.variant, self.prefix = variant, prefix
        self.steps: dict[str, str] = {}
        self._written_out = {name: variant.inputs[name] for name in (STORY, "places") if name in variant.inputs}
        self._variables = {name: prefix + name for name in variant.handed_out}
        self._columns: dict[str, str] = {}
        self._said = set(IN_EVERY_NOTEBOOK)
        steps = variant.exercise.steps
        numbers = [name for name, kind in variant.parts.items() if isinstance(kind, Numeric)]
        order = _where_needed(variant.exercise, numbers)
        self._readers = Counter(source for name in order for source in steps[name].rule.inputs)
        for name in order:
            if isinstance(steps[name].kind, Function):
                self._variables[name] = prefix + name
                if name not in variant.parts:  # Or the solution shows it as that part's answer.
                    self.steps[name] = "\n".join(self._needs({prefix + name}, {prefix + name: variant.value(name)}))
                continue
            if name not in numbers and self._is_written_out(name):
                self._written_out[name] = variant.value(name)
                continue
            plain = name.partition("_")[2] if name.startswith("#") else name
            self._variables[name] = prefix + name if name in numbers else self._unused(plain)
            with steps[name].rule.blamed(), variant.exercise.at_home:
                self.steps[name] = self._code(name)
            if name not in numbers:
                self._fold(name)

    def _fold(self, name: str) -> None:
        """A block works in smaller steps than a person does, so a short one that is read once gets no line."""
        step, (*before, last) = self.variant.exercise.steps[name], self.steps[name].splitlines()
        expression = last.partition(" = ")[2]
        is_number = numbers_in(self.variant.value(name)) is not None
        is_minor = step.from_block and is_number and self._readers[name] == 1 and len(expression) <= LONGEST_FOLDED
        if not before and not step.working and (is_minor or expression.isidentifier()):
            self._variables[name] = f"({expression})" if is_minor else expression
            del self.steps[name]

    def _is_written_out(self, name: str) -> bool:
        """A choice, or a piece of the specification, such as a formula. A number that takes working is neither."""
        step, value = self.variant.exercise.steps[name], self.variant.value(name)
        if step.kind and not isinstance(step.kind.kind_for(value, None), Numeric):
            return True
        is_worked = isinstance(value, float) and not step.exact and not name.startswith("#")
        return self._written_out.keys() >= set(step.rule.inputs) and _literal(value) is not None and not is_worked

    def _unused(self, name: str) -> str:
        taken = RESERVED | self._taken
        return next(each for each in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 2))) if each not in taken)

    @property
    def _taken(self) -> set[str]:
        return {*self._variables.values(), *self._columns.values()}

    def _code(self, name: str) -> str:
        rule, target = self.variant.exercise.steps[name].rule, self._variables[name]
        inputs = dict(zip(rule.parameters, rule.inputs, strict=True))
        known = {each: self._written_out[source] for each, source in inputs.items() if source in self._written_out}
        definition = definition_of(rule.function)
        body = ast.Module(definition.body, [])
        bound, outer = names_in(body)[1], _outer_names(rule.function)
        changed = [each for each in inputs if each in bound or _is_changed(each, body)]
        fixed = {each: value for each, value in known.items() if each not in changed}
        constants = {each: value for each, value in outer.items() if each not in {*bound, *inputs}}
        body = _WritingOut(constants | fixed, set(fixed)).visit(body)
        read = names_in(body)[0]
        usual = {each: found for each in read - inputs.keys() if (found := name_in_scipy_stats(outer.get(each)))}
        lines = self._once("from scipy import stats") if usual else []
        lines += self._needs(read - inputs.keys() - usual.keys(), outer)
        used = [each for each in inputs if each in read or each in changed]
        lines += [line for each in used for line in self._column(inputs[each])]
        given = {each: self._reading(inputs[each]) for each in used}
        given |= {each: f"stats.{found}" for each, found in usual.items()}
        own = {each: self._unused(each) for each in {*changed, *(bound & self._taken)}}
        for each in changed:
            lines.append(f"{own[each]} = {given[each]}" + ".copy()" * hasattr(self.variant.value(inputs[each]), "copy"))
        statements = _Renaming(given | own).visit(body).body
        returns = [node for each in statements for node in ast.walk(each) if isinstance(node, ast.Return)]
        if returns != statements[-1:]:  # It has several ways out, so it stays a function.
            function, inner = self._unused(f"find_{target}"), "\n".join([*lines, *map(ast.unparse, statements)])
            self._said -= set(lines)
            return f"def {function}():\n    " + inner.replace("\n", "\n    ") + f"\n\n{target} = {function}()"
        for each in statements[:-1]:
            lines += (
                self._once(ast.unparse(each)) if isinstance(each, (ast.Import, ast.ImportFrom)) else [ast.unparse(each)]
            )
        return "\n".join([*lines, f"{target} = {tidied(statements[-1].value)}"])

    def _reading(self, name: str) -> str:
        """The expression for an input."""
        if name in self._written_out:
            return _spelt_out(name, self._written_out[name])
        return self._variables.get(name) or self._columns[name]

    def _column(self, name: str) -> list[str]:
        """The line that takes an input out of the table, if it is a column that is read for the first time."""
        if name in self._variables or name in self._written_out:
            return []
        variable = self._columns.setdefault(name, self._unused(name))
        as_array = isinstance(self.variant.value(name), np.ndarray)  # Whose `std`, for one, is not that of a Series.
        return self._once(f"{variable} = {self.prefix}{TABLE}[{name!r}]" + (".to_numpy()" if as_array else ".array"))

    def _needs(self, names: set[str], outer: dict[str, Any]) -> list[str]:
        """The imports, constants and helpers that these names stand for."""
        lines: list[str] = []
        for name in sorted(names & outer.keys()):
            value = outer[name]
            home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None) or ""
            is_ours = home.partition(".")[0] in OUR_PACKAGES
            if isinstance(value, ModuleType) and not is_ours:
                lines += self._once(f"import {home}" + f" as {name}" * (name != home))
            elif is_ours and inspect.isfunction(inspect.unwrap(value)):
                definition = definition_of(value)
                definition.name = name
                if source := self._once(ast.unparse(ast.fix_missing_locations(definition)) + "\n"):
                    lines += [*self._needs(names_in(definition)[0], _outer_names(value)), *source]
            elif home and not is_ours and hasattr(value, "__name__"):
                lines += self._once(f"from {home} import {value.__name__}" + f" as {name}" * (name != value.__name__))
            else:
                lines.append(f"{name} = {_spelt_out(name, value)}")
        return lines

    def _once(self, line: str) -> list[str]:
        new = [] if line in self._said else [line]
        self._said.add(line)
        return new


def _where_needed(exercise: Exercise, parts: list[str]) -> list[str]:
    """The steps that lead to these parts. One that has no text comes just before the first that needs it."""
    ancestors = exercise.main_ancestors
    needed = [name for name in ancestors if any(name == part or name in ancestors[part] for part in parts)]
    shown = [name for name in needed if name in parts or exercise.steps[name].working]
    return list(dict.fromkeys(name for last in shown for name in needed if name == last or name in ancestors[last]))


def _outer_names(function: Callable[..., Any]) -> dict[str, Any]:
    function = inspect.unwrap(function)
    return {**function.__globals__, **inspect.getclosurevars(function).nonlocals}


def _is_changed(name: str, body: ast.AST) -> bool:
    """Whether there is an assignment such as `name[...] = ...`."""
    targets = (
        n for n in ast.walk(body) if isinstance(n, (ast.Subscript, ast.Attribute)) and type(n.ctx) is not ast.Load
    )
    return any(ast.unparse(target).replace("[", ".").startswith(f"{name}.") for target in targets)


def _literal(value: Any) -> ast.expr | None:
    text = repr(value.item() if isinstance(value, np.generic) else value)
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return None
    return ast.parse(text, mode="eval").body


def _spelt_out(name: str, value: Any) -> str:
    if (literal := _literal(value)) is None:
        raise ValueError(f"the solution cannot show {name!r} as code. Use a library, plain data, or a function by name")
    return ast.unparse(literal)


class _WritingOut(ast.NodeTransformer):
    """Puts its value in place of each expression that needs only `known` names, and drops branches not taken."""

    def __init__(self, known: dict[str, Any], specification: set[str]) -> None:
        self.known, self.specification = known, specification

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr) and (literal := self._value(node)):
            return literal
        if isinstance(node, (ast.If, ast.IfExp)) and (test := self._value(node.test)):
            taken: Any = node.body if ast.literal_eval(test) else node.orelse
            return self.visit(ast.Module(taken, [])).body if isinstance(node, ast.If) else self.visit(taken)
        node = self.generic_visit(node)
        if isinstance(node, ast.Module):
            ends = [place + 1 for place, each in enumerate(node.body) if isinstance(each, ast.Return)]
            node.body = node.body[: min(ends, default=None)]
        return node

    def _value(self, node: ast.expr) -> ast.expr | None:
        read = names_in(node)[0]
        if (
            isinstance(node, ast.FormattedValue)
            or not read & self.specification
            or read - self.known.keys() - set(dir(builtins))
        ):
            return None
        try:
            value = eval(ast.unparse(node), dict(self.known))
        except Exception:  # It is no expression by itself, or lies in a branch that this variant does not take.
            return None
        is_working = isinstance(node, (ast.BinOp, ast.Call)) and isinstance(value, (int, float, np.number))
        return None if is_working and not isinstance(value, bool) else _literal(value)


class _Renaming(ast.NodeTransformer):
    def __init__(self, expressions: dict[str, str]) -> None:
        self.expressions = expressions

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.parse(self.expressions.get(node.id, node.id), mode="eval").body

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(self.expressions.get(node.arg, node.arg))
