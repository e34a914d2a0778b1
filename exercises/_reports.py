"""Stories of two things that are correlated, though neither affects the other."""

from typing import NamedTuple

from exercises._samples import Words
from grader import Option


class Report(NamedTuple):
    cases: str
    a: str
    b: str
    third: str  # The common cause, or with `trend` something that is none.
    trend: bool  # The link is only the passing of time.
    why: str


# fmt: off
REPORTS = [
    Report("Over the weeks of one year on a stretch of coast", "ice-cream sales", "numbers of shark attacks",
           "the warmth of the weather", False,
           "Warm weather sells ice cream, and it also brings more people into the sea."),
    Report("Among the children at one primary school on one day", "shoe sizes", "reading scores",
           "the age of the child", False,
           "Older children have larger feet, and they have also had more practice at reading."),
    Report("Across the towns of one country in one year", "numbers of bakeries", "numbers of bicycle thefts",
           "the population of the town", False,
           "A larger town has more of nearly everything. Rates per person would be a fairer comparison."),
    Report("In one country's yearly figures from 1995 to 2020", "avocado imports", "mobile phone contracts",
           "the rainfall of the year", True,
           "Any two series that grow over the same years are correlated. Compare their yearly changes instead."),
    Report("In worldwide yearly figures from 2000 to 2019", "numbers of wind turbines", "numbers of people over 100",
           "the windiness of the year", True,
           "Both rose through those years, and any two rising series are correlated, related or not."),
]
# fmt: on


def reasons(report: Words) -> list[Option]:
    def causes(name: str, cause: str, effect: str) -> Option:
        return Option(
            name,
            f"Higher {cause} lead to higher {effect}.",
            f"The {cause} are the cause.",
            f"A rise in {cause} causes a rise in the other variable.",
        )

    a, b, third = report["a"], report["b"], report["third"]
    return [
        causes("a_causes_b", a, b),
        causes("b_causes_a", b, a),
        Option(
            "third",
            f"Both variables rise when {third} rises.",
            f"The cause is {third}.",
            f"Both {a} and {b} depend on {third}.",
            was=f"Each of the two goes up with {third}.",
        ),
        Option(
            "trend",
            "Each of the two has grown over recent decades.",
            "The passing of the years is what links them.",
            f"Both {a} and {b} have risen over the decades.",
        ),
    ]
