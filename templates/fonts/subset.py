"""Makes covary-math.woff2: python subset.py path/to/latinmodern-math.otf. It needs fonttools and brotli."""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

RANGES = [
    (0x20, 0x7E),  # ASCII
    (0x1D434, 0x1D467),  # Italic Latin letters, apart from h, which is among the signs
    (0x1D6FC, 0x1D716),  # Italic Greek small letters
]
SIGNS = "ℎ𝜙ΓΔΘΛΠΣΦΩ𝛥𝛴\u00a0°±·×÷¯ˆ˜‖′…→⇒∈∏∑−∓∗∝√∞∣∼≈≠≡≤≥⋅⋯"

font = TTFont(sys.argv[1], recalcTimestamp=False)
subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, desubroutinize=True))
subsetter.populate(unicodes=[code for first, last in RANGES for code in range(first, last + 1)], text=SIGNS)
subsetter.subset(font)

# The licence asks that a changed font has another name.
for record in font["name"].names:
    if record.nameID in (1, 4, 6):
        record.string = "CovaryMath"
    elif record.nameID == 3:
        record.string = "A subset of Latin Modern Math 1.959, https://ctan.org/pkg/lm-math"
outlines = font["CFF "].cff
outlines.fontNames[0] = outlines[0].FullName = outlines[0].FamilyName = "CovaryMath"
font.flavor = "woff2"
font.save(Path(__file__).with_name("covary-math.woff2"))
