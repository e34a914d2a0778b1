"""Code that the warm process runs before it forks, so that no notebook pays for a library's first use.

First uses import more, fill caches, and have Python specialise the code. Any of that in a child would be done again
for every notebook, and would copy each page that it wrote to.
"""

import json
import os
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

from grader.core.givens import thawed
from grader.core.plain import plain

_TABLE = {"x": [1, 2, 4, 7, 8, 9, 12, 15], "y": [2.0, 1.0, 5.0, 6.5, 9.0, 8.0, 14.0, 15.5], "g": list("abababab")}

# What students commonly do, under the module that has to be loaded for it.
_CELLS = {
    "pandas": [
        f"import io\nimport numpy as np\nimport pandas as pd\ndata = pd.DataFrame({_TABLE})",
        "numbers = data[['x', 'y']]\nq_column = data['x'] - data.x.mean()\nq_column",
        "q_number = round(np.sqrt((q_column ** 2).sum() / (len(data) - 1)), 4)\nprint(f'{q_number:.2f}', q_number)",
        "q_list = [data.x.var(), data.y.std(), data.x.cov(data.y), data.x.corr(data.y), data.y.median(), data.y.max()]",
        "data['z'] = np.log(data.x) * data['y'] / 2 + 1\nq_table = data.groupby('g')[['y', 'z']].mean()",
        "q_labelled = data[data.x > 2].dropna()[['x', 'y']].mean()",
        "q_labelled['x'], q_labelled.iloc[0], data.loc[1, 'y']",
        "b, a = np.polyfit(data.x, data.y, 1)\nnp.corrcoef(data.x, data.y), np.exp(a), np.mean(data.y), abs(b)",
        "np.log(numbers), numbers * [2, 0.5], numbers.corr(), pd.DataFrame({'a': a + b * data.x, 'b': 1 - data.y})",
        "q_words = ['up' if each > 0 else 'down' for each in q_column]\nq_column.tolist(), np.array([1.0, 2.0]).sum()",
    ],
    "scipy.stats": [
        "from scipy import stats\nstats.norm.cdf(1), stats.t.sf(1, 5), stats.t.ppf(0.9, 5)",
        "stats.linregress(data.x, data.y), stats.ttest_ind(data.x, data.y)",
    ],
    "statsmodels.api": [
        "import statsmodels.api as sm\nimport statsmodels.formula.api as smf\n"
        "fit = smf.ols('y ~ x + np.log(x) + C(g)', data=data).fit()\nprint(fit.summary())",
        "q_labelled = fit.params\nfit.bse, fit.pvalues, fit.resid, fit.fittedvalues, fit.predict(data.head(1))",
        "sm.OLS(data.y, sm.add_constant(data[['x']])).fit(cov_type='HC1').conf_int()",
    ],
    "matplotlib.pyplot": [
        "import matplotlib.pyplot as plt\nplt.scatter(data.x, data.y)\nplt.plot(data.x, data.y, label='y')\n"
        "plt.axhline(0)\nplt.xlabel('x')\nplt.ylabel('y')\nplt.title('t')\nplt.close()",
    ],
}
# These are slow or rarer, so they are done once, for what they import and cache.
_ONCE = {
    "pandas": ["str(data.describe()), numbers.cov(), pd.read_csv(io.StringIO(data.to_csv()))"],
    "matplotlib.pyplot": ["data.plot()\nplt.legend()\nplt.savefig(io.BytesIO())\nplt.close()"],
    "seaborn": ["import seaborn\nseaborn.regplot(data, x='x', y='y', ci=None)\nseaborn.histplot(data.x)\nplt.close()"],
    "sklearn.linear_model": ["import sklearn\nsklearn.linear_model.LinearRegression().fit(numbers, data.z).coef_"],
    "linearmodels": ["import linearmodels\nstr(linearmodels.IV2SLS.from_formula('y ~ 1 + [x ~ z]', data).fit())"],
}


def rehearse(in_full: bool = False) -> None:
    groups = [*_CELLS.items(), *(_ONCE.items() if in_full else ())]
    names: dict[str, Any] = {"data": thawed(_TABLE)}
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        for cell in (cell for module, group in groups if module in sys.modules for cell in group):
            with suppress(Exception):  # A course's own Python may have other versions.
                exec(cell, names)
    json.dumps([plain(value) for name, value in names.items() if name.startswith("q_")])
