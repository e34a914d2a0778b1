"""TeX as MathML that needs no script, no network and no installed font, and that wraps on a narrow screen."""

import base64
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from markupsafe import escape

from grader.paths import BUILTIN

# Matches a formula as `mathml` draws it, with its TeX as the first group.
DRAWN_MATHS = r'<math [^>]*alttext="([^"]*)"(?s:.*?)</math>(?!<wbr>)'
SHORTEST_PIECE = 5  # Letters, digits and signs.

_TAG = re.compile(r"<(/?)m\w+[^>]*?(/?)>")
_SIGN = re.compile(r"&#\w+;|\S")
# After a relation, a plus, a minus, a times sign, a slash, a comma or a wide space.
_BREAK_AFTER = re.compile(
    r'<mo>&#x(?:0003[CDE]|02248|0226[045]|0002[BCF]|02212|000D7);</mo>|<mspace width="[12]em" ?/>'
)


@cache
def font_style() -> str:
    font = base64.b64encode((BUILTIN / "templates/fonts/covary-math.woff2").read_bytes()).decode()
    return f"<style>@font-face {{ font-family: CovaryMath; src: url(data:font/woff2;base64,{font}); }}</style>"


@lru_cache(maxsize=4096)
def mathml(source: str, block: bool) -> str:
    from latex2mathml.converter import convert

    try:  # The converter knows `aligned` only by another name.
        drawn = convert(source.replace("{aligned}", "{align*}"), display="block" if block else "inline")
    except Exception:  # A formula that cannot be drawn must not cost a student their feedback.
        return f'<code class="bad-maths">{escape(source)}</code>'
    drawn = _accented(drawn.partition("<mrow>")[2].rpartition("</mrow>")[0])
    # Browsers space these as a subtraction and a product, unless they are told.
    drawn = re.sub(r"(&#x(?:0003D|00028|02248);</mo>)<mo>(?=&#x02212;)", r'\1<mo form="prefix">', drawn)
    drawn = re.sub(r"<mi>(ln|log|exp|cos|arccos)</mi>(?=<m[in]>)", r'<mo lspace=".1em" rspace=".17em">\1</mo>', drawn)
    start = '<math displaystyle="true"' if block else "<math"
    pieces = f"</math><wbr>{start}>".join(f"<mrow>{piece}</mrow>" for piece in _in_pieces(drawn))
    return f'{start} alttext="{escape(source)}">{pieces}</math>'


def _accented(drawn: str) -> str:
    """A font's own bar is a hairline that merges with the letter, and its hat and tilde float or sprawl."""
    bar = '<mspace width=".6em" style="border-top:.07em solid;margin:0 0 .1em .15em"/>'
    drawn = drawn.replace('<mo stretchy="true">&#x000AF;</mo></mover>', f"{bar}</mover>")
    for sign, accent in (("&#x0005E;", "&#x002C6;"), ("&#x0007E;", "&#x002DC;")):
        raised = f'<mo stretchy="false" style="font-weight:bold;margin:0 0 .08em .1em">{accent}</mo>'
        over_a_letter = rf"<mover[^>]*>(<mi>[^<]*</mi>|<mrow><mi>[^<]*</mi></mrow>)<mo[^>]*>{sign}</mo>"
        drawn = re.sub(over_a_letter, rf'<mover accent="true">\1{raised}', drawn)
    return drawn


def _in_pieces(row: str) -> list[str]:
    """Browsers break no line inside a formula, so each piece becomes a formula of its own."""
    pieces, length, after_operand = [""], 0, False
    for element in _elements(row):
        is_operator = bool(_BREAK_AFTER.fullmatch(element))
        if is_operator and after_operand and length >= SHORTEST_PIECE:
            # At the end of a row it would lose its spacing.
            pieces[-1] += element.replace("<mo>", '<mo form="infix">')
            pieces.append("")
            length = 0
        else:
            pieces[-1] += element
            length += len(_SIGN.findall(_TAG.sub("", element)))
        after_operand = not is_operator and not element.endswith("&#x00028;</mo>")
    return list(filter(None, pieces)) or [""]


def _elements(row: str) -> Iterator[str]:
    start = depth = 0
    for tag in _TAG.finditer(row):
        depth += -1 if tag[1] else 0 if tag[2] else 1
        if depth == 0:
            yield row[start : tag.end()]
            start = tag.end()
    yield row[start:]
