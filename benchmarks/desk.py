"""How long each step at the desk takes in a large class: python -m benchmarks.desk [STUDENTS]

Each is timed in a real browser, from the key to the changed screen. Four fifths of the class are marked already, by two
markers, and the other marker's file changes before every step.
"""

import csv
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.classes import SimulatedClass
from grader.demo import classroom

EXERCISES = ("covariance-table", "correlation-limits", "ols-line")
REPEATS = 30
# Presses a key, and waits until the server's reply has changed that element and the browser has drawn it.
TIMED = """([key, id]) => new Promise((done) => {
  const [start, before] = [performance.now(), document.getElementById(id).textContent];
  const observer = new MutationObserver(() => {
    if (document.getElementById(id).textContent === before) return;
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  });
  observer.observe(document.getElementById(id), { childList: true });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def graded_class(root: Path, students: int) -> None:
    simulated = SimulatedClass(root, students, EXERCISES)
    for student in simulated.students:
        chance = random.Random(student)
        simulated.submit(student, classroom.answer_cells(simulated.sheet, student, chance, slip_rate=0.3))
    simulated.grade()
    with (root / "graded/written/pending.csv").open() as file:
        header, *rows = csv.reader(file)
    for side, marker in enumerate(("anna", "ben")):
        with (root / f"hw1/private/marks-{marker}.csv").open("w", newline="") as file:
            marked = ([*row[:3], "0.5", "Fine.", *row[5:]] for row in rows[side : len(rows) * 4 // 5 : 2])
            csv.writer(file).writerows([header, *marked])


def steps(page: Page, root: Path, address: str) -> dict[str, list[float]]:
    keys = {"Apply an item": ("2", "shown"), "Undo": ("u", "shown"), "Next unmarked": ("n", "position")}
    times: dict[str, list[float]] = {name: [] for name in keys}
    page.goto(address)
    page.get_by_role("link", name=re.compile("^Mark q")).click()
    page.locator("#paper .answer").wait_for()
    for _ in range(REPEATS):
        for name, key in keys.items():
            with (root / "hw1/private/marks-ben.csv").open("a") as file:
                file.write("\n")
            times[name].append(page.evaluate(TIMED, key))
            page.wait_for_timeout(400)  # A person reads.
    paths = {
        "Open the to-do list": "",
        "Find a student": "students?words=s0001",
        "Open a student": "student?id=s{:05}",
    }
    for name, path in paths.items():
        for number in range(REPEATS):
            page.goto(address + path.format(number))
            times.setdefault(name, []).append(page.evaluate("performance.getEntriesByType('navigation')[0].duration"))
    return times


def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        graded_class(root := Path(folder), students)
        command = [sys.executable, "-m", "grader", "desk", "hw1", "graded", "--marker", "anna", "--no-browser"]
        started, environment = time.monotonic(), os.environ | {"XDG_STATE_HOME": folder}
        with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True) as desk:
            try:
                assert desk.stdout
                address = desk.stdout.readline().split()[-1]
                print(f"{students} students. The desk started in {time.monotonic() - started:.1f} s.\n")
                arguments = ["--no-sandbox"] if os.geteuid() == 0 else []
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
                times = steps(browser.new_page(bypass_csp=True), root, address)
            finally:
                desk.kill()
    print("| Step | Median, ms | Slowest of 30, ms |\n|---|--:|--:|")
    for name, each in times.items():
        print(f"| {name} | {statistics.median(each):.0f} | {max(each):.0f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
