"""A notebook, run in a real Jupyter kernel."""

import json

import nbclient
import nbformat


def executed(notebook, folder):
    node = nbformat.reads(json.dumps(notebook), 4)
    nbclient.execute(node, cwd=str(folder), kernel_name="python3")
    return nbformat.writes(node).encode()
