"""Simulated first-years who work alone, in model-written wording and code. The rule for shared work was fixed first.

Each `{a|b|c}` is a choice, and earlier options are likelier. A student keeps their names and habits throughout.
"""

import random
import re

EXERCISES = ["elasticity", "unit-conversion", "residual-signs"]

_MEANING = [
    "The {price |}elasticity {of demand |}is NUM{, which means that|, so|. This means|, meaning} {a 1% increase in "
    "price|if the price goes up by 1%|for every 1 percent rise in price|when price rises 1%} {the quantity demanded "
    "falls by|leads to a decrease in quantity of|people buy less by|sales drop} {about |roughly ||approximately }NUM%"
    "{| on average|, ceteris paribus|, holding everything else constant}.",
    "{Since|Because|As} {both variables are in logs|this is a log-log model|we took the log of both sides|we logged "
    "P and Q}, {the slope|the coefficient on log price|beta} {can be interpreted as|is|gives us|is directly} {the "
    "elasticity|an elasticity|the percent change in Q for a one percent change in P}.",
    "Price elasticity of demand is the percentage change in quantity demanded divided by the percentage change in "
    "price.",
    "{I got|My answer is|My regression gave|It came out as} NUM {which is negative|so it is negative|with a minus "
    "sign} {like we expect|as expected from the law of demand|and that makes sense|, hope thats right}.",
    "{price up|higher price|more expensive} {-> quantity down|means less sold|so people buy less}{|, obviously}",
]
_VERDICT = [
    "{Since|Because|As} {the absolute value|it|the size of the elasticity|this number} is {greater than|less than|"
    "above|below} 1{,|} {demand is|the good is|we say that demand is|it counts as} {elastic|inelastic}{|, so consumers "
    "are {very|not very|quite} {sensitive|responsive} to {price changes|changes in price|the price}}.",
    "{This could be because|Maybe|A possible reason is that|I guess} {there are many substitutes|it is a necessity|"
    "people can easily switch to something else|it is a small part of their budget|customers are loyal}.",
    "{Demand is|So it's|Therefore it is} {elastic|inelastic}{.|!|, I think.}",
]
_ADVICE = [
    "{If the firm raises|Raising|An increase in|Putting up} the price {would|will|is likely to} {reduce|increase|lower|"
    "raise} {total revenue|revenue|how much money they make}{| because the change in quantity {outweighs|is smaller "
    "than|is bigger than} the change in price}.",
    "{However|But|One limitation is that|We should be careful because} {the sample is small|correlation does not imply "
    "causation|other factors like income could also matter|there are only a few data points|the model might not hold "
    "for big changes}{|, so the estimate may be off| so we can't be sure| and this could bias the result}.",
    "{I would recommend|My advice is|The seller should consider} {lowering the price|keeping the price the same|a "
    "small price rise|collecting more data}{| to earn more| before deciding| and seeing what happens}.",
    "{Sorry for my English|I was confused about the logs at first|I checked this with the graph and it looks right}.",
]

_LOGS = (
    "{|# take logs\n|# log transform both variables\n|# Step 1: natural logs\n}"
    "LP = np.log(q1_data['price'])\nLQ = np.log(q1_data['quantity'])\n"
)
_FITS = [
    "{|# fit the line\n|# Step 2: regression\n}B, A = np.polyfit(LP, LQ, 1)\n{|print(B, A)\n|print('slope:', B)\n}"
    "q1_elasticity = B",
    "import statsmodels.api as sm\n{|# add a constant for the intercept\n}X = sm.add_constant(LP)\n"
    "{FIT = sm.OLS(LQ, X).fit()|FIT = sm.OLS(LQ, X)\nFIT = FIT.fit()}\n{print(FIT.summary())\n|FIT.params\n|}"
    "q1_elasticity = FIT.params{.iloc[1]|['price']}",
    "from scipy import stats\n{B, A, r_value, p_value, std_err|B, A, r, p, se} = stats.linregress(LP, LQ)\n"
    "{|print(f'Elasticity: ', round(B, 4))\nprint(f'Intercept: ', round(A, 4))\n}q1_elasticity = {B|round(B, 4)}",
    "from sklearn.linear_model import LinearRegression\nFIT = LinearRegression()\n"
    "FIT.fit({LP.values.reshape(-1, 1)|LP.to_frame()}, LQ)\nB = FIT.coef_[0]\nA = FIT.intercept_",
    "{|# slope = cov / var\n}B = {LP.cov(LQ) / LP.var()|np.cov(LP, LQ)[0, 1] / np.var(LP, ddof=1)}\n"
    "A = LQ.mean() - B * LP.mean()",
]
_PLOT = (
    "{|\nimport matplotlib.pyplot as plt\nplt.scatter(LP, LQ{|, label='data'|, color='blue'})\n"
    "{plt.plot(LP, A + B * LP{|, color='red'|, 'r--'})\n|}{plt.xlabel('log price')\nplt.ylabel('log quantity')\n||"
    "plt.xlabel('ln P')\nplt.ylabel('ln Q')\n}{|plt.title('{Log-log plot|Demand}')\n|plt.grid(True)\n}plt.show()}"
)
_UNITS = [
    "{|# original units\n}B, A = np.polyfit(q2_data['x'], q2_data['y'], 1)\n{|# convert x\n|# new units for x\n}"
    "NX = q2_data['x'] * q2_x_factor\n{|# convert y\n}NY = q2_data['y'] * q2_y_factor\n"
    "{|print(np.polyfit(NX, q2_data['y'], 1))\nprint(np.polyfit(q2_data['x'], NY, 1))\n}print(np.polyfit(NX, NY, 1))",
    "def {fit_line|ols|regress|get_coefs}(x, y):\n{|    # returns intercept and slope\n|    '''least squares'''\n}"
    "    B = {np.cov(x, y)[0, 1] / np.var(x, ddof=1)|x.cov(y) / x.var()|x.corr(y) * y.std() / x.std()}\n"
    "    A = y.mean() - B * x.mean()\n    return A, B\nx = q2_data['x']\ny = q2_data['y']\n"
    "NX = x * q2_x_factor\nNY = y * q2_y_factor",
    "{# the intercept does not change when x is rescaled|# only the slope changes|# divide the slope by the factor}\n"
    "q2_b_new_x = q2_b / q2_x_factor\n{# both get multiplied|# multiply everything by the y factor|}\n"
    "q2_b_new_y = q2_b * q2_y_factor\n{# correlation is unit free|# r stays the same|}\nq2_a = NUM",
]
_RESIDUALS = [
    "{|# predicted values\n}HAT = q3_a + q3_b * q3_data['x']\n{|# residual = actual - predicted\n}"
    "RES = q3_data['y'] - HAT\nOUT = []\nfor E in RES:\n    if E > 0:\n        OUT.append('above')\n"
    "{|    elif E == 0:\n        OUT.append('on')\n}    else:\n        OUT.append('below')\n{print(OUT)|OUT|}",
    "q3_data['HAT'] = q3_a + q3_b * q3_data['x']\nq3_data['RES'] = q3_data['y'] - q3_data['HAT']\n"
    "q3_data['OUT'] = np.where(q3_data['RES'] > 0, 'above', 'below')\n{q3_data|print(q3_data)|}",
    "HAT = []\nRES = []\nfor i in range(len(q3_data)):\n    E = q3_a + q3_b * q3_data{['x'][i]|.loc[i, 'x']}\n"
    "    HAT.append({E|round(E, 4)})\n    RES.append(q3_data['y'][i] - E)\n{print(HAT)\nprint(RES)|}",
    "q3_fitted = [NUM, NUM, NUM]{|  # worked out on paper}",
]
_NAMES = {
    "LP LQ": "{log_p log_q|log_price log_quantity|lnP lnQ|lp lq|x y|logP logQ}",
    "A B": "{intercept slope|a b|b0 b1|c m|alpha beta}",
    "FIT": "{model|results|reg|fit|lm}",
    "NX NY": "{x_new y_new|new_x new_y|x2 y2|x_conv y_conv}",
    "HAT RES": "{fitted residuals|y_hat resid|pred res|predicted errors|yhat u}",
    "OUT": "{positions|labels|result|answer|pos}",
    "E": "{e|r|value|val}",
}


def _one_of(options: list[str], chance: random.Random) -> str:
    return chance.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]


def _said(pattern: str, chance: random.Random) -> str:
    choices = 1
    while choices:
        pattern, choices = re.subn(r"\{([^{}]*)\}", lambda found: _one_of(found[1].split("|"), chance), pattern)
    return re.sub("NUM", lambda _: f"{chance.uniform(0, 3):.2f}", pattern)


def honest_text(chance: random.Random) -> str:
    topics = (_MEANING, _VERDICT, _ADVICE)
    sentences = (each for topic in topics for each in chance.sample(topic, chance.choice([0, 1, 1, 2, 2])))
    return _said(" ".join(sentences), chance)


def honest_code(chance: random.Random) -> dict[str, str]:
    """The source of an answer cell in each question."""
    names = {
        slot: name
        for slots, pattern in _NAMES.items()
        for slot, name in zip(slots.split(), _said(pattern, chance).split(), strict=True)
    }
    patterns = {
        "q1_elasticity": _LOGS + _one_of(_FITS, chance) + _PLOT,
        "q2_a": _one_of(_UNITS, chance),
        "q3_fitted": _one_of(_RESIDUALS, chance),
    }
    return {
        cell: re.sub(r"\b[A-Z]+\b", lambda slot: names.get(slot[0], slot[0]), _said(pattern, chance))
        for cell, pattern in patterns.items()
    }
