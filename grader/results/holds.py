"""Why a score is held, and what releases it."""

from msgspec import Struct

_LOOK = "Look at the notebook, then mark those parts or release the score in the marks file."
_OR_LOOK = f"Or: {_LOOK[0].lower()}{_LOOK[1:]}"
_SUPPLY = (
    "If it is the same for everyone, supply it with `files` in the assignment file, or in an Otter zip. "
    "A student's own goes in a folder with their notebook. Then grade again."
)
_RETYPE = "Correct the table and grade it again, or release the score in the marks file."
_ELSEWHERE = f"Their libraries may differ from yours, or they ran cells out of order. {_LOOK}"

# For each cause: its words with a subject and without, after a number of students; and the remedy.
_CAUSES = {
    "package": ("need {}", "need a package", "Install it, or name another Python with `--python`, and grade again."),
    "file": ("need the file {}", "need a file that was not handed in", _SUPPLY),
    "network": ("need {}", "need the network", _SUPPLY),
    "sandbox": ("met the sandbox at {}", "met the sandbox", f"If that is data, supply the file. {_LOOK}"),
    "limit": ("passed {}", "passed a limit", f"Raise the limit and grade again. {_OR_LOOK}"),
    "supplied": ("are off with the supplied {}, which may differ from their own", "", _LOOK),
    "crash": ("", "crashed or ended Python", _LOOK),
    "keyboard": ("", "typed values at an input() prompt", _LOOK),
    "command": ("need the command {}", "need a command", _LOOK),
    "ran_for_student": (
        "had a cell that ran for them, and fails here with {}",
        "had a cell that ran for them, and fails here",
        _ELSEWHERE,
    ),
    "own_path": (
        "",
        "used Colab or a folder of their own",
        f"That fails under Otter too. Correct the line in the submission, and grade again. {_OR_LOOK}",
    ),
    "manual": (
        "had questions that Otter leaves to a person ({} in the notebook)",
        "had questions that Otter leaves to a person",
        "Grade again with the points of each, as in `--manual-points 2,3`, or with 0 if you mark them elsewhere.",
    ),
    "saved_answer": ("", "saved a right answer, but got another here", _ELSEWHERE),
    "changed": (
        "",
        "changed an answer after a person had marked it",
        "Look again, and give a new mark.",
    ),
    "work_replaced": (
        "",
        "had their work replaced by a blank notebook, or by one that is not theirs",
        "Put the right file back and grade again, or release the score in the marks file.",
    ),
    "variant_lost": (
        "",
        "answered a replaced variant that private/replaced no longer has",
        "Restore that folder and grade with `--rerun`, or set the total in the marks file.",
    ),
    "no_answers": ("", "showed work, but set no answer", _LOOK),
    "no_column": (
        "had no column for {}, or one that is empty all the way down",
        "",
        "Fill it in, with - for no answer, and grade the table again. If it was not asked, `drop` the part.",
    ),
    "cell": ("had {} in the table", "", _RETYPE),
    "rows": ("had {}", "", _RETYPE),
    "code": ("had {} in the table", "", _RETYPE),
}


class Hold(Struct, frozen=True, omit_defaults=True):
    cause: str
    subject: str = ""  # The package, file, address, limit or error.
    parts: list[str] = []  # The variables whose marks are in doubt. Empty if it concerns the whole.

    @property
    def may_pass(self) -> bool:
        """Whether the same notebook may fare better here next time. A changed limit makes another job anyway."""
        return self.cause in ("package", "file", "network", "sandbox", "crash", "ran_for_student", "saved_answer")


def describe(cause: str, subject: str, students: int) -> str:
    """Such as "14 need stargazer"."""
    with_subject, without, _ = _CAUSES[cause]
    words = with_subject.format(subject) if subject and with_subject else without
    return f"{students} {_singular(words) if students == 1 else words}"


def _singular(words: str) -> str:
    verb, space, rest = words.partition(" ")
    return {"need": "needs", "are": "is"}.get(verb, verb) + space + rest


def remedy(cause: str) -> str:
    return _CAUSES[cause][2]
