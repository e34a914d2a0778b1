"""Dates as platforms write them in other languages."""

from datetime import datetime

import pytest

from grader.times import read_time


@pytest.mark.parametrize(
    ("text", "month"),
    [
        ("sexta-feira, 13 de novembro de 2026 às 21:05", 11),
        ("venerdì 13 febbraio 2026 alle ore 21:05", 2),
        ("13 févr. 2026, 21:05", 2),
        ("Fr., 13. Mrz 2026 um 21:05 Uhr", 3),
        ("13 ago 2026 9:05 p. m.", 8),
        ("piątek, 13 listopada 2026, 21:05", 11),
        ("subota, 13. listopada 2026., 21:05", 10),
        ("пятница, 13 марта 2026, 21:05", 3),
        ("13 Kasım 2026 Cuma, 21:05", 11),
    ],
)
def test_dates_in_other_languages(text, month):
    assert read_time(text) == datetime(2026, month, 13, 21, 5)


@pytest.mark.parametrize("text", ["13 listopada 2026, 21:05", "13 brumaire 2026"])
def test_a_month_is_not_guessed(text):
    with pytest.raises(ValueError, match="is not a date"):
        read_time(text)
