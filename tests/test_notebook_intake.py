"""Reading a notebook file, however odd or damaged."""

import json
import pickle
import random

import pytest

from grader.intake import notebook as limits
from grader.intake.codes import find_codes
from grader.intake.notebook import Unreadable, parse
from tests.platforms import notebook

SOURCE = "name = 'Zoë NaN \\ud800'\nq1_x = 2"
PLAIN = notebook(SOURCE)
ACCENTED = json.dumps(json.loads(PLAIN), ensure_ascii=False)


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        *(ACCENTED.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        PLAIN.replace(b'"outputs": []', b'"outputs": [NaN, -Infinity, "\\ud83d"]'),
        PLAIN.replace(b'"metadata": {}', b'"id": 7, "metadata": [1]'),
        PLAIN.replace(b'"metadata": {}', b'"metadata": {"a": 1e999, "b": ' + b"[" * 200 + b"]" * 200 + b"}"),
        json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": SOURCE.splitlines(True)}]}]}).encode(),
    ],
    ids=range(8),
)
def test_odd_but_sound_notebooks(data):
    parsed = parse(data)
    assert [(cell.kind, cell.source, cell.id, cell.metadata) for cell in parsed.cells] == [("code", SOURCE, "", {})]


def test_ids_and_metadata_are_kept_and_lone_surrogates_replaced():
    cell = {"cell_type": "raw", "id": "a", "source": "\ud800 😀", "metadata": {"tags": ["\udc00"]}}
    parsed = parse(json.dumps({"cells": [cell], "metadata": {"otter": {"OK_FORMAT": True}}}).encode())
    assert parsed == limits.Notebook([limits.Cell("raw", "� 😀", "a", {"tags": ["�"]})], {"otter": {"OK_FORMAT": True}})


def test_pictures_pasted_into_text_do_not_count_as_source():
    cell = {"cell_type": "markdown", "source": f"![](data:image/png;base64,{'A' * 6_000_000}) So."}
    assert parse(json.dumps({"cells": [cell]}).encode()).cells[0].source == "![](data:image/png;base64,) So."


@pytest.mark.parametrize(
    ("cause", "data"),
    {
        "empty": b"",
        "a PDF": b"%PDF-1.7",
        "a web page": b"\n<!DOCTYPE html>",
        "a script": b"import numpy",
        "cut short": PLAIN[:60],
        "merge conflict": b'{\n<<<<<<< HEAD\n"cells"',
        "no cells": b"{}",
        "not a Jupyter notebook": b'{"cells": 3}',
        "nested too deeply": b'{"x":' + b"[" * 100_000,
        "10,000 cells": notebook(*[""] * 10_001),
        "characters": notebook("#" * 5_000_001),
        "damaged": b'{"x": "' + b'\\"' * 500_000,
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(cause, data):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


def test_size_limit(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", len(PLAIN) - 1)
    with pytest.raises(Unreadable, match="larger than"):
        parse(PLAIN)


def test_damage_gives_a_clean_notebook_or_unreadable():
    rng = random.Random(1)
    pieces = [
        b"",
        b"NaN",
        b"null",
        b"\\ud800",
        b"\xff",
        b'"',
        b"[",
        b"{}",
        b"1e999",
        b"9" * 5000,
        b"\\",
        b"\0",
    ]
    whole = notebook("x = 1", "y", code="AB12-CD34").replace(b'"outputs"', b'"id": "a", "outputs"')
    outcomes = set()
    for _ in range(1500):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.choice([0, 1, 2, 6])] = rng.choice(pieces)
        try:
            parsed = parse(bytes(data))
        except Unreadable:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            "".join(cell.source + cell.id for cell in parsed.cells).encode()
            assert pickle.loads(pickle.dumps(parsed)) == parsed
    assert outcomes == {"read", "refused"}


def test_codes_are_found_once_in_order():
    cells = [
        "# Variant code AB12-CD34",
        "# Variant code: ZZ99-0000",
        "QQQQ-1111",
        "# Variant code AAAA-BBBBB",
    ]
    assert find_codes(parse(notebook(*cells, code="AB12-CD34"))) == ["AB12-CD34", "ZZ99-0000"]
