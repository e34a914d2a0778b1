"""Stories and statements about two random variables, and a mix of them."""

from exercises._claims import Claim
from exercises._samples import Words

# `levels` are the spans of the low, middle and high outcome. `mix` is followed by the two weights.
STORIES: list[Words] = [
    {"intro": "$X$ and $Y$ are next year's returns on two funds, in per cent.", "levels": [(-12, -2), (2, 8), (12, 25)],
     "mix": "An investor divides her money between the funds. Her return is"},
    {"intro": "$X$ and $Y$ are next year's profits from wheat and from beans, in hundreds of euros per hectare.",
     "levels": [(-4, 1), (3, 8), (10, 18)], "mix": "A farmer divides his land between them. His profit per hectare is"},
    {"intro": "$X$ and $Y$ are tomorrow's output of a wind farm and of a dam, in per cent of full power.",
     "levels": [(5, 15), (25, 40), (50, 80)], "mix": "One company owns both, and their sizes differ. Its output is"},
]  # fmt: skip

CLAIMS = [
    Claim("zero_covariance", "If ___.", "$X$ and $Y$ are independent, their covariance must be zero",
          "the covariance of $X$ and $Y$ is zero, they must be independent",
          "Covariance can be zero for a relation that is curved."),
    Claim("difference", "If $X$ and $Y$ are independent, the variance of $X - Y$ is the ___ of their variances.",
          "sum", "difference", "The weight $-1$ is squared, so the variances add."),
    Claim("hedge", "With positive weights, a ___ covariance makes a mix vary less, if nothing else changes.", "lower",
          "higher", "The covariance is added, so a lower one lowers the variance."),
    Claim("needs", "To find the ___ of $X + Y$, you need to know the covariance.", "variance", "mean",
          "Means always add. The variance of a sum has a covariance term."),
    Claim("scale", "The variance of $3X + 2$ is ___ times the variance of $X$.", "9", "3",
          "A factor is squared in a variance, and an added constant changes nothing."),
    Claim("units", "If $X$ is multiplied by 10, its ___ with $Y$ stays the same.", "correlation", "covariance",
          "The covariance is multiplied by 10. The correlation has no units."),
]  # fmt: skip
