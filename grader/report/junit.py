"""Results as JUnit XML, which CI systems display: a suite for each student, and a case for each part."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from xml.sax.saxutils import quoteattr

from grader.results.result import Result

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OF_PART = dict.fromkeys(("wrong", "partial", "missing", "unreadable"), "failure") | {"pending": "skipped"}
_OF_SUBMISSION = {"absent": "skipped", "unreadable": "error", "failed": "error"}


def junit(results: Iterable[Result], title: str) -> Iterator[str]:
    """In pieces, since a tree of a large class would not fit in memory."""
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name={_quoted(title)}>\n'
    for result in results:
        cases = [
            (f"{part.question}.{part.part}", _OF_PART.get(part.status), f"{part.status} {part.diagnosis}".strip())
            for part in result.parts
        ] or [("submission", _OF_SUBMISSION.get(result.status), result.problem or result.status)]
        outcomes, student = [outcome for _, outcome, _ in cases], _quoted(result.student)
        yield (
            f'<testsuite name={student} tests="{len(cases)}" failures="{outcomes.count("failure")}" '
            f'errors="{outcomes.count("error")}" skipped="{outcomes.count("skipped")}">\n'
        )
        for name, outcome, message in cases:
            body = f"<{outcome} message={_quoted(message)}/>" if outcome else ""
            yield f"<testcase classname={student} name={_quoted(name)}>{body}</testcase>\n"
        yield "</testsuite>\n"
    yield "</testsuites>\n"


@lru_cache(maxsize=4096)
def _quoted(text: str) -> str:
    return quoteattr(_NOT_IN_XML.sub("\ufffd", text))
