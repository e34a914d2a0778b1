"""Tables as people save them, and as Covary writes them."""

import math

import openpyxl
import pytest

from grader.errors import InputError
from grader.tables import has_headings, read_columns, read_table, write_csv
from tests.platforms import read_rows


def saved(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path):
    return read_table(path, has_headings(["id"]), "the columns id,name")


@pytest.mark.parametrize(
    "content",
    [
        'id,name\n00123,"Doe, Zoë"\n',
        "\ufeff ID ;Name\r\n\r\n00123;Doe, Zoë\r\n;\r\n",
        "id\tname\n00123\tDoe, Zoë\n".encode("utf-16"),
        "id|name\r00123|Doe, Zoë".encode("cp1252"),
        "sep=;\nStatistics, spring\n\nid;name;;\n00123;Doe, Zoë;;\n",
        'id, name\n="00123", "Doe, Zoë" \n',
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    table = read(saved(tmp_path, content))
    assert [(row.get(table.column("id")), row.get(table.column("name"))) for row in table.rows] == [
        ("00123", "Doe, Zoë")
    ]


def test_workbook_cells_read_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["Class list"], [], ["id", "name"], [123, "A"], [7.0, 2.5], ["007", None, "a note"]):
        sheet.append(row)
    sheet["A4"].number_format = "00000"
    book.save(tmp_path / "table.xlsx")
    assert read(tmp_path / "table.xlsx").rows == [(4, ["00123", "A"]), (5, ["7", "2.5"]), (6, ["007", ""])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,name\n1,"two\nlines"\n2,Doe, Jane\n', "line 4: 3 cells under 2 headings"),
        ('id,name\n1,"Doe\n2,Roe\n', "line 2: check the quotation marks"),
        ("", "no header row"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (b"PK\x03\x04cut short", "cannot be read as an .xlsx"),
        (bytes(range(256)), "not a table"),
        ("id,name\n1,Łukasz Nowak".encode("cp1250"), "'£ukasz' looks garbled.*CSV UTF-8"),
        ("id,name\n1,Paweł Nowak".encode("cp1250"), "looks garbled"),
        ("id,name\n1,Anna Dąbrowska".encode("cp1250"), "looks garbled"),
        ("id,name\n1,Иван Петров".encode("cp1251"), "CSV UTF-8"),
    ],
)
def test_bad_tables_name_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, content))


def test_written_text_is_never_a_formula_and_reads_back(tmp_path):
    texts = ["=1+1", "+cmd", "-x", "@SUM(A1)"]
    path = tmp_path / "out.csv"
    write_csv(path, ["id", *"abc"], iter([texts, [None, 2.0, 0.1 + 0.2, -1.5], ["Zoë", "-", "-2", " =x"]]))
    assert read_rows(path)[1:] == [
        [f"'{text}" for text in texts],
        ["", "2", "0.3", "-1.5"],
        ["Zoë", "-", "-2", "' =x"],
    ]
    assert read(path).rows[0].cells == texts


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = saved(tmp_path, "old")
    with pytest.raises(ZeroDivisionError):
        write_csv(path, ["x"], ([1 / x] for x in (1, 0)))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("Heights\nx,g\n1.500,a\n−2,b\n", {"x": [1.5, -2], "g": ["a", "b"]}),
        ("x;y\n1,5;1,234\n2;2,000\n", {"x": [1.5, 2], "y": [1.234, 2]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("```csv\nx,y\n１．５,2\n```\n".encode("utf-16"), {"x": [1.5], "y": [2]}),
        (',x,zip\n0,"1,234.5",01234\n1,2,99999\n', {"x": [1234.5, 2], "zip": ["01234", "99999"]}),
    ],
)
def test_data_columns(tmp_path, content, columns):
    assert read_columns(saved(tmp_path, content)) == columns


def test_blank_numbers_are_nan(tmp_path):
    x = read_columns(saved(tmp_path, "x,g\n1,a\n,b\nNA,c\n"))["x"]
    assert [math.isnan(value) for value in x] == [False, True, True]


@pytest.mark.parametrize("content", ["x;g\n1,234;a\n", "x;g\n1,5;a\n2.5;b\n", "x;y\n1.234;0,5\n"])
def test_an_unclear_decimal_mark_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="line 2: cannot tell the decimal mark"):
        read_columns(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("name", "encoding", "doubted"),
    [
        ("Zoë Müller", "cp1252", None),
        ("Jiří", "cp1250", "Jiøí"),
        ("Yılmaz", "cp1254", "Yýlmaz"),
        ("£uk", "utf-8", None),
    ],
)
def test_a_name_that_may_be_from_another_code_page_is_shown(tmp_path, caplog, name, encoding, doubted):
    assert read(saved(tmp_path, f"id,name\n1,{name}".encode(encoding))).rows[0].cells[1] == (doubted or name)
    assert (repr(doubted) in caplog.text) if doubted else not caplog.text


CASES = "a,1,20\nb,2,10\nc,4,40\nd,3,50\n"


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        (CASES + "Total,10,120\n", "line 6 (Total)"),
        (CASES + ",TOTAL:,120\n", "line 6 (TOTAL:)"),
        ("Grand total (n=4),10,30\n" + CASES + "Mean,2.5,30\n", "line 2 (Grand total (n=4)), line 7 (Mean)"),
        (CASES + ",10,120\n", "line 6 (10)"),
        ("World,10,120\n" + CASES, "line 2 (World)"),
    ],
)
def test_a_row_of_totals_is_left_out_and_named(tmp_path, caplog, rows, named):
    assert read_columns(saved(tmp_path, "g,x,y\n" + rows))["x"] == [1, 2, 4, 3]
    assert named in caplog.text


@pytest.mark.parametrize("rows", ["Average,5,5\nAverage,6,6\n", "Total Energies,5,5\ne,15,1\n"])
def test_cases_that_look_like_totals_stay(tmp_path, rows):
    assert len(read_columns(saved(tmp_path, "g,x,y\n" + CASES + rows))["x"]) == 6
