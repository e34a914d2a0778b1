"""The zip of feedback files that Canvas or Moodle hands back to students."""

import io
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.errors import InputError
from grader.files import read_bytes, replacing
from grader.results.result import Result

MOST_FEEDBACK_BYTES = 100_000_000
_ADDRESS = {"canvas": "canvas_file", "moodle": "moodle_folder"}
PLATFORMS = tuple(_ADDRESS)


def write_feedback_zip(platform: str, results: Iterable[Result], feedback_dir: Path, out: Path) -> list[str]:
    """Returns notices. With no submission from that platform, there is no zip to write."""
    if platform not in _ADDRESS:
        raise InputError(f"There is no feedback zip for {platform!r}. Choose from {', '.join(PLATFORMS)}.")
    handed_in = {
        result.student: result.platform.get(_ADDRESS[platform], "") for result in results if result.status != "absent"
    }
    if not any(handed_in.values()):
        return [f"No feedback zip: the submissions did not come from a {platform.title()} download."]
    left_out = []
    with replacing(out) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as archive:
        for student, address in handed_in.items():
            if not address or (platform == "canvas" and not address.lower().endswith((".ipynb", ".zip", ".html"))):
                left_out.append(student)
                continue
            page = read_bytes(feedback_dir / f"{student}.html", MOST_FEEDBACK_BYTES)
            if platform == "moodle":
                archive.writestr(f"{address}/feedback.html", page)
            else:
                archive.writestr(address, _in_format_of(address.lower(), page))
    return [f"Send feedback by hand to {', '.join(left_out)}: the zip cannot carry theirs."] if left_out else []


def _in_format_of(name: str, page: bytes) -> str | bytes:
    """Canvas gives the feedback the name of the student's own file, so it must be of the same kind."""
    if name.endswith(".ipynb"):
        from grader.report.feedback import feedback_notebook

        return feedback_notebook(page.decode())
    if name.endswith(".html"):
        return page
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr("feedback.html", page)
    return packed.getvalue()
