"""Bad input to `generate`: status 2, the cause by name, and nothing written."""

import shutil

import pytest

from grader.course.assignment import read_assignment
from tests.course import Course, covary_here, files_in

HEAD = 'name = "hw1"\n'
QUESTION = '[[question]]\nexercise = "elasticity"\n'
BAD_ANYWHERE = [
    ("hw1.toml", HEAD + QUESTION.replace("elasticity", "elastisity"), "'elastisity'. Did you mean 'elasticity'?"),
    ("hw1.toml", HEAD + 'titel = "x"\n' + QUESTION, "unknown key 'titel'. Did you mean 'title'?"),
    ("hw1.toml", HEAD + "[limits]\nseconds = 3\n" + QUESTION, "[limits]: unknown key 'seconds'"),
    ("hw1.toml", HEAD + QUESTION + 'parts = ["nope"]', "question 1: unknown part 'nope'"),
    ("hw1.toml", HEAD + QUESTION + "pionts = 3", "question 1: unknown key 'pionts'. Did you mean 'points'?"),
    ("hw1.toml", HEAD + QUESTION + "points = -1", "points"),
    ("hw1.toml", HEAD + QUESTION + "points = 2,5", "Write decimals with a point"),
    ("hw1.toml", HEAD + QUESTION + "carry_credit = 0.5", "Move it above the first"),
    ("hw1.toml", HEAD + QUESTION.replace('"', "”"), "straight quotes"),
    ("hw1.toml", HEAD, "[[question]]"),
    ("hw1.toml", QUESTION, "`name`"),
    ("hw1.toml", 'name = "../hw1"\n' + QUESTION, "'../hw1' cannot be a file's name"),
    ("hw1.toml", HEAD + '[late]\ndue = "03/04/2027"\ntimezone = "UTC"\n' + QUESTION, "which is the day"),
    ("roster.csv", "id,name\ns1,A\nS1,B\n", "line 3: the id 'S1' is also on line 2"),
    ("roster.csv", "id,name\n../s9,A\n", "line 2: the id '../s9' cannot be a folder's name"),
    ("roster.csv", "id,name\n", "no students"),
]


def refusal(root, *options):
    before = files_in(root)
    arguments = ["generate", root / "hw1.toml", "--roster", root / "roster.csv", "--out", root / "hw1", *options]
    output = covary_here(*arguments, expect=2)
    assert files_in(root) == before
    return output


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("issued"), ["elasticity"]).generate().root


@pytest.fixture
def issued(original, tmp_path):
    return shutil.copytree(original, tmp_path / "course")


@pytest.mark.parametrize("again", [False, True], ids=["new", "issued"])
@pytest.mark.parametrize(("file", "text", "cause"), BAD_ANYWHERE)
def test_bad_input_is_named(issued, again, file, text, cause):
    if not again:
        shutil.rmtree(issued / "hw1")
    (issued / file).write_text(text, encoding="utf-8")
    output = refusal(issued)
    assert file in output
    assert cause in output or (again and "differ from those issued" in output)


@pytest.mark.parametrize("edit", [QUESTION * 2, QUESTION + "places = 2", QUESTION.replace("elasticity", "correlation")])
def test_issued_questions_cannot_change(issued, edit):
    (issued / "hw1.toml").write_text(HEAD + edit)
    assert "questions differ from those issued" in refusal(issued)


def test_the_seed_cannot_change(issued):
    assert "another seed" in refusal(issued, "--seed", "other")


def test_a_folder_that_lost_its_key_is_left_alone(issued):
    (issued / "hw1/private/key.json").unlink()
    assert "has no private/key.json" in refusal(issued)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_and_typed_as_people_do(tmp_path, encoding):
    clean, typed = tmp_path / "clean.toml", tmp_path / "typed.toml"
    late = '[late]\ndue = 2027-03-01\ntimezone = "UTC"\npercent_per_day = '
    clean.write_text(f'{HEAD}title = "Régression"\n{QUESTION}points = 3\n{late}10', encoding="utf-8")
    text = 'Name = "hw1"\r\nTitle = "Régression"\r\n[[Question]]\r\nExercise = "elasticity"\r\nPoints = "3"'
    typed.write_bytes(f'```toml\r\n{text}\r\n{late}"10"\r\n```\r\n'.encode(encoding))
    assert read_assignment(typed) == read_assignment(clean)
