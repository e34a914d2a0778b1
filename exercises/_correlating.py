"""The working for one of several correlations in an exercise, all under the heading of its own part."""

from inspect import cleandoc

SUMS = r"""The means are ${{ USE_x_bar }}$ and ${{ USE_y_bar }}$. The squared deviations from them add up to
$S_{xx} = {{ USE_sxx }}$ and $S_{yy} = {{ USE_syy }}$, and the products of the deviations to $S_{xy} = {{ USE_sxy }}$.

$$SYMBOL = \frac{S_{xy} }{\sqrt{S_{xx} S_{yy} } }
= \frac{ {{ USE_sxy }} }{\sqrt{ {{ USE_sxx }} \times {{ USE_syy }} } } \approx {{ PART }}$$"""


def worked_r(use: str, part: str, opening: str, closing: str = "", symbol: str = "r") -> str:
    """For the `Moments` that are named `use`. `opening` says which values are correlated."""
    sums = SUMS.replace("USE", use).replace("PART", part).replace("SYMBOL", symbol)
    return f"{cleandoc(opening)} {sums}\n\n{cleandoc(closing)}"
