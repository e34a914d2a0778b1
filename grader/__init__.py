"""Covary's public API: what an exercise file, a course's tests or a practice notebook imports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.core.block import Block as Block
    from grader.core.blocks.decision import Decision as Decision
    from grader.core.blocks.line import Line as Line
    from grader.core.blocks.model import Logit as Logit
    from grader.core.blocks.model import Model as Model
    from grader.core.blocks.model import fitted_once as fitted_once
    from grader.core.blocks.model import ols as ols
    from grader.core.blocks.moments import Moments as Moments
    from grader.core.blocks.t_test import TTest as TTest
    from grader.core.data.choosing import Data as Data
    from grader.core.data.choosing import Names as Names
    from grader.core.data.choosing import Size as Size
    from grader.core.data.formulas import formula as formula
    from grader.core.data.formulas import term as term
    from grader.core.data.own import Columns as Columns
    from grader.core.data.sources import Dataset as Dataset
    from grader.core.data.sources import Simulation as Simulation
    from grader.core.data.sources import Some as Some
    from grader.core.exercise import Exercise as Exercise
    from grader.core.kinds.choice import Choice as Choice
    from grader.core.kinds.function import Function as Function
    from grader.core.kinds.match import Match as Match
    from grader.core.kinds.options import Option as Option
    from grader.core.kinds.order import Order as Order
    from grader.core.kinds.p_value import PValue as PValue
    from grader.core.kinds.pick import Pick as Pick
    from grader.core.kinds.plot import Plot as Plot
    from grader.core.kinds.select import Select as Select
    from grader.core.kinds.text import Text as Text
    from grader.core.kinds.true_false import TrueFalse as TrueFalse
    from grader.core.look_up import BinomialTable as BinomialTable
    from grader.core.look_up import CriticalTable as CriticalTable
    from grader.core.look_up import NormalTable as NormalTable
    from grader.core.rule import Rule as Rule
    from grader.core.step import Step as Step
    from grader.course.audit import audit as audit
    from grader.report.practice import Practice as Practice

_HOMES = {
    "BinomialTable": "core.look_up",
    "Block": "core.block",
    "Choice": "core.kinds.choice",
    "Columns": "core.data.own",
    "CriticalTable": "core.look_up",
    "Data": "core.data.choosing",
    "Dataset": "core.data.sources",
    "Decision": "core.blocks.decision",
    "Exercise": "core.exercise",
    "Function": "core.kinds.function",
    "Line": "core.blocks.line",
    "Logit": "core.blocks.model",
    "Match": "core.kinds.match",
    "Model": "core.blocks.model",
    "Moments": "core.blocks.moments",
    "Names": "core.data.choosing",
    "NormalTable": "core.look_up",
    "Option": "core.kinds.options",
    "Order": "core.kinds.order",
    "PValue": "core.kinds.p_value",
    "Pick": "core.kinds.pick",
    "Plot": "core.kinds.plot",
    "Practice": "report.practice",
    "Rule": "core.rule",
    "Select": "core.kinds.select",
    "Simulation": "core.data.sources",
    "Size": "core.data.choosing",
    "Some": "core.data.sources",
    "Step": "core.step",
    "TTest": "core.blocks.t_test",
    "Text": "core.kinds.text",
    "TrueFalse": "core.kinds.true_false",
    "audit": "course.audit",
    "fitted_once": "core.blocks.model",
    "formula": "core.data.formulas",
    "ols": "core.blocks.model",
    "term": "core.data.formulas",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    # On demand, so that `covary --help` and the sandbox import no more than they use.
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{_HOMES[name]}"), name)
