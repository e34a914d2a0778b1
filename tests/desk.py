"""A desk in a process of its own, and a browser to work at it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium")


class Desk:
    def __init__(self, root, marker, *options):
        self.root = root
        self.command = [sys.executable, "-m", "grader", "desk", "hw1", "graded", "--marker", marker, "--no-browser"]
        self.command += options

    def start(self):
        environment = os.environ | {"XDG_STATE_HOME": str(self.root / "state")}
        self.process = subprocess.Popen(self.command, cwd=self.root, env=environment, stdout=subprocess.PIPE, text=True)
        self.address = re.search(r"http://127\.0\.0\.1:\d+/\S+", self.process.stdout.readline())[0]
        return self

    def kill(self):
        with self.process:
            self.process.kill()

    __enter__ = start

    def __exit__(self, *exception):
        self.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
