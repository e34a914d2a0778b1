"""A desk in a process of its own."""

import os
import re
import subprocess
import sys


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
