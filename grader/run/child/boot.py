"""The script that starts a process for running notebooks: `python boot.py WORKSPACE`.

The Python may be a course's own, so the few modules that it needs from Covary's are loaded by their paths.
"""

import gc
import importlib.util
import json
import os
import sys


def main(root: str) -> None:
    gc.set_threshold(20_000)  # Imports leave little garbage, and most notebooks end before making this many objects.
    sys.path[:] = [
        entry for entry in sys.path if os.path.realpath(entry) != os.path.dirname(os.path.realpath(__file__))
    ]
    with open(os.path.join(root, "settings.json"), encoding="utf-8") as file:
        settings = json.load(file)
    for name, path in settings["modules"].items():
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])

    from grader.run.child import paths

    paths.install()
    from grader.run.child.server import Server

    server = Server(root, settings)
    (server.fork_for_each if settings["forks"] else server.run_one)()


if __name__ == "__main__":
    main(sys.argv[1])
