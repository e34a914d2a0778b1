"""Statements about what each method assumes, and what it can and cannot repair."""

from exercises._claims import Claim

ROBUST = [
    Claim("changes", "Asking for robust standard errors changes the ___.", "confidence intervals", "fitted values",
          "The coefficients, the fitted values and $R^2$ stay the same. Only what uses a standard error changes."),
    Claim("harm", "Heteroskedasticity, by itself, causes bias in the usual ___.", "standard errors",
          "estimates of the slopes", "Their formula assumes a constant variance. The slopes stay unbiased without it."),
    Claim("size", "Robust standard errors are ___ larger than the usual ones.", "often", "never",
          "They can be larger or smaller. That depends on where the errors vary most."),
    Claim("null", "The null hypothesis of the Breusch–Pagan test is that the variance of the errors ___.",
          "is the same for all cases", "depends on the regressors", "So a small $p$-value is evidence that it varies."),
    Claim("omitted", "If an important variable is left out, robust standard errors ___ the bias.", "do not remove",
          "take away most of", "They do not change the coefficients at all."),
    Claim("constant", "In a large sample whose errors have a constant variance, robust standard errors are ___.",
          "still valid", "no longer valid", "They then come close to the usual ones."),
]  # fmt: skip

DIFFERENCES = [
    Claim("assumes", "The method assumes that, without the treatment, both groups would have had the same ___.",
          "change in their mean", "mean in the later period", "A gap that stays constant is removed by subtraction."),
    Claim("shock", "The estimate is biased by another event at the same time that affects ___.", "only one group",
          "both groups equally", "What changes both groups equally cancels."),
    Claim("group", "The coefficient of the group dummy is the gap between the groups ___ the treatment.", "before",
          "after", "The later gap is that coefficient plus the interaction's."),
    Claim("period", "The coefficient of the period dummy is the change in the ___ group.", "control", "treated",
          "The treated group's change is that coefficient plus the interaction's."),
    Claim("earlier", "Parallel trends in earlier years ___ that the trends would have stayed parallel.", "suggest",
          "prove", "Nobody can observe what the treated group would have done without the treatment."),
    Claim("spread", "If the treatment also helps the control group a little, its benefit is ___.", "underestimated",
          "overestimated", "A part of the benefit is then subtracted, as if it were the common trend."),
]  # fmt: skip

PANELS = [
    Claim("within", "With unit effects, a slope is estimated from ___.", "changes within each unit",
          "gaps between the units' means", "The unit effects take up all differences between the units' means."),
    Claim("constant", "With unit effects, you cannot estimate the slope of a variable that is constant ___.",
          "over time in each unit", "in just one of the units", "It is then an exact combination of the unit dummies."),
    Claim("changes", "Clustering by unit changes the ___.", "$t$ statistics", "estimated slopes",
          "It changes only the standard errors, and what is calculated from them."),
    Claim("allows", "Clustering by unit allows for correlation between errors of ___.",
          "one unit in different periods", "different units in one period", "Units are still taken as independent."),
    Claim("many", "Standard errors that are clustered by unit need many ___ to be reliable.", "units", "periods",
          "Each cluster counts as one independent observation."),
    Claim("reverse", "If the outcome also affects the regressor, two-way effects ___ that bias.", "do not remove",
          "are enough to remove", "They remove only what is constant for a unit, or common to a period."),
]  # fmt: skip

INSTRUMENTS = [
    Claim("testable", "With one instrument, the data can show whether it is ___.", "related to the regressor",
          "unrelated to the error", "The first stage tests relevance. The other conditions need an argument."),
    Claim("weak", "A first-stage $F$ of ___ is a warning of a weak instrument.", "4", "40",
          "A common rule asks for more than 10."),
    Claim("precision", "The IV estimate usually has a ___ standard error than the OLS estimate.", "larger", "smaller",
          "It uses only the part of the regressor's variation that comes from the instrument."),
    Claim("by_hand", "If you run the two stages as two OLS regressions, the second gives the right ___.", "slope",
          "standard error", "Its standard error is wrong, because its residuals use the fitted regressor."),
    Claim("small_flaw", "A small direct effect of the instrument causes more bias when the first stage is ___.", "weak",
          "strong", "The direct effect is divided by the first-stage slope."),
    Claim("reduced", "With a valid instrument, the reduced form estimates the effect of the ___ on the outcome.",
          "instrument", "regressor", "Dividing by the first stage turns it into the effect of the regressor."),
]  # fmt: skip

BINARY = [
    Claim("range", "The ___ model can predict a probability above 1.", "linear probability", "logit",
          "A straight line has no limits. The logistic curve stays between 0 and 1."),
    Claim("steepest", "In a logit model, a marginal effect is largest in size at a probability near ___.", "0.5", "1",
          "The marginal effect is $b \\, p (1 - p)$, which is largest in size at $p = 0.5$."),
    Claim("no_effect", "An odds ratio of ___ means that the regressor makes no difference.", "1", "0",
          "The odds are multiplied by the odds ratio."),
    Claim("doubles", "An odds ratio of 2 means that the ___ twice as large.", "odds become", "probability becomes",
          "For example, odds of 1 become 2, and the probability goes from 1/2 to 2/3."),
    Claim("compare", "A slope of the linear probability model is in the same units as the logit's ___.",
          "marginal effect", "coefficient", "Both are changes in probability. The coefficient changes the log odds."),
    Claim("variance", "In a linear probability model, the variance of the errors ___.", "depends on the regressors",
          "is the same for every case", "It is $p (1 - p)$, so robust standard errors are needed."),
]  # fmt: skip

SERIES = [
    Claim("spurious", "A regression of one trending series on another, unrelated one usually has a ___ $R^2$.", "high",
          "low", "Both move with time, so each seems to explain the other."),
    Claim("cure", "To avoid a spurious regression between two random walks, ___.", "use their changes",
          "use a longer sample", "More periods make a false finding more likely. The changes do not wander."),
    Claim("hac", "Newey–West standard errors allow for ___.", "errors that are correlated over time",
          "a trending variable that is left out", "They change no coefficient, so they cannot remove a bias."),
    Claim("far", "With an AR(1) slope of 0.5, forecasts far ahead come close to the ___.", "long-run mean",
          "last observed value", "The distance from the long-run mean is halved in each period."),
    Claim("persistent", "A shock lasts longer when the AR(1) slope is near ___.", "1", "0",
          "The slope is the share of a shock that remains one period later."),
    Claim("straight", "A series that grows by the same ___ in each period has a logarithm that is a straight line.",
          "percentage", "amount", "Multiplying by a constant adds a constant to the logarithm."),
]  # fmt: skip
