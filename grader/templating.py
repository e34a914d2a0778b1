"""Jinja templates and Markdown, for notebooks and pages."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

from grader.errors import InputError
from grader.maths import font_style, mathml
from grader.paths import BUILTIN

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FONT_GOES_HERE = "<!-- The maths font, if there is a formula above. -->"

_TAGS = set(
    """p br em strong code pre ul ol li blockquote hr table thead tbody tr th td div span wbr math mrow mi mn mo mtext
    mspace mfrac msqrt mroot msub msup msubsup mover munder munderover mtable mtr mtd mstyle""".split()  # noqa: SIM905
)
_MATHS_ATTRIBUTES = {"displaystyle", "mathvariant", "stretchy", "form", "accent", "width", "linethickness", "style"}
_ACCENT_STYLES = {"border-top", "font-weight"}


def render(name: str, course: Path | None = None, /, **context: Any) -> str:
    return "".join(stream(name, course, **context))


def stream(name: str, course: Path | None = None, /, **context: Any) -> Iterator[str]:
    """A template of the course's own, or else the built-in one of that name."""
    has_maths = False
    try:
        for piece in environment(course).get_template(name).generate(context):
            has_maths = has_maths or "<math " in piece
            # Not the piece's own `replace`: that of markup would escape the whole font, each time.
            yield str.replace(piece, FONT_GOES_HERE, font_style() if has_maths else "")
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.message}") from error
    except jinja2.TemplateError as error:
        raise InputError(f"template {name}: {error.message}") from error


@cache
def environment(course: Path | None = None) -> jinja2.Environment:
    folders = [folder / "templates" for folder in (course, BUILTIN) if folder]
    found = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=jinja2.select_autoescape(["html", "xml"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    found.filters.update(markdown=markdown, text=as_text, points=lambda score: f"{round(score, 2) + 0.0:g}")
    found.filters.update(students_markdown=students_markdown)
    return found


def as_text(text: Any) -> str:
    """Text made safe for Markdown: it can start no markup, HTML, maths or new line."""
    # Jupyter looks for maths before it reads escapes, so a dollar sign also needs an element of its own.
    signs = r"[\\`*\[\]<>&|~#$]|(?<![^\W_])_|_(?![^\W_])"  # An underscore inside a word starts nothing.
    escaped = re.sub(signs, lambda found: f"&#{ord(found[0])};", " ".join(str(text).split()))
    return escaped.replace("&#36;", "<span>&#36;</span>")


@lru_cache(maxsize=4096)
def markdown(text: str, inline: bool = False) -> Markup:
    """An author's Markdown as HTML. Maths becomes MathML, which needs no script and no network."""
    return Markup(_parser().renderInline(text) if inline else _parser().render(text))


@lru_cache(maxsize=256)  # Much of a notebook's text is everyone's.
def students_markdown(text: str) -> Markup:
    """A student's Markdown and maths as HTML. Their own HTML stays text, and nothing is linked or fetched."""
    import nh3

    page = _students_parser().render(text)
    # TeX can carry markup and styles through the converter.
    allowed = {"*": _MATHS_ATTRIBUTES}
    return Markup(nh3.clean(page, tags=_TAGS, attributes=allowed, filter_style_properties=_ACCENT_STYLES))


@cache
def _students_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    parser.disable(["link", "image", "autolink", "reference", "lheading"])
    # The page has headings of its own.
    parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
    parser.add_render_rule("heading_close", lambda *_: "</strong></p>")
    # Students also write of $5 and $10.
    return parser.use(dollarmath_plugin, renderer=_maths, double_inline=True, allow_space=False, allow_digits=False)


def _maths(source: str, options: dict[str, Any]) -> str:
    return mathml(source, options["display_mode"])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    return MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_maths, double_inline=True)
