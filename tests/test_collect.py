"""One download, as each platform lays it out, to one submission for each student."""

import os
import pickle
import random
import stat
import zipfile
from datetime import UTC, datetime

import pytest

from grader.course.roster import Student, read_roster
from grader.errors import InputError
from grader.intake import beside
from grader.intake.notebook import Unreadable
from tests.hand_ins import CODE, CODES, JANE, LATER, OTHER_WEI, SIMPLE, WEI, ZOE, notebooks, work
from tests.platforms import (
    DOWNLOADS,
    ON_TIME,
    PEOPLE,
    HandIn,
    Person,
    collected,
    download,
    notebook,
    write_folder,
    write_roster,
    write_worksheet,
    write_zip,
    zipped,
)


@pytest.fixture
def gather(tmp_path):
    def gather(files, students=SIMPLE, stated="", pack=write_zip, **options):
        if stated:
            (tmp_path / "files.csv").write_text(f"file,student,submitted\n{stated}", encoding="utf-8")
        source = pack(tmp_path / ("download.zip" if pack is write_zip else "download"), files)
        options = {"timezone": UTC, "stated": tmp_path / "files.csv", **options}
        return collected(source, tmp_path, students, codes=CODES, **options)

    return gather


def exported_roster(platform, tmp_path):
    return read_roster(write_roster("canvas" if platform == "gradescope" else platform, tmp_path / "roster.csv"))


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("form", ["zip", "folder", "wrapped", "zip in a folder"])
@pytest.mark.parametrize("roster", ["exported", "simple"])
def test_bulk_downloads(gather, tmp_path, platform, form, roster):
    hand_ins = [HandIn(person, work(person)) for person in PEOPLE]
    files = download(platform, hand_ins)
    if form == "wrapped":
        files = {f"Stats 1/{name}": content for name, content in files.items()}
    if form == "zip in a folder":
        files = {"all.zip": zipped(files), ".gitkeep": b""}
    collection = gather(
        files,
        SIMPLE if roster == "simple" else exported_roster(platform, tmp_path),
        pack=write_folder if "folder" in form else write_zip,
        worksheet=write_worksheet(tmp_path / "sheet.csv", hand_ins=hand_ins) if platform == "moodle" else None,
    )
    assert notebooks(pickle.loads(pickle.dumps(collection))) == {person.id: work(person) for person in PEOPLE}
    assert collection.unmatched == []
    jane = collection.submissions[JANE.id]
    assert (jane.flags, jane.read().files) == ([], {})
    assert (jane.submitted, jane.late) == (
        (None, False) if platform == "canvas" else (ON_TIME.replace(tzinfo=UTC), None)
    )


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_the_platform_decides_whose_it_is(gather, tmp_path, platform):
    stranger = Person("9", "Sam", "Roe", "sroe", 900)
    hand_ins = [HandIn(JANE, work(ZOE), f"{ZOE.id}.ipynb"), HandIn(stranger, work(WEI))]
    collection = gather(download(platform, hand_ins), exported_roster(platform, tmp_path))
    assert notebooks(collection) == {JANE.id: work(ZOE)}
    assert ["not on the roster" in reason for _, reason in collection.unmatched] == [True]


@pytest.mark.parametrize("platform", ["canvas", "blackboard", "brightspace", "gradescope"])
def test_the_latest_attempt_alone(gather, platform):
    hand_ins = [
        HandIn(JANE, work(JANE, 1), "z.ipynb"),
        HandIn(JANE, work(JANE, 2), "a.ipynb", LATER, late=True),
    ]
    jane = gather(download(platform, hand_ins)).submissions[JANE.id]
    assert (jane.read().notebook, jane.flags) == (work(JANE, 2), ["several_attempts"])
    assert jane.late or jane.submitted == LATER.replace(tzinfo=UTC)


def test_a_later_attempt_with_fewer_answers_is_still_the_latest(gather):
    first, second = (notebook("q1_a = 1", f"q1_b = {b}", code=CODE[JANE]) for b in ("2", "..."))
    files = download("blackboard", [HandIn(JANE, first), HandIn(JANE, second, time=LATER)])
    assert notebooks(gather(files, answers=["q1_a", "q1_b"])) == {JANE.id: second}


@pytest.mark.parametrize("answers", [(), ["q1_a"]])
@pytest.mark.parametrize(
    "stray",
    [work(JANE, "..."), notebook("q1_a = 5"), notebook("q1_a = 5", code="ZZZZ-9999", assignment="hw2"), b"{"],
    ids=["untouched", "scratch", "another assignment", "damaged"],
)
def test_a_stray_notebook_does_not_beat_the_real_one(gather, stray, answers):
    files = download("brightspace", [HandIn(JANE, work(JANE), "mine.ipynb"), HandIn(JANE, stray, time=LATER)])
    jane = gather(files, answers=answers).submissions[JANE.id]
    assert (jane.read().notebook, jane.submitted) == (work(JANE), ON_TIME.replace(tzinfo=UTC))
    assert "later_file_passed_over" in jane.flags


def test_without_times_the_highest_copy_number_wins(gather):
    files = {f"00123/hw1{copy}.ipynb": work(JANE, n) for n, copy in enumerate(["", " (2)", " (10)"])}
    jane = gather(files, pack=write_folder).submissions[JANE.id]
    assert (jane.read().notebook, jane.submitted) == (work(JANE, 2), None)
    assert jane.flags == ["several_attempts", "attempt_order_unknown"]


@pytest.mark.parametrize(
    "name",
    [
        *("00123.ipynb", "00123 (1).IPYNB", "00123/hw1.ipynb.json", "00123/a/b/hw1.txt", "hw1_00123.ipynb"),
        *("Doe, Jane/hw1.ipynb", "00123/doe_502_9001_hw1.ipynb", "00123/00124.ipynb"),
        "Jane Doe_7_assignsubmission_file_hw1.ipynb",
        "Jane Doe_7_assignsubmission_file_/hw1.ipynb",
        "1-2 - Jane Doe - 14 März 2026 1224 - hw1.ipynb",
    ],
)
def test_names_that_identify(gather, name):
    assert notebooks(gather({name: work(ZOE)})) == {JANE.id: work(ZOE)}


def test_digits_in_a_canvas_name_are_not_its_ids(gather):
    students = [Student("a", "Doe_502, Jane", platform_id="501"), Student("b", "Roe, Sam", platform_id="502")]
    collection = gather({"doe_502_501_9001_hw_1_2_x.ipynb": b"", "doe_502jane_LATE_501_9002_x.pdf": b""}, students[:1])
    assert list(collection.submissions) == ["a"]
    students[0] = Student("a", "Jane 502", platform_id="501")
    assert list(gather({"jane_502_501_9001_hw1.ipynb": b""}, students).submissions) == ["a"]


def test_small_roster_ids_are_not_canvas_ids_or_copy_numbers(gather):
    files = {"doejane_2_9001_hw1.ipynb": b"", "hw1-2.ipynb": b"", "poeal_2_9002_hw1.ipynb": b""}
    assert list(gather(files, [Student("1", "Jane Doe"), Student("2", "Sam Roe")]).submissions) == ["1"]


def test_a_folder_that_hints_at_one_student_does_not_take_the_others(gather):
    files = {f"Marked by Jane 00123/{person.id}.ipynb": work(person) for person in PEOPLE}
    assert notebooks(gather(files)) == {person.id: work(person) for person in PEOPLE}


def test_a_code_names_a_file_with_no_identity_but_displaces_nothing(gather):
    files = {
        "00123.ipynb": work(JANE),
        "a.ipynb": work(JANE, 2),
        "hw1_2026_10_15T09_30_00_123456.zip": zipped({"hw1.ipynb": work(ZOE)}),
    }
    files |= {"c.ipynb": work(WEI), "d.ipynb": work(WEI, 2), "e.ipynb": notebook("1")}
    collection = gather(files)
    assert notebooks(collection) == {JANE.id: work(JANE), ZOE.id: work(ZOE)}
    assert collection.submissions[ZOE.id].flags == ["identified_by_code"]
    assert [file for file, _ in collection.unmatched] == ["a.ipynb", "c.ipynb", "d.ipynb", "e.ipynb"]


def test_namesakes_with_one_code_are_not_guessed(gather):
    collection = gather(download("moodle", [HandIn(WEI, work(WEI)), HandIn(OTHER_WEI, work(WEI))]))
    assert (collection.submissions, len(collection.unmatched)) == ({}, 2)


def test_the_instructor_assigns_files_and_states_times(gather):
    files = {
        "top/a.ipynb": work(WEI),
        "top/b.ipynb": work(WEI, 2),
        "top/00123.ipynb": work(JANE),
        "top/x.ipynb": b"",
    }
    stated = "a.ipynb,00125,\ntop/b.ipynb,00126,2026-03-15 12:24\n"
    stated += ",00123,14 March 2026 12:24\nx.ipynb,-,\ngone.ipynb,00124,"
    collection = gather(files, stated=stated)
    assert notebooks(collection) == {JANE.id: work(JANE), WEI.id: work(WEI), OTHER_WEI.id: work(WEI, 2)}
    times = [submission.submitted for submission in collection.submissions.values()]
    assert times == [ON_TIME.replace(tzinfo=UTC), None, LATER.replace(tzinfo=UTC)]
    assert [file for file, _ in collection.unmatched] == ["gone.ipynb"]


def test_the_instructor_picks_an_attempt(gather):
    files = {"00123/hw1.ipynb": work(JANE, 1), "00123/hw1 (1).ipynb": work(JANE, 2)}
    assert notebooks(gather(files, stated="hw1.ipynb,00123,")) == {JANE.id: work(JANE, 1)}


def test_feedback_is_not_addressed_to_a_classmate_who_uploaded_the_file(gather):
    collection = gather({"doejane_501_9001_zoe.ipynb": work(ZOE)}, stated="doejane_501_9001_zoe.ipynb,00124,")
    assert collection.submissions[ZOE.id].platform == {}


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ("a,123,", "line 2: '123' is not an id"),
        (",00123,03/04/2026", "line 2: .* which is the day"),
        ("a,00123,\na,00124,", "line 3: says something else"),
        ("hw1.ipynb,00123,", "fits both"),
    ],
)
def test_bad_statements(gather, stated, message):
    with pytest.raises(InputError, match=message):
        gather({"a/hw1.ipynb": b"", "b/hw1.ipynb": b""}, stated=stated)


def test_a_time_with_no_zone_is_not_passed_on(gather):
    files = download("blackboard", [HandIn(JANE, work(JANE))])
    assert gather(files, timezone=None).submissions[JANE.id].submitted is None


def test_a_students_zip_gives_the_notebook_and_safe_files_only(gather):
    link = zipfile.ZipInfo("hw/link.csv")
    link.external_attr = stat.S_IFLNK << 16
    inside = {
        "hw/hw1.ipynb": work(JANE),
        "hw/data/a.csv": b"1",
        "hw/data/a.csv/b": b"",
        "hw/../../x": b"",
        link: b"x",
    }
    inside |= {"hw/.OTTER_LOG": b"", "hw/__zip_filename__": b"", "__MACOSX/hw/._hw1.ipynb": b""}
    inside |= {"hw/.ipynb_checkpoints/hw1-checkpoint.ipynb": b""}
    jane = gather(download("canvas", [HandIn(JANE, zipped(inside), "hw.zip")])).submissions[JANE.id]
    assert (jane.read().notebook, jane.read().files) == (work(JANE), {"data/a.csv": b"1"})
    assert jane.flags == ["files_left_out"]


def test_files_beyond_the_limit_are_left_out(gather, monkeypatch):
    monkeypatch.setattr(beside, "MOST_FILE_BYTES", 10)
    jane = gather({"00123/hw1.ipynb": b"", "00123/a.csv": bytes(11), "00123/b.csv": b"1"}).submissions[JANE.id]
    assert (jane.read().files, jane.flags) == ({"b.csv": b"1"}, ["files_left_out"])


def with_stated_size(size):
    data = bytearray(zipped({"hw1.ipynb": bytes(100_000)}))
    at = data.index(b"PK\x01\x02") + 24
    data[at : at + 4] = size.to_bytes(4, "little")
    return bytes(data)


@pytest.mark.parametrize(
    ("cause", "file", "content"),
    [
        ("only hw1.pdf", "hw1.pdf", b"%PDF"),
        ("not a zip", "a.zip", b"PK"),
        ("larger than the limit", "a.zip", with_stated_size(2_000_000_000)),
        ("damaged zip", "a.zip", with_stated_size(10)),
        ("leaves its zip", "a.zip", zipped({"../hw1.ipynb": b""})),
        ("zips within zips", "a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"hw1.ipynb": b""})})})),
        ("more than 100 notebooks", "a.zip", zipped({f"{n}.ipynb": b"" for n in range(101)})),
        ("more than 20,000 files", "a.zip", b"PK\x01\x02" * 20_001),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_is_refused_alone(gather, cause, file, content):
    submissions = gather(download("blackboard", [HandIn(JANE, content, file), HandIn(ZOE, work(ZOE))])).submissions
    assert submissions[ZOE.id].read().notebook == work(ZOE)
    with pytest.raises(Unreadable, match=cause):
        submissions[JANE.id].read()


def test_damaged_zips_raise_only_unreadable(gather):
    rng = random.Random(2)
    files = {}
    for student in range(300):
        data = bytearray(zipped({"a/hw1.ipynb": work(JANE), "a/b.csv": b"1"}))
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.randrange(256)
        files[f"s{student}.zip"] = bytes(data)
    read = []
    for submission in gather(files, None).submissions.values():
        try:
            read.append(submission.read().notebook)
        except Unreadable:
            read.append(None)
    assert len(read) == 300
    assert {None, work(JANE)} <= set(read) <= {None, work(JANE), b"1"}


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_links_and_pipes_are_not_opened(tmp_path):
    folder = write_folder(tmp_path / "in", {"00123/hw1.ipynb": work(JANE)})
    (folder / "00124.ipynb").symlink_to(folder / "00123/hw1.ipynb")
    (folder / "00125").symlink_to(folder / "00123")
    os.mkfifo(folder / "00126.ipynb")
    submissions = collected(folder, tmp_path, SIMPLE).submissions
    for student, cause in (("00124", "a link"), ("00125", "a link"), ("00126", "not an ordinary file")):
        with pytest.raises(Unreadable, match=cause):
            submissions[student].read()


def test_a_path_that_leaves_the_download_is_nobodys(gather):
    collection = gather({"00123/../00124/hw1.ipynb": work(ZOE)})
    assert (collection.submissions, len(collection.unmatched)) == ({}, 1)


def test_reading_does_not_list_the_download_again(gather, monkeypatch):
    collection = gather({"00123.zip": zipped({"hw1.ipynb": work(JANE)})})
    monkeypatch.delattr(zipfile, "ZipFile")
    assert notebooks(collection) == {JANE.id: work(JANE)}


@pytest.mark.parametrize("source", ["00123.ipynb", "00123.zip", "00123"])
def test_one_submission_as_the_source(tmp_path, source):
    files = {
        "00123.ipynb": work(ZOE),
        "00123.zip": zipped({"a.ipynb": work(ZOE)}),
        "00123/a.ipynb": work(ZOE),
    }
    collection = collected(write_folder(tmp_path, files) / source, tmp_path, SIMPLE, codes=CODES)
    assert notebooks(collection) == {JANE.id: work(ZOE)}


@pytest.mark.parametrize(("name", "message"), [("gone", "No such file"), ("cut.zip", "Download it again")])
def test_a_bad_source(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        collected(write_folder(tmp_path, {"cut.zip": b"PK"}) / name, tmp_path, SIMPLE)


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["all/ann.ipynb", "all/bo/hw1.ipynb", "all/a:b.ipynb", "all/data.csv"], ["a_b", "ann", "bo"]),
        (["all/ann/hw1.ipynb"], ["ann"]),
        (["Ann.ipynb", "ann.ipynb"], ["Ann", "ann-2"]),
        (["doejane_501_9001_hw1.ipynb", "doejane_502_9002_hw1.ipynb"], ["doejane_501", "doejane_502"]),
        (
            ["Wei Li_1_assignsubmission_file/a.ipynb", "Wei Li_2_assignsubmission_file/a.ipynb"],
            ["Wei Li", "Wei Li-2"],
        ),
    ],
)
def test_without_a_roster_files_name_the_students(gather, names, students):
    assert list(gather(dict.fromkeys(names, b""), None).submissions) == students


def test_brightspace_times_in_other_locales(gather):
    files = {
        "1-2 - Jane Doe - 14 mars 2026 0905/a.ipynb": b"",
        "2-2 - Zoe ONeil Nunez - 03-04-2026 0905/a.ipynb": b"",
    }
    times = [submission.submitted for submission in gather(files).submissions.values()]
    assert times == [datetime(2026, 3, 14, 9, 5, tzinfo=UTC), None]


@pytest.mark.parametrize(
    "name",
    [
        "100101-50001 - 00123 - Jane Doe- 13 March, 2026 1159 AM - hw1.ipynb",
        "100101-50001 - Jane Doe - 00123 - Mar 13, 2026 1159 AM - my - hw 2026 1.ipynb",
        "100101-50001 - N0100001 - Jane Doe - 13 de marzo de 2026 1159 a. m./hw1.ipynb",
        "100101-50001 - jdoe - Jane Doe - 2026-03-13 1159/hw1.ipynb",
        "100101-50001 - Jane Doe- 13 March, 2026 1159 AM/hw1.ipynb",
    ],
)
def test_brightspace_names_with_a_student_number(gather, name):
    jane = gather({name: b""}, [Student(JANE.id, JANE.name, login="jdoe"), *SIMPLE[1:]]).submissions[JANE.id]
    assert jane.submitted == datetime(2026, 3, 13, 11, 59, tzinfo=UTC)


def test_canvas_anonymous_names_keep_lateness_and_the_way_back(gather, tmp_path):
    files = {"LATE_anon_x7Kp2_9001_hw1.ipynb": work(JANE), "anon_0bQ4z_9002_hw_502_9003_1.ipynb": work(WEI)}
    submissions = gather(files, exported_roster("canvas", tmp_path)).submissions
    assert {student: (each.late, each.platform) for student, each in submissions.items()} == {
        JANE.id: (True, {"canvas_file": "LATE_anon_x7Kp2_9001_hw1.ipynb"}),
        WEI.id: (False, {"canvas_file": "anon_0bQ4z_9002_hw_502_9003_1.ipynb"}),
    }


@pytest.mark.parametrize("roster", ["exported", "simple"])
def test_a_canvas_questions_id_is_not_a_students(gather, tmp_path, roster):
    students = SIMPLE if roster == "simple" else exported_roster("canvas", tmp_path)
    submissions = gather({"doe_jane501_question_502_9001_hw1.ipynb": b""}, students).submissions
    assert {student: each.platform for student, each in submissions.items()} == {JANE.id: {"canvas_id": "501"}}


@pytest.mark.parametrize(
    "file", ["x_z_oneil_attempt_2026-03-14-12-24-00_a.ipynb", "Zoë O'Neil-Núñez_7_assignsubmission_file_a.ipynb"]
)
def test_a_files_own_name_cannot_pass_it_off_as_a_classmates(gather, tmp_path, file):
    collection = gather(download("canvas", [HandIn(JANE, b"", file)]), exported_roster("canvas", tmp_path))
    assert list(collection.submissions) == [JANE.id]
