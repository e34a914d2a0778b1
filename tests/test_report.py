"""The class's figures before marking, and who needs attention."""

from grader.report.attention import Row, concerns
from grader.report.tally import Tally, percent_so_far
from grader.results.finding import PartResult
from grader.results.holds import Hold
from grader.results.result import Result
from grader.templating import students_markdown


def result(student, computed, written="pending", **more):
    parts = [
        PartResult("q1", "mean", "correct" if computed == 8 else "wrong", computed, 8),
        PartResult("q1", "why", written, 2 * (written == "correct"), 2, written=True),
    ]
    return Result("graded", 10, parts, student=student, **more)


def tally_of(results):
    tally = Tally()
    for each in results:
        tally.add(each)
    return tally


def test_an_unmarked_answer_is_no_zero():
    tally = tally_of([result("a", 8), result("b", 6), result("blank", 8, "missing")])
    assert tally.percents == [100, 75, 80]
    assert tally.headline == "3 graded. Mean 85.0%, median 80.0% of what is marked. 2 answers are not yet marked."
    assert (tally.parts["q1", "why"].facility, tally.parts["q1", "why"].unmarked) == (None, 2)


def test_once_all_is_marked_the_figures_are_plain():
    tally = tally_of([result("a", 8, "correct"), result("blank", 8, "missing")])
    assert tally.headline == "2 graded. Mean 90.0%, median 90.0%."
    assert tally.parts["q1", "why"].facility == 0.5


def test_a_penalty_keeps_its_share_and_a_total_set_by_a_person_stands():
    assert percent_so_far(result("late", 8, penalty=1)) == 90
    assert tally_of([result("settled", 8, override=5)]).headline == "1 graded. Mean 50.0%, median 50.0%."


def test_with_nothing_marked_there_is_no_mean():
    essay = Result("graded", 2, [PartResult("q1", "why", "pending", 0, 2, written=True)], student="a")
    assert tally_of([essay]).headline == "1 graded. 1 answer is not yet marked."


def test_everyone_who_needs_attention_is_listed_with_a_next_step():
    results = [
        *(result(f"copy{number}", 8, flags=["similar_text"]) for number in range(30)),
        result("weak", 3),
        result("enough so far", 3.5),
        result("held", 0, holds=[Hold("package", "stargazer")], flags=["held"]),
        result("late", 8, flags=["late"]),
        Result("absent", 10, student="away"),
        Result("unreadable", 10, student="pdf"),
    ]
    found = concerns(list(map(Row.of, results)), tally_of(results), set())
    assert {each.label: [row.student for row in each.rows] for each in found if each.step} == {
        "held": ["held"],
        "unreadable": ["pdf"],
        "absent": ["away"],
        "weak": ["weak"],
        "similar_text": [f"copy{number}" for number in range(30)],
    }


def test_a_students_aligned_working_is_drawn_in_rows():
    assert students_markdown(r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$").count("<mtr>") == 2


def test_a_slip_counts_once_and_advice_in_one_students_words_is_known_as_such():
    tally = Tally()
    for student, story in (("a", "rain"), ("b", "wages")):
        slips = [("by_n", "Use n - 1."), ("by_n", "Use n - 1."), ("x_on_y", f"Predict {story}.")]
        tally.add(Result("graded", 3, [PartResult("q1", "p", "wrong", 0, 1, *slip) for slip in slips], student=student))
    assert tally.slips == {("q1", "by_n"): 2, ("q1", "x_on_y"): 2}
    assert tally.personal == {("q1", "x_on_y")}
