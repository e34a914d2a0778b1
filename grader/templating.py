"""Jinja templates and Markdown, for notebooks and pages."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup, escape

from grader.errors import InputError
from grader.paths import BUILTIN

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Matches a formula as `mathml` draws it, with its TeX as the first group.
DRAWN_MATHS = r'<math [^>]*alttext="([^"]*)"(?s:.*?)</math>'


def render(name: str, course: Path | None = None, /, **context: Any) -> str:
    return "".join(stream(name, course, **context))


def stream(name: str, course: Path | None = None, /, **context: Any) -> Iterator[str]:
    """A template of the course's own, or else the built-in one of that name."""
    try:
        yield from environment(course).get_template(name).generate(context)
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


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def maths(source: str, options: dict[str, Any]) -> str:
        return mathml(source, options["display_mode"])

    return MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=maths, double_inline=True)


@lru_cache(maxsize=4096)
def mathml(source: str, block: bool) -> str:
    from latex2mathml.converter import convert

    try:
        drawn = convert(source, display="block" if block else "inline")
    except Exception:  # A formula that cannot be drawn must not cost a student their feedback.
        return f'<code class="bad-maths">{escape(source)}</code>'
    drawn = drawn.replace("<math ", f'<math alttext="{escape(source)}" ', 1)
    drawn = _accented(drawn)
    # Browsers space these as a subtraction and a product, unless they are told.
    drawn = re.sub(r"(&#x(?:0003D|00028|02248);</mo>)<mo>(?=&#x02212;)", r'\1<mo form="prefix">', drawn)
    return re.sub(r"<mi>(ln|log|exp|cos|arccos)</mi>(?=<m[in]>)", r'<mo lspace=".1em" rspace=".17em">\1</mo>', drawn)


def _accented(drawn: str) -> str:
    """A font's own bar is a hairline that merges with the letter, and its hat and tilde float or sprawl."""
    bar = '<mspace width=".6em" style="border-top:.07em solid;margin:0 0 .1em .15em"/>'
    drawn = drawn.replace('<mo stretchy="true">&#x000AF;</mo></mover>', f"{bar}</mover>")
    for sign, accent in (("&#x0005E;", "&#x002C6;"), ("&#x0007E;", "&#x002DC;")):
        raised = f'<mo stretchy="false" style="font-weight:bold;margin:0 0 .08em .1em">{accent}</mo>'
        over_a_letter = rf"<mover[^>]*>(<mi>[^<]*</mi>|<mrow><mi>[^<]*</mi></mrow>)<mo[^>]*>{sign}</mo>"
        drawn = re.sub(over_a_letter, rf'<mover accent="true">\1{raised}', drawn)
    return drawn
