"""One student's pictures: PNG files that are named by their contents, so that records need hold only the names."""

import base64
import hashlib
import io
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.files import write

MOST_IN_AN_ANSWER = 6
MOST_PIXELS = 25_000_000  # Of what is decoded. A larger photograph is decoded at a smaller scale.
LONGEST_SIDE = 1400  # Pixels, of what is kept.
FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


@dataclass(frozen=True)
class Pictures:
    folder: Path

    def add(self, image: bytes) -> str:
        """The name of an untrusted image's copy. Empty if it cannot be read within the limits."""
        if not (png := _reencoded(image)):
            return ""
        name = f"{hashlib.sha256(png).hexdigest()[:24]}.png"
        write(self.file(name), png)
        return name

    def add_some(self, images: Sequence[bytes]) -> list[str]:
        """The latest, and as many as one answer may have."""
        return list(dict.fromkeys(filter(None, map(self.add, images[-MOST_IN_AN_ANSWER:]))))

    def file(self, name: str) -> Path:
        return self.folder / name

    def is_wide(self, name: str) -> bool:
        """Too wide to be read beside another."""
        from PIL import Image

        with Image.open(self.file(name)) as picture:
            return picture.width > 1.8 * picture.height

    def addresses(self, names: Iterable[str]) -> list[str]:
        """For the `src` of images in a page that must stand alone."""
        files = filter(Path.is_file, map(self.file, names))
        return [_address(file.read_bytes()) for file in files]


def note_of_left_out(count: int) -> str:
    said = "1 more picture is" if count == 1 else f"{count} more pictures are"
    return f"{said} left out here. See the notebook itself." if count > 0 else ""


def address_of(image: bytes) -> str:
    """Of an untrusted image, without keeping it. Empty if it cannot be read within the limits."""
    return _address(png) if (png := _reencoded(image)) else ""


def _address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _reencoded(image: bytes) -> bytes:
    """Nothing of the original is left but its pixels."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(image), formats=FORMATS) as opened:
            opened.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            if opened.width * opened.height > MOST_PIXELS:
                return b""
            ImageOps.exif_transpose(opened, in_place=True)  # Phones store photographs on their side.
            picture = opened.convert("RGBA")
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    except Exception:  # Each decoder has errors of its own.
        return b""
    paper, file = Image.new("RGB", picture.size, "white"), io.BytesIO()
    paper.paste(picture, mask=picture)
    paper.quantize(256, Image.Quantize.FASTOCTREE).save(file, "png")
    return file.getvalue()
