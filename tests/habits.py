"""Small notebooks that work in Jupyter. Each sets `a`. Grading must give the kernel's answer, or hold the score.

Cells are separated by a line of dashes. THEIRS is a folder of the student's, which grading does not have. The file
own.csv lies there and beside the notebook, and is handed in; kept.csv lies there too, and is not.
"""

OWN = "x,y\n1,2\n2,3\n4,9\n"

SAME = {
    "chdir to their folder": "import os\nos.chdir(THEIRS)\na = 1",
    "%cd to their folder": "%cd $THEIRS\na = len(pd.read_csv('own.csv'))",
    "saving to their folder": "d = pd.DataFrame({'x': [1, 2]})\nd.to_csv(THEIRS + '/out.csv')\n"
    "a = pd.read_csv(THEIRS + '/out.csv').x.sum()",
    "saving, and reading back from inside": "import os\nnp.save(THEIRS + '/v.npy', [1, 2])\nos.chdir(THEIRS)\n"
    "a = np.load('v.npy').sum()",
    "!mkdir, then saving": "!mkdir figs\nimport matplotlib.pyplot as plt, os\nplt.plot([1])\n"
    "plt.savefig('figs/a.png')\npd.Series([1]).to_csv('figs/a.csv')\na = len(os.listdir('figs'))",
    "makedirs in their folder": "import os\nos.makedirs(THEIRS + '/out/1', exist_ok=True)\n"
    "open(THEIRS + '/out/1/f.txt', 'w').write('x')\na = os.listdir(THEIRS + '/out/1')",
    "pathlib": "from pathlib import Path\nout = Path(THEIRS) / 'res'\nout.mkdir()\n(out / 'f').write_text('12')\n"
    "a = int((out / 'f').read_text()) + len((Path(THEIRS) / 'own.csv').read_text())",
    "loadtxt": "a = np.loadtxt(THEIRS + '/own.csv', delimiter=',', skiprows=1).sum()",
    "genfromtxt": "a = np.genfromtxt(THEIRS + '/own.csv', delimiter=',', names=True)['y']",
    "csv and open": "import csv\nwith open(f'{THEIRS}/own.csv', newline='') as f:\n    a = len(list(csv.reader(f)))",
    "appending": "with open(THEIRS + '/log.txt', 'a') as f: f.write('ab')\na = open(THEIRS + '/log.txt').read()",
    "exists": "import os\na = 1 if os.path.exists(THEIRS + '/own.csv') and not os.path.exists('no.csv') else 0",
    "glob": "import glob\na = len(pd.read_csv(glob.glob(THEIRS + '/own*.csv')[0]))",
    "copying": "import shutil\nshutil.copy(THEIRS + '/own.csv', 'copy.csv')\na = len(pd.read_csv('copy.csv'))",
    "two folders, one name": "import os\nos.mkdir('p'); os.mkdir('q')\nopen('p/f.csv', 'w').close()\n"
    "a = os.path.exists('q/f.csv')",
    "Excel": "pd.read_csv('own.csv').to_excel(THEIRS + '/o.xlsx')\na = pd.read_excel(THEIRS + '/o.xlsx').y.sum()",
    "polars": "import polars as pl\na = pl.read_csv(THEIRS + '/own.csv')['y'].sum()",
    "a backend with windows": "import matplotlib\nmatplotlib.use('svg')\nimport matplotlib.pyplot as plt\n"
    "plt.plot([1, 2]); plt.show()\na = 1",
    "show starts a new figure": "import matplotlib.pyplot as plt\nplt.plot([1]); plt.show(); plt.plot([2])\n"
    "a = len(plt.gca().lines)",
    "df.plot": "a = len(pd.read_csv('own.csv').plot().lines)",
    "getuser": "import getpass\na = bool(getpass.getuser())",
    "a task": "import asyncio\nasync def f(): return 4\nt = asyncio.create_task(f())\n---\na = await t",
    "a task that is left to run": "import asyncio\nasync def f(): return 4\nt = asyncio.ensure_future(f())\n---\n"
    "a = t.result()",
    "their own _": "_ = 5\n---\n7\n---\na = _",
    "the last result": "3\n---\n4;\n---\n5\n---\na = [_, __]",
    "Out": "3\n---\n4\n---\na = Out[2] + _3",
    "In": "b = 1\n---\na = [In[-2], _i]",
    "a thread pool": "from multiprocessing.pool import ThreadPool\nwith ThreadPool(2) as p: a = p.map(abs, [-1, -2])",
    "a process pool": "from multiprocessing import Pool\nwith Pool(2) as p: a = p.map(abs, [-1, -2])",
    "an executor": "from concurrent.futures import ProcessPoolExecutor as E\na = list(E(2).map(abs, [-1, -2]))",
    "%%capture": "%%capture\nprint(1)\na = 2",
    "%timeit and %time": "%timeit -n1 -r1 1\n%time a = 3",
    "%%writefile": "%%writefile helper.py\nv = 6\n---\nimport helper\na = helper.v",
    "a failure that they had too": "a = 1\n---\n1 / 0\na = 2",
    "an error that they handle": "try:\n    import no_such_package\nexcept ImportError:\n    pass\na = 1",
    "an unused package before an import": "import THEIR_PACKAGE\nimport math\n---\na = math.pi",
    "an unused file before the answer": "pd.read_csv(THEIRS + '/kept.csv')\na = 2",
    "a program before the answer": "import subprocess\nsubprocess.run(['true'])\na = 2",
    "sqlite in their folder": "import sqlite3\nc = sqlite3.connect(THEIRS + '/d.db')\n"
    "a = c.execute('select 3').fetchone()",
    "a copy in their folder": "import os, shutil\nopen('d', 'w').write('5')\nshutil.copy('d', THEIRS + '/d')\n"
    "os.remove('d')\na = open(THEIRS + '/d').read()",
    "%mkdir and %cd": "%mkdir sub\n%cd sub\nopen('d', 'w').write('5')\n%cd ..\na = open('sub/d').read()",
    "pickle of their own class": "import pickle\nclass P: v = 3\na = pickle.loads(pickle.dumps(P())).v",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass P:\n    v: int\na = P(3).v",
}

HELD = {
    "their package": "import THEIR_PACKAGE as p\na = p.v",
    "their package, by star": "from THEIR_PACKAGE import *\n---\na = v",
    "their package, shadowing": "v = 0\nfrom THEIR_PACKAGE import *\n---\na = v",
    "their package, with a fallback": "try:\n    from THEIR_PACKAGE import v\nexcept ImportError:\n    v = 0\na = v",
    "their package, in a function": "def f():\n    import THEIR_PACKAGE as p\n    return p.v\n---\na = f()",
    "their package, through a global": "def f(): return v\nv = 0\n---\nfrom THEIR_PACKAGE import v\n---\na = f()",
    "their package, in place": "import THEIR_PACKAGE as p\nvalues = [1]\np.extend(values)\n---\na = sum(values)",
    "their package, in a magic": "a = 0\n%time import THEIR_PACKAGE as p\n%time a = p.v",
    "their file": "d = pd.read_csv('own.csv')\nd = pd.read_csv(THEIRS + '/kept.csv')\n---\na = d.y.sum()",
    "their file, if it is there": "import os\na = 0\nif os.path.exists(THEIRS + '/kept.csv'):\n    a = 1",
    "all their files": "import glob\nfound = []\nfor f in glob.glob(THEIRS + '/*.csv'):\n    found.append(f)\n"
    "a = len(found)",
    "a command's output": "lines = !echo 12\na = len(lines)",
    "a command's file": "!echo 12 > n.txt\n---\na = int(open('n.txt').read())",
    "a file that a command replaces": "open('n.txt', 'w').write('1')\n!echo 2 > n.txt\na = open('n.txt').read()",
    "a thread": "import threading\na = 0\ndef f():\n    global a\n    import THEIR_PACKAGE\n    a = 1\n"
    "t = threading.Thread(target=f); t.start(); t.join()",
    "asking for their package": "import importlib.util\na = bool(importlib.util.find_spec('THEIR_PACKAGE'))",
    "a program's output": "import subprocess\na = int(subprocess.check_output(['echo', '3']))",
    "their environment": "import os\na = int(os.environ['THEIR_SETTING'])",
    "a script of theirs": "v = 0\n%run $THEIRS/script.py\na = v",
    "a column set by a failed line": "import THEIR_PACKAGE as p\nd = pd.read_csv('own.csv')\nd['y'] = p.v\n---\n"
    "a = d.y.sum()",
}
