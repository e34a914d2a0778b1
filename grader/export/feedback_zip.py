"""The zip of feedback files that a platform hands back to students."""

import io
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.files import read_bytes, replacing
from grader.platforms.base import Platform
from grader.report.feedback import feedback_notebook
from grader.results.result import Result

MOST_FEEDBACK_BYTES = 100_000_000


def write_feedback_zip(platform: Platform, results: Iterable[Result], feedback_dir: Path, out: Path) -> list[str]:
    """Returns notices. With no submission from that platform, there is no zip to write."""
    if not platform.feedback_upload:
        return []
    names = {result.student: platform.feedback_name(result.platform) for result in results if result.status != "absent"}
    if not any(names.values()):
        return [f"No feedback zip: no submission came from the download of a {platform.name.title()} assignment."]
    left_out = []
    with replacing(out) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as archive:
        for student, name in names.items():
            if name.lower().endswith((".ipynb", ".zip", ".html")):
                page = read_bytes(feedback_dir / f"{student}.html", MOST_FEEDBACK_BYTES)
                archive.writestr(name, _in_format_of(name.lower(), page))
            else:
                left_out.append(student)
    by_hand = [f"Send feedback by hand to {', '.join(left_out)}: the zip cannot carry theirs."] if left_out else []
    return [platform.feedback_upload, *by_hand]


def _in_format_of(name: str, page: bytes) -> str | bytes:
    if name.endswith(".ipynb"):
        return feedback_notebook(page.decode())
    if name.endswith(".html"):
        return page
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr("feedback.html", page)
    return packed.getvalue()
