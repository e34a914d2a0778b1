"""A quiz as plain data and HTML, and what each format has to say about it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from grader.core.accepted import Choices, Numbers

FILE_LINK = "attached:"  # Before a file's name in `src` or `href`.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Field:
    """One part of one variant."""

    part: str
    prompt: str  # With the options or statements.
    hint: str  # How to type each number, as plain text.
    weight: float
    accepted: Numbers | Choices
    advice: Mapping[str, str]  # For each diagnosis.
    rows: Sequence[str] = ()  # A table's labels.
    columns: Sequence[str] = ()


@dataclass(frozen=True)
class Item:
    """What the platform calls a question."""

    exercise: str
    index: int  # Among the exercise's variants, from 0.
    code: str  # Unique to this item.
    text: str
    fields: list[Field]
    solution: str
    files: Mapping[str, bytes]


@dataclass(frozen=True)
class Group:
    """Each student gets one of its items."""

    title: str
    points: float
    items: list[Item]


class Format:
    suffix: str
    keeps_parts_together: bool
    next_steps: str

    def obstacle(self, item: Item, field: Field) -> str:
        """Why the platform would mark the part wrongly, to follow "because". Empty if it would not."""
        raise NotImplementedError

    def difference(self, field: Field) -> str:
        """How the platform asks or credits the part otherwise than the marker. Empty if it does not."""
        raise NotImplementedError

    def write(self, path: Path, name: str, title: str, groups: Iterable[Group]) -> None:
        raise NotImplementedError


def files_in(html: str, item: Item) -> dict[str, bytes]:
    return {name: content for name, content in item.files.items() if f'="{FILE_LINK}{quote(name)}"' in html}


def with_links(html: str, prefix: str) -> str:
    return html.replace(f'="{FILE_LINK}', f'="{prefix}')


def has_one_right_answer(choices: Choices) -> bool:
    return sum(verdict.credit == 1 for verdict in choices.verdicts.values()) == 1


def mixed_orders(numbers: Numbers) -> str:
    """An obstacle wherever each box is marked alone."""
    orders = {tuple(entry.value for entry in route) for route in numbers.routes}
    if len(orders) == len({tuple(sorted(order)) for order in orders}):
        return ""
    return "its numbers are right in several orders, so one box would accept another's"


def add(parent: ElementTree.Element, path: str, text: Any = None, /, **attributes: str) -> ElementTree.Element:
    """New elements, each inside the last, as in `name/text`. The innermost gets the text and attributes."""
    for tag in path.split("/"):
        parent = ElementTree.SubElement(parent, tag)
    parent.text = None if text is None else str(text)
    parent.attrib.update(attributes)
    return parent


def as_xml(element: ElementTree.Element) -> str:
    return _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(element, encoding="unicode")) + "\n"
