"""A wheel of the Covary that is running, made from its installed files. It needs no checkout and no network."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

from grader.paths import BUILTIN, CODE_FOLDERS, PACKAGE

BANK_FOLDERS = (*CODE_FOLDERS, "templates")


def files_in(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        relative = file.relative_to(folder)
        if file.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in relative.parts):
            yield f"{prefix}/{relative.as_posix()}", file.read_bytes()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes for the same files. Scripts are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system, info.external_attr = 3, (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def build_wheel() -> tuple[str, bytes]:
    """Its file name and contents."""
    installed = metadata.distribution("covary")
    stem = f"covary-{installed.version}"
    files = dict(files_in(PACKAGE, "grader"))
    for folder in BANK_FOLDERS:
        files.update(files_in(BUILTIN / folder, f"grader/builtin/{folder}"))
    for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{stem}.dist-info/{name}"] = text.encode()
    record, listing = f"{stem}.dist-info/RECORD", io.StringIO()
    rows = [(name, f"sha256={_checksum(data)}", len(data)) for name, data in files.items()]
    csv.writer(listing, lineterminator="\n").writerows([*rows, (record, "", "")])
    return f"{stem}-py3-none-any.whl", zipped(files | {record: listing.getvalue().encode()})


def _checksum(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
