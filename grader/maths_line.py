"""MathML as a line of ordinary HTML, for places that strip it."""

import html
import re
from xml.etree import ElementTree

_FORMULA = re.compile(r"<math[ >].*?</math>", re.DOTALL)
_SHAPES = {
    "msub": "{0}<sub>{1}</sub>",
    "msup": "{0}<sup>{1}</sup>",
    "msubsup": "{0}<sub>{1}</sub><sup>{2}</sup>",
    "munder": "{0}<sub>{1}</sub>",
    "munderover": "{0}<sub>{1}</sub><sup>{2}</sup>",
    "mover": "{0}<sup>{1}</sup>",
    "mroot": "<sup>{1}</sup>√({0})",
}
# As `maths` draws them. Its bar is a space with a border.
_ACCENTS = {" ": "\N{COMBINING MACRON}", "\u02c6": "\N{COMBINING CIRCUMFLEX ACCENT}", "\u02dc": "\N{COMBINING TILDE}"}


def in_one_line(markup: str) -> str:
    return _FORMULA.sub(lambda formula: _written(formula[0]), markup)


def _written(formula: str) -> str:
    try:
        return _line(ElementTree.fromstring(formula))
    except ElementTree.ParseError:  # TeX can carry a bare & or < through the converter.
        return html.escape(html.unescape(re.sub(r"</?m\w*[^<>]*>", "", formula)))


def _line(element: ElementTree.Element) -> str:
    pieces, text = list(map(_line, element)), html.escape(element.text or "")
    if element.tag == "mspace":
        return " "
    if element.tag == "mo" and element.text in tuple("=+−×≈≤≥<>") and element.get("form") != "prefix":
        return f" {text} "
    if element.tag == "mover" and pieces[-1] in _ACCENTS:
        return re.sub(r"(?<=[^\W\d])(?![^<]*>)(?!\w*;)", _ACCENTS[pieces[-1]], pieces[0])
    if element.tag == "mfrac":
        return (" choose " if element.get("linethickness") == "0" else "/").join(map(_bracketed, pieces))
    if element.tag == "msqrt":
        return f"√{_bracketed(''.join(pieces))}"
    return _SHAPES[element.tag].format(*pieces, "", "") if element.tag in _SHAPES else text + "".join(pieces)


def _bracketed(piece: str) -> str:
    return piece if re.fullmatch(r"[\d.]+|\w", piece) else f"({piece})"
