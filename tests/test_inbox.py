"""Several downloads, added one after another."""

import json
import os
import shutil
import tempfile
from datetime import UTC, timedelta
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from grader.intake import packs
from grader.intake.collect import collect
from grader.intake.inbox import Inbox
from grader.intake.notebook import Unreadable
from tests.hand_ins import CODES, JANE, LATER, SIMPLE, WEI, ZOE, notebooks, work
from tests.platforms import DOWNLOADS, ON_TIME, PEOPLE, HandIn, download, write_folder, write_worksheet, zipped


class Term:
    def __init__(self, root, students=SIMPLE):
        self.root, self.students = root, students

    @property
    def inbox(self):
        return Inbox(self.root / "graded/inbox")

    def grade(self, source, files=None, worksheet=None):
        """`files` take the place of whatever the source held: a folder's or zip's files, or one file's bytes."""
        path = self.root / source
        if isinstance(files, dict) and path.suffix != ".zip":
            shutil.rmtree(path, ignore_errors=True)
            write_folder(path, files).mkdir(exist_ok=True)
        elif files is not None:
            write_folder(self.root, {source: zipped(files) if isinstance(files, dict) else files})
        inbox = self.inbox
        inbox.add(path, worksheet)
        return self.collect(inbox)

    def hand_in(self, source, platform, hand_ins, keep=slice(None)):
        """Attachments and submissions are numbered over all of `hand_ins`, of which the download holds some."""
        names = set(download(platform, hand_ins[: keep.stop])) - set(download(platform, hand_ins[: keep.start or 0]))
        files = {n: c for n, c in download(platform, hand_ins).items() if n in names or n.endswith(".yml")}
        if platform != "moodle":
            return self.grade(source, files)
        worksheet = write_worksheet(self.root / "worksheet.csv", hand_ins=hand_ins[keep])
        return self.grade(source, download(platform, hand_ins[keep]), worksheet)

    def state(self, rows):
        (self.root / "files.csv").write_text(f"file,student,submitted\n{rows}", encoding="utf-8")
        return self.collect()

    def collect(self, inbox=None):
        options = {"stated": self.root / "files.csv", "timezone": UTC}
        return collect(inbox or self.inbox, self.students, assignment="hw1", codes=CODES, **options)


@pytest.fixture
def term(tmp_path):
    (tmp_path / "course").mkdir()
    return Term(tmp_path / "course")


def janes(collection):
    submission = collection.submissions[JANE.id]
    return submission.read().notebook, submission.flags


def unmatched(collection):
    return [file for file, _ in collection.unmatched]


def on_disk(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("source", "files"),
    [
        ("late", {"00124.ipynb": work(ZOE)}),
        ("in", {"00124.ipynb": work(ZOE)}),
        ("00124.zip", {"a.ipynb": work(ZOE)}),
        ("00124", {"a.ipynb": work(ZOE)}),
        ("hw.ipynb", work(ZOE)),
    ],
)
def test_grading_adds_and_needs_no_earlier_download(term, source, files):
    term.grade("in", {"00123.ipynb": work(JANE), "who.ipynb": b"?"})
    shutil.rmtree(term.root / "in")
    collection = term.grade(source, files)
    assert (notebooks(collection), collection.arrived) == ({JANE.id: work(JANE), ZOE.id: work(ZOE)}, {ZOE.id})
    assert unmatched(collection) == ["who.ipynb"]
    empty = term.grade("empty", {})
    assert (empty.submissions, empty.unmatched, empty.arrived) == (collection.submissions, collection.unmatched, set())
    assert notebooks(term.state("who.ipynb,00125,\n00123.ipynb,-,")) == {ZOE.id: work(ZOE), WEI.id: b"?"}


@pytest.mark.parametrize("source", ["in", "in.zip"])
def test_the_same_download_again_changes_nothing(term, source):
    first = term.hand_in(source, "moodle", [HandIn(JANE, work(JANE))])
    term.grade("late", {"00124.ipynb": work(ZOE)})
    before, digest = on_disk(term.root / "graded/inbox"), term.inbox.digest
    again = term.grade(source)  # Without the worksheet, whose facts are kept.
    assert (on_disk(term.root / "graded/inbox"), term.inbox.digest) == (before, digest)
    assert (again.submissions[JANE.id], again.arrived) == (first.submissions[JANE.id], {JANE.id})
    term.grade("late", {"00124.ipynb": work(ZOE, 2)})
    assert term.inbox.digest != digest


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
def test_the_platforms_order_decides_whatever_the_order_of_downloads(term, platform, order):
    hand_ins = [HandIn(JANE, work(JANE, 1)), HandIn(JANE, work(JANE, 2), time=LATER, late=True)]
    for n in order:
        collection = term.hand_in(f"{n}.zip", platform, hand_ins, slice(n, n + 1))
    assert janes(collection) == (work(JANE, 2), ["several_attempts"])


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("answers", [(1, 1), (1, 2, 1)])
def test_handing_in_the_same_again_is_late_only_after_another_attempt(term, platform, answers):
    times = [ON_TIME + timedelta(days=n) for n in range(len(answers))]
    hand_ins = [HandIn(JANE, work(JANE, a), time=t, late=t > ON_TIME) for a, t in zip(answers, times, strict=True)]
    for n in reversed(range(len(answers))):
        jane = term.hand_in(f"{n}.zip", platform, hand_ins, slice(n, n + 1)).submissions[JANE.id]
    late = jane.late if platform == "canvas" else jane.submitted > ON_TIME.replace(tzinfo=UTC)
    assert (jane.read().notebook, late, jane.flags) == (work(JANE), 2 in answers, ["several_attempts"] * (2 in answers))


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("within", ["", "in/"])
def test_a_zip_that_is_saved_over_the_last_one_drops_nobody(term, platform, within):
    hand_ins = [HandIn(JANE, work(JANE)), HandIn(ZOE, work(ZOE, 1)), HandIn(ZOE, work(ZOE, 2), time=LATER)]
    first, everything = download(platform, hand_ins[:2]), download(platform, hand_ins)
    for files in (first, {name: content for name, content in everything.items() if content != first.get(name)}):
        collection = term.grade("in", {"all.zip": zipped(files)}) if within else term.grade("all.zip", files)
    assert (notebooks(collection), collection.unmatched) == ({JANE.id: work(JANE), ZOE.id: work(ZOE, 2)}, [])


def test_without_times_the_later_download_wins_and_an_old_one_undoes_nothing(term):
    old = {"00123/hw1 (9).ipynb": work(JANE, 1)}
    term.grade("in", old)
    assert janes(term.grade("late", {"00123.ipynb": work(JANE, 2)})) == (work(JANE, 2), ["several_attempts"])
    for source, files in (("in", old | {"00123/notes.md": b""}), ("copy.zip", old), ("00123.zip", old)):
        assert janes(term.grade(source, files)) == (work(JANE, 2), ["several_attempts"])


def test_a_backup_of_a_replaced_file_undoes_nothing(term):
    for answer in (1, 2):
        term.grade("in", {"00123.ipynb": work(JANE, answer)})
    assert janes(term.grade("backup", {"00123.ipynb": work(JANE, 1)}))[0] == work(JANE, 2)


@pytest.mark.parametrize("later", [{"00123.ipynb": work(JANE, 2)}, {"00123.ipynb": b"{"}, {"00123.pdf": b"%PDF"}])
def test_a_later_file_that_does_not_count_is_flagged(term, later):
    term.hand_in("in", "blackboard", [HandIn(JANE, work(JANE))])
    notebook, flags = janes(term.grade("late", later))
    assert (notebook, "later_file_passed_over" in flags) == (work(JANE), True)


@pytest.mark.parametrize("name", ["00123.ipynb", "00123/b.ipynb", "Jane Doe.ipynb", "hw.ipynb", "00123.zip"])
@pytest.mark.parametrize("first", ["00123/a.ipynb", "x/a.ipynb"])
def test_the_same_content_under_any_name_is_no_second_attempt(term, first, name):
    term.grade("in", {first: work(JANE)})
    content = zipped({"c.ipynb": work(JANE)}) if name.endswith(".zip") else work(JANE)
    collection = term.grade("late", {name: content})
    assert set(janes(collection)[1]) <= {"identified_by_code"}
    assert (collection.unmatched, collection.arrived) == ([], {JANE.id})


@pytest.mark.parametrize("first", ["in", "in/00123", "in/00123/a.ipynb"])
@pytest.mark.parametrize("second", ["in", "in/00123", "in/00123/a.ipynb"])
def test_a_changed_file_is_replaced_even_by_a_worse_one(term, first, second):
    write_folder(term.root / "in", {"00123/a.ipynb": work(JANE)})
    digest = term.grade(first).submissions[JANE.id].digest
    write_folder(term.root / "in", {"00123/a.ipynb": work(JANE, "...")})
    collection = term.grade(second)
    assert (janes(collection)[0], collection.unmatched) == (work(JANE, "..."), [])
    assert set(janes(collection)[1]) <= {"identified_by_code"}
    assert collection.submissions[JANE.id].digest != digest
    write_folder(term.root / "in", {"00123/a.ipynb": work(JANE)})
    assert term.grade(second).submissions[JANE.id].digest == digest


@pytest.mark.parametrize("source", ["in", "in.zip", "one file", "zip in a folder"])
def test_a_renamed_file_is_only_at_its_new_name(term, source):
    for name in ("00124.ipynb", "00123.ipynb"):
        files = {name: work(JANE), "00125.ipynb": work(WEI)}
        if source == "one file":
            shutil.rmtree(term.root / "in", ignore_errors=True)
            collection = term.grade(f"in/{name}", work(JANE))
        else:
            collection = term.grade("in", {"all.zip": zipped(files)}) if " " in source else term.grade(source, files)
    assert (janes(collection), ZOE.id in collection.submissions) == ((work(JANE), []), False)


def test_files_beside_a_notebook_come_from_its_own_download(term):
    def beside(collection):
        return {student: submission.read().files for student, submission in collection.submissions.items()}

    term.grade("in", {"00123/a.ipynb": work(JANE), "00123/d.csv": b"1"})
    expected = {JANE.id: {"d.csv": b"1"}, ZOE.id: {"d.csv": b"1"}}
    assert beside(term.grade("in", {"00124/a.ipynb": work(ZOE), "00124/d.csv": b"1"})) == expected  # It did not move.
    assert beside(term.grade("00123.ipynb", work(JANE))) == expected
    assert beside(term.grade("in", {"00124/a.ipynb": work(ZOE)})) == expected
    collection = term.grade("late", {"00123/a.ipynb": work(JANE, 2), "00124/a.ipynb": work(ZOE), "00124/d.csv": b"2"})
    assert beside(collection) == {JANE.id: {}, ZOE.id: {"d.csv": b"2"}}
    assert collection.submissions[ZOE.id].flags == []


@pytest.mark.parametrize("first", ["00123.ipynb", "Jane Doe.ipynb", "hw.ipynb"])
def test_a_code_displaces_nothing(term, first):
    term.grade("in", {first: work(JANE)})
    collection = term.grade("hw.ipynb", work(JANE, 2))
    assert (janes(collection)[0], collection.arrived, len(collection.unmatched)) == (work(JANE), set(), 1)
    assert janes(term.state(f"{collection.unmatched[0].file},00123,"))[0] == work(JANE, 2)


def test_a_namesake_who_hands_in_a_copy_later_takes_nothing_away(term):
    term.grade("in", {"doejane_501_9001_a.ipynb": work(JANE)})
    collection = term.grade("late", {"doejane_777_9002_a.ipynb": work(JANE)})
    assert collection.submissions[JANE.id].platform["canvas_id"] == "501"


def test_emailed_notebooks_saved_over_each_other_all_count(term):
    for content in (work(JANE), work(ZOE), work(JANE, 2), work(WEI)):
        collection = term.grade("hw1.ipynb", content)
    assert notebooks(collection) == {JANE.id: work(JANE, 2), ZOE.id: work(ZOE), WEI.id: work(WEI)}


def test_a_stated_name_never_takes_another_file_of_that_name(term):
    term.grade("in", {"Untitled.ipynb": b"1"})
    term.state("Untitled.ipynb,00123,")
    assert notebooks(term.grade("copy", {"Untitled.ipynb": b"1"})) == {JANE.id: b"1"}
    with pytest.raises(InputError, match=r"fits both 'in/Untitled\.ipynb' and 'late/Untitled\.ipynb'"):
        term.grade("late", {"Untitled.ipynb": b"2"})
    collection = term.state("in/Untitled.ipynb,00123,\nlate,00124,2026-03-15 12:24")
    assert (notebooks(collection), collection.unmatched) == ({JANE.id: b"1", ZOE.id: b"2"}, [])
    assert collection.submissions[ZOE.id].submitted == LATER.replace(tzinfo=UTC)


def test_a_workbook_states_as_a_csv_file_does(term):
    term.grade("in", {"a.ipynb": b"1", "b.ipynb": b"2"})
    book = openpyxl.Workbook()
    for row in (["file", "student", "submitted"], ["a.ipynb", "00123", LATER]):
        book.active.append(row)
    book.save(term.root / "files.xlsx")
    assert term.collect().submissions[JANE.id].submitted == LATER.replace(tzinfo=UTC)
    assert notebooks(term.state("b.ipynb,00124,")) == {JANE.id: b"1", ZOE.id: b"2"}
    with pytest.raises(InputError, match=r"files\.xlsx, line 2: .* than .*files\.csv, line 2"):
        term.state("a.ipynb,00124,")


def test_a_later_roster_and_a_later_worksheet_apply_to_what_is_kept(term):
    hand_ins = [HandIn(JANE, work(JANE)), HandIn(WEI, b"")]
    term.students = SIMPLE[1:]
    assert term.grade("in", download("moodle", hand_ins)).submissions == {}
    term.students = SIMPLE
    collection = term.grade("empty", {}, write_worksheet(term.root / "w.csv", hand_ins=hand_ins))
    assert {s: x.submitted for s, x in collection.submissions.items()} == dict.fromkeys(
        (JANE.id, WEI.id), ON_TIME.replace(tzinfo=UTC)
    )


def test_without_a_roster_a_newcomer_takes_nobodys_name(tmp_path):
    term = Term(tmp_path, None)
    term.grade("all.zip", {"day1/ann.ipynb": b"1", "day1/bo.ipynb": b"2"})
    term.grade("all.zip", {"day2/Ann.ipynb": b"3", "day2/cy.ipynb": b"4"})
    term.grade("di.zip", {"hw1.ipynb": b"5"})
    expected = {"ann": b"1", "bo": b"2", "Ann-2": b"3", "cy": b"4", "di": b"5", "ed": b"6"}
    assert notebooks(term.grade("ed", {"hw1.ipynb": b"6"})) == expected


def test_the_folder_can_be_moved(term, tmp_path):
    term.grade("in", {"00123.ipynb": work(JANE), "00124.ipynb": work(ZOE)})
    term.root = term.root.rename(tmp_path / "elsewhere")
    collection = term.grade("in", {"00123.ipynb": work(JANE, 2)})
    assert (janes(collection), notebooks(collection)[ZOE.id]) == ((work(JANE, 2), []), work(ZOE))
    assert tmp_path.name not in (term.root / "graded/inbox/index.json").read_text()


@pytest.mark.parametrize("step", range(3))
def test_an_interruption_leaves_it_whole(term, monkeypatch, step):
    monkeypatch.setattr(packs, "PACK_BYTES", 100)
    term.grade("in", {"00123.ipynb": work(JANE)})
    replacements = iter([os.replace] * step)
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", lambda *paths: next(replacements, lambda *_: open("/no/room"))(*paths))  # noqa: SIM115
        with pytest.raises(InputError, match="cannot keep the submissions"):
            term.grade("in", {"00123.ipynb": work(JANE, 2), "00124.ipynb": work(ZOE)})
    assert notebooks(term.collect()) == {JANE.id: work(JANE)}
    assert notebooks(term.grade("in")) == {JANE.id: work(JANE, 2), ZOE.id: work(ZOE)}


def test_a_damaged_inbox_is_not_the_students_fault_and_the_download_mends_it(term):
    collection = term.grade("in", {"00123.ipynb": work(JANE)})
    pack = term.root / "graded/inbox/0.pack"
    pack.write_bytes(pack.read_bytes()[:-1])
    with pytest.raises(InputError, match=r"0\.pack: cannot be read .* grade that download again"):
        notebooks(collection)
    assert janes(term.grade("in")) == (work(JANE), [])
    index = term.root / "graded/inbox/index.json"
    index.write_text(json.dumps({**json.loads(index.read_text()), "format": 99}))
    with pytest.raises(InputError, match="newer Covary"):
        term.collect()


def test_large_files_take_no_more_room_than_in_the_download(term, monkeypatch):
    monkeypatch.setattr(packs, "MOST_BYTES", 5_000_000)
    files = {"00123.ipynb": work(JANE) + b" " * 4_000_000, "00124.ipynb": bytes(6_000_000)}
    collection = term.grade("in.zip", files)
    assert sum(file.stat().st_size for file in (term.root / "graded/inbox").iterdir()) < 10_000
    assert janes(collection)[0] == files["00123.ipynb"]
    with pytest.raises(Unreadable, match="larger than the limit of 5 MB"):
        collection.submissions[ZOE.id].read()


def test_a_class_zip_in_a_folder_may_be_of_any_size(term, monkeypatch):
    for module in ("packs", "entries"):
        monkeypatch.setattr(f"grader.intake.{module}.MOST_BYTES", 600)
    files = {"a.txt": b"1", "all.zip": zipped({f"{p.id}.ipynb": work(p) for p in PEOPLE}), "z.txt": b"2"}
    assert notebooks(term.grade("in", files)) == {person.id: work(person) for person in PEOPLE}


def test_no_number_of_downloads_adds_up_to_a_refusal(term, monkeypatch):
    monkeypatch.setattr("grader.intake.attempts.MOST_NOTEBOOKS", 2)
    for n in range(4):
        term.grade(f"day{n}", {"00123.ipynb": work(JANE, n)})
    collection = term.grade("flood", {f"00123/{n}.ipynb": b"%d" % n for n in range(3)})
    assert janes(collection) == (work(JANE, 3), ["several_attempts", "later_file_passed_over"])


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(["canvas", "blackboard", "brightspace", "gradescope"]),
    st.lists(st.tuples(st.sampled_from([JANE, ZOE]), st.sampled_from([1, 2, "..."])), min_size=1, max_size=6),
    st.randoms(use_true_random=False),
)
def test_downloads_in_any_order_give_what_one_download_of_everything_gives(platform, attempts, random):
    hand_ins = [
        HandIn(p, work(p, a), time=ON_TIME + timedelta(days=n), late=n > 2) for n, (p, a) in enumerate(attempts)
    ]
    parts = [slice(n, n + random.randint(1, 3)) for n in range(len(hand_ins))]
    random.shuffle(parts)
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        for n, part in enumerate(parts):
            piecemeal = Term(Path(one)).hand_in(f"{n}.zip" if n % 2 else f"day{n}", platform, hand_ins, part)
        clean = Term(Path(other)).hand_in("all.zip", platform, hand_ins)
    outcomes = [{s: (x.digest, x.submitted, x.late) for s, x in c.submissions.items()} for c in (piecemeal, clean)]
    assert outcomes[0] == outcomes[1]
