"""The images that a saved notebook holds. Their bytes are untrusted."""

import base64
import binascii
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct, field

from grader.intake.notebook import Cell

_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/]+")


class _Bundle(Struct):
    png: str | list[str] = field(default="", name="image/png")
    jpeg: str | list[str] = field(default="", name="image/jpeg")
    gif: str | list[str] = field(default="", name="image/gif")
    webp: str | list[str] = field(default="", name="image/webp")

    @property
    def encoded(self) -> str:
        return "".join(self.png or self.jpeg or self.gif or self.webp)


class _Output(Struct):
    data: _Bundle = field(default_factory=_Bundle)


def shown_by(cell: Cell) -> Iterator[bytes]:
    """In a code cell's saved outputs."""
    with suppress(msgspec.DecodeError, UnicodeError):
        yield from _decoded([output.data.encoded for output in msgspec.json.decode(cell.outputs, type=list[_Output])])


def pasted_in(cell: Cell) -> Iterator[bytes]:
    """In a text cell."""
    yield from _decoded(cell.pasted)
    with suppress(msgspec.DecodeError, UnicodeError):
        attached = msgspec.json.decode(cell.attachments, type=dict[str, _Bundle])
        yield from _decoded([bundle.encoded for bundle in attached.values()])


def images_of(cells: Iterable[Cell], source: Callable[[Cell], Iterator[bytes]]) -> list[bytes]:
    """In order, and each once."""
    return list(dict.fromkeys(image for cell in cells for image in source(cell)))


def _decoded(texts: list[str]) -> Iterator[bytes]:
    for text in filter(None, texts):
        with suppress(binascii.Error):
            yield base64.b64decode(_NOT_BASE64.sub("", text) + "==")
