"""The zip with which Moodle gives each student their own handout, as a feedback file."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.course.roster import Student
from grader.errors import InputError
from grader.files import replacing
from grader.intake.identity import Directory
from grader.intake.worksheet import read_worksheet
from grader.names import safe_name


def write_moodle_handouts(handouts_dir: Path, students: Sequence[Student], worksheet: Path, out: Path) -> list[str]:
    """Returns notices about anyone who gets no handout."""
    participants = read_worksheet(worksheet)
    owners = Directory(students).one_each([participant.person for participant in participants.values()])
    if not any(owners):
        raise InputError(f"{worksheet}: none of its participants is on the roster.")
    notices = []
    with replacing(out) as partial, ZipFile(partial, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for (number, (person, _)), student in zip(participants.items(), owners, strict=True):
            if student is None:
                notices.append(f"No handout for {person.name} (participant {number}): no single student fits.")
                continue
            folder = handouts_dir / student
            files = sorted(path for path in folder.rglob("*") if path.is_file())
            files = [path for path in files if "/." not in f"/{path.relative_to(folder).as_posix()}"]
            if not files:
                raise InputError(f"{folder}: no handout here. Generate the assignment again.")
            # Moodle splits the folder's name at "_", and older versions need the last one.
            address = f"{safe_name(person.name).replace('_', ' ')}_{number}_assignsubmission_file_"
            for path in files:
                archive.write(path, f"{address}/{path.relative_to(folder).as_posix()}")
    served = set(owners)
    return notices + [f"No handout for {s.id}: no single participant fits." for s in students if s.id not in served]
