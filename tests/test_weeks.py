"""The weekly assignments that `covary init` writes."""

import pytest

from grader.core.audit.students import handed_in, solve
from grader.core.marking import mark_question
from grader.course.scaffold import lay_out
from grader.deliver.generate import Generation
from grader.people import Student


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    lay_out(root := tmp_path_factory.mktemp("term"), "https://git.example.edu/covary")
    return root


@pytest.mark.parametrize("week", range(1, 13))
def test_a_week_generates_at_its_stated_length_and_its_answers_are_right(course, week):
    name = f"week{week:02}"
    generation = Generation(course / f"{name}.toml", [Student("s1", "")], course / name, "test")
    list(generation.run())
    sheet = generation.sheet
    assert (sheet.key.assignment.name, sheet.total) == (name, 30)
    variants = sheet.variants("s1")
    assert 15 <= sum(len(variant.parts) for variant in variants) <= 30
    for variant in variants:
        verdicts = mark_question(variant, handed_in(variant, solve(variant)))
        assert {verdict.status for verdict in verdicts.values()} <= {"correct", "pending"}
