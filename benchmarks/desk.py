"""How long each action at the desk takes, at several sizes of class.

Each is timed in a real browser, from the key or the form to the changed screen. Four fifths of the class are marked
already, by two markers, and the other marker's file changes before every action.
"""

import csv
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import click
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.classes import SimulatedClass, sizes_option
from grader.demo import classroom
from grader.files import write

EXERCISES = ("covariance-table", "correlation-limits", "ols-line\n[late]\ndue = 2099-01-01T00:00:00Z")
REPEATS = 9
READING_MS = 400  # A person's pause between two actions.
# Presses the keys, and waits until the server's reply has changed that element and the browser has drawn it.
PRESS = """([keys, id]) => new Promise((done) => {
  const [start, element] = [performance.now(), document.getElementById(id)];
  const before = element.textContent;
  const observer = new MutationObserver(() => {
    if (id !== "paper" && element.textContent === before) return;
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  });
  observer.observe(element, { childList: true });
  if (keys) document.body.dispatchEvent(new KeyboardEvent("keydown", { key: keys, bubbles: true }));
  else document.getElementById("item").requestSubmit();
})"""
LOADED = "performance.getEntriesByType('navigation')[0].duration"  # With the redirect that follows a form.


def graded_class(root: Path, students: int) -> None:
    simulated = SimulatedClass(root, students, EXERCISES)
    for student in simulated.students:
        chance = random.Random(student)
        simulated.submit(student, classroom.answer_cells(simulated.sheet, student, chance, slip_rate=0.3))
    for number in range(REPEATS):
        write(root / f"submissions/stray{number}.ipynb", f'{{"cells": [], "nbformat_minor": {number}}}')
    times = "".join(f"{student},2098-01-01 12:00\n" for student in simulated.students[1:])
    write(root / "hw1/private/files.csv", f"student,submitted\n{times}")
    simulated.grade()
    with (root / "graded/written/pending.csv").open() as file:
        header, *rows = csv.reader(file)
    for side, marker in enumerate(("anna", "ben")):
        with (root / f"hw1/private/marks-{marker}.csv").open("w", newline="") as file:
            marked = ([*row[:3], "0.5", "Fine.", *row[5:]] for row in rows[side : len(rows) * 4 // 5 : 2])
            csv.writer(file).writerows([header, *marked])


class Marker:
    """Each action returns its milliseconds."""

    def __init__(self, page: Page, root: Path, address: str) -> None:
        self.page, self.root, self.address = page, root, address
        self.times: dict[str, list[float]] = {}

    def do(self, name: str, action: Callable[[], float]) -> None:
        with (self.root / "hw1/private/marks-ben.csv").open("a") as file:
            file.write("\n")
        self.times.setdefault(name, []).append(action())
        self.page.wait_for_timeout(READING_MS)

    def press(self, key: str, changes: str) -> float:
        return float(self.page.evaluate(PRESS, [key, changes]))

    def open(self, path: str) -> float:
        self.page.goto(self.address + path)
        return float(self.page.evaluate(LOADED))

    def send(self, action: str, button: str = "button", **fields: str) -> float:
        with_fields = "".join(f":has([name={name}])" for name in fields)
        form = self.page.locator(f"form[action$='/{action}']{with_fields}").first
        for name, value in fields.items():
            field = form.locator(f"[name={name}]")
            field.set_input_files(value) if name == "notebook" else field.evaluate("(f, v) => f.value = v", value)
        with self.page.expect_navigation() as arrival:
            form.locator(button).first.evaluate("button => button.form.requestSubmit(button)")
        assert arrival.value and arrival.value.ok, self.page.inner_text("body")
        return float(self.page.evaluate(LOADED))

    def run(self, command: str) -> float:
        started = time.monotonic()
        self.send(command)
        self.page.get_by_role("heading", name="has finished").wait_for()
        return 1000 * (time.monotonic() - started)

    def mark(self) -> None:
        self.open("")
        self.page.get_by_role("link", name=re.compile("^Mark q")).click()
        self.page.locator("#paper .answer").wait_for()
        for number in range(REPEATS):
            self.do("Apply an item", partial(self.press, "2", "shown"))
            self.page.keyboard.type("e2")
            self.page.locator("#item input").first.fill(f"Partly right, wording {number}")
            self.do("Edit that item", partial(self.press, "", "paper"))
            self.page.keyboard.press("u")
            self.page.wait_for_timeout(2 * self.times["Edit that item"][-1] + READING_MS)
            self.do("Undo", partial(self.press, "u", "shown"))
            self.do("Next unmarked", partial(self.press, "n", "paper"))

    def settle(self) -> None:
        for day in range(1, REPEATS + 1):
            self.do("Open the list of parts", partial(self.open, "mark/"))
            self.do("Open the to-do list", partial(self.open, ""))
            self.do("Leave out a stray file", partial(self.send, "assign", "[name=leave]"))
            self.do("Find a student", partial(self.open, "students?words=s0000"))
            self.do("Open a student", partial(self.open, "student?id=s00000"))
            self.do("Save a student's score", partial(self.send, "student", score=f"0.{day}"))
            self.do("Give an extension", partial(self.send, "extension", until=f"2099-02-0{day}T12:00"))
            self.do("Set a hand-in time", partial(self.send, "time", submitted=f"2099-01-0{day}T12:00"))
            notebook = str(self.root / "submissions/s00000.ipynb")
            self.do("Upload a notebook", partial(self.send, "upload", notebook=notebook))
        self.open("")
        self.do("Grade again, once", partial(self.run, "grade"))


def measure(root: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "grader", "desk", "hw1", "graded", "--marker", "anna", "--no-browser"]
    started, environment = time.monotonic(), os.environ | {"XDG_STATE_HOME": str(root)}
    with (
        psutil.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True) as desk,
        sync_playwright() as playwright,
    ):
        try:
            address = desk.stdout.readline().split()[-1]
            figures = {"Start the desk, once": 1000 * (time.monotonic() - started)}
            arguments = ["--no-sandbox"] if os.geteuid() == 0 else []
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
            marker = Marker(browser.new_page(bypass_csp=True), root, address)
            marker.page.set_default_timeout(300_000)
            marker.mark()
            marker.settle()
            figures |= {name: median(each) for name, each in marker.times.items()}
            return figures | {"The server's memory, in MB": desk.memory_info().rss / 2**20}
        finally:
            desk.kill()


@click.command(help=__doc__)
@sizes_option
def main(sizes: list[int]) -> None:
    columns = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            graded_class(Path(folder), size)
            columns.append(measure(Path(folder)))
    click.echo(f"| Milliseconds | {' | '.join(f'{size:,}' for size in sizes)} |\n|---|{'--:|' * len(sizes)}")
    for name in columns[0]:
        click.echo(f"| {name} | {' | '.join(f'{column[name]:,.0f}' for column in columns)} |")


if __name__ == "__main__":
    main()
