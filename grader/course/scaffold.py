"""Laying out a course repository, whose pipelines grade on every push."""

import json
import shlex
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from grader.errors import InputError
from grader.files import read_bytes, write
from grader.paths import BUILTIN

# The source has a file of its own, so that no YAML parser or shell ever reads it as code.
SOURCE_FILE = "ci/source.txt"
MOST_WHEEL_BYTES = 100_000_000

_FOLDER = BUILTIN / "templates" / "course"
_TEMPLATES = {
    "hw1.toml": "hw1.toml",
    "lesson1.toml": "lesson1.toml",
    "lesson2.toml": "lesson2.toml",
    **{file.name: file.name for file in sorted(_FOLDER.glob("week*.toml"))},
    "roster.csv": "roster.csv",
    "README.md": "README.md",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
    ".github/workflows/grade.yml": "github.yml",
    ".gitlab-ci.yml": "gitlab.yml",
    ".devcontainer/devcontainer.json": "devcontainer.json",
    "ci/grade.sh": "grade.sh",
    "ci/requirements.txt": "requirements.txt",
}
_SCHEMES = ("https", "http", "git+https", "git+http")
_ARCHIVES = (".whl", ".zip", ".tar.gz", ".tgz")


class _Source(NamedTuple):
    target: str  # What pip is given, in the repository's root.
    wheel: Path | None = None  # To be copied to `target`.
    checkout: str = ""  # Where the instructor must build `target` from.


def lay_out(folder: Path, source: str | None) -> list[str]:
    """Writes the files that are missing, and returns the lines to print."""
    chosen = _installed_source() if source is None else _stated_source(source.strip())
    files = {name: (_FOLDER / template).read_bytes() for name, template in _TEMPLATES.items()}
    files[SOURCE_FILE] = f"{chosen.target}\n".encode()
    files["submissions/hw1/.gitkeep"] = b""  # Git keeps no empty folder.
    if chosen.wheel:
        files[chosen.target] = read_bytes(chosen.wheel, MOST_WHEEL_BYTES)
    lines = []
    for name, content in files.items():
        path = folder / name
        if path.exists() or path.is_symlink():
            lines.append(f"Kept  {path}")
        else:
            write(path, content)
            lines.append(f"Wrote {path}")
    return [*lines, "", *_next_steps(folder, chosen, stated=source is not None)]


def _next_steps(folder: Path, chosen: _Source, stated: bool) -> list[str]:
    in_use = (folder / SOURCE_FILE).read_bytes().decode(errors="replace").strip()
    lines = [f"If you grade in CI or a dev container, it installs Covary from {in_use}, as {SOURCE_FILE} says."]
    if in_use != chosen.target:
        lines += [f"To use {chosen.target}, put it in that file."] if stated else []
    elif chosen.checkout and not (folder / chosen.target).exists():
        build = ["-m", "pip", "wheel", "--no-deps", "--wheel-dir", str(folder.absolute() / "ci"), chosen.checkout]
        lines += ["Only for that, build the wheel and commit it:", f"  {_python_command(build)}"]
    return [*lines, f"Keep {folder} from students: it will hold the answers. Its README.md has the next steps."]


def _python_command(words: list[str]) -> str:
    if sys.platform == "win32":  # PowerShell and cmd have no common way to quote a program's path.
        return subprocess.list2cmdline(["python", *words])
    return shlex.join([sys.executable, *words])


def _stated_source(source: str) -> _Source:
    if not source or not source.isprintable():
        raise InputError("--source: expected a URL or a path, on one line.")
    if "://" not in source:
        if local := _local(Path(source)):
            return local
        raise InputError(f"--source: {source!r} is not an https URL, a wheel or a checkout of Covary.")
    try:
        url = urlsplit(source)
    except ValueError as error:
        raise InputError(f"--source: not a URL ({error}).") from error
    if url.scheme not in _SCHEMES or not url.hostname or "@" in url.netloc:
        raise InputError(
            "--source: CI gets no credentials, so it needs an https URL without a user name or password. "
            "If the repository is private, name a wheel or your checkout."
        )
    is_git = not url.scheme.startswith("git+") and not url.path.endswith(_ARCHIVES)
    return _Source(f"git+{source}" if is_git else source)


def _installed_source() -> _Source:
    origin = json.loads(metadata.distribution("covary").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if url.scheme == "file" and (local := _local(Path(url2pathname(url.path)))):
        return local
    # A user name or a query shows that a login was needed, and CI has none.
    is_open = "@" not in url.netloc and not url.query and url.hostname not in ("localhost", "127.0.0.1", "::1")
    if url.scheme not in _SCHEMES or not is_open:
        return _to_build("PATH_TO_A_CHECKOUT_OF_COVARY")
    vcs, inner = origin.get("vcs_info"), origin.get("subdirectory")
    target = f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}" if vcs else origin["url"]
    return _Source(f"{target}#subdirectory={inner}" if inner else target)


def _local(path: Path) -> _Source | None:
    if path.suffix == ".whl" and path.is_file():
        return _Source(f"ci/{path.name}", wheel=path)
    is_sdist = path.name.endswith(_ARCHIVES) and path.is_file()
    return _to_build(str(path.resolve())) if is_sdist or (path / "pyproject.toml").is_file() else None


def _to_build(checkout: str) -> _Source:
    return _Source(f"ci/covary-{metadata.version('covary')}-py3-none-any.whl", checkout=checkout)
