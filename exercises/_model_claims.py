"""Statements about the specification of a regression."""

from exercises._claims import Claim
from grader import Option

OMISSION = [
    Claim("unrelated", "Leaving out a cause of the outcome that is ___ with the regressors biases the slopes.",
          "correlated", "uncorrelated", "A regressor can take credit only for what moves with it."),
    Claim("size", "As the sample grows, the ___ of the short model's slope moves towards zero.", "standard error",
          "omitted-variable bias", "More rows give a more exact estimate of the same wrong number."),
    Claim("identity", "The short slope equals the long slope plus the estimated bias ___.", "exactly, in every sample",
          "only on average, over many samples", "It is algebra, and holds whenever the three fits use the same rows."),
    Claim("long", "The slopes of the long model ___ be biased by other variables that are left out.", "can still",
          "can no longer", "Adding one variable removes only the bias that came from that variable."),
    Claim("sign", "A positive effect can appear as a negative slope if the bias is large and ___.", "negative",
          "positive", "On average, the slope is the effect plus the bias."),
    Claim("irrelevant", "Adding a regressor whose true coefficient is zero can make the other slopes ___.",
          "less precise", "biased", "The model is still right, but less variation is left to estimate each slope."),
]  # fmt: skip

COLLINEARITY = [
    Claim("harm", "High correlation among the regressors makes their estimated slopes ___.", "less precise", "biased",
          "They are still right on average, but vary more between samples."),
    Claim("least", "The smallest possible variance inflation factor is ___.", "one", "zero",
          "That is its value when the other regressors explain none of this one."),
    Claim("outcome", "A variance inflation factor depends on the values of ___.", "the regressors only",
          "both the outcome and the regressors", "It comes from a regression in which the outcome has no part."),
    Claim("units", "If a regressor is multiplied by 10, its variance inflation factor ___.", "stays as it is",
          "becomes larger", "It depends on an $R^2$, which has no units."),
    Claim("residual", "The residuals of $x$ on the other regressors are uncorrelated with ___, in every sample.",
          "those regressors", "the values of $x$", "Least squares removes all that is linear in those regressors."),
    Claim("cure", "Dropping a regressor that matters, to lower the others' variance inflation, risks ___.",
          "omitted-variable bias", "perfect collinearity", "The others then take the credit for its effect."),
]  # fmt: skip

JOINT_TESTS = [
    Claim("sums", "On the same rows, the restricted model's sum of squared residuals is never ___ than the other's.",
          "smaller", "larger", "The unrestricted model could choose the restricted coefficients, if they were best."),
    Claim("rejected", "To reject that several slopes are all zero is evidence that ___ of them is not zero.",
          "at least one", "every one", "One slope that is not zero is enough to make the hypothesis false."),
    Claim("single", "With one restriction, $F$ is the ___ of the $t$ statistic.", "square", "square root",
          "The $F$ test and the two-sided $t$ test then give the same $p$-value."),
    Claim("together", "High correlation between two regressors tends to make their slopes significant ___.",
          "together, but not one by one", "one by one, but not together",
          "The data may show that one of them matters, but not which."),
    Claim("kept", "If the $F$ test does not reject, the tested slopes ___ zero.", "may or may not be",
          "are shown to be", "The sample may be too small to show their effects."),
    Claim("tail", "The evidence against the restrictions is strong when $F$ is very ___.", "large", "small",
          "$F$ grows with the loss of fit that the restrictions cause."),
]  # fmt: skip

CATEGORIES = [
    Claim("fitted", "Choosing another base group changes the ___.", "coefficients of the dummies",
          "fitted values of the model", "It is the same model, described from another starting point."),
    Claim("compares", "A dummy's coefficient compares its group with the ___.", "base group", "mean of all groups",
          "The base group is the one for which every dummy is zero."),
    Claim("codes", "Using the codes 1, 2, 3 as one regressor forces the gaps from each code to the next to be ___.",
          "equal", "zero", "One slope serves for every step from a code to the next."),
    Claim("parallel", "With dummies and no interaction, each group has its own ___.", "intercept", "slope",
          "A dummy moves the line up or down, and does not turn it."),
    Claim("rough", "With $\\log y$, reading $100b$ as a percentage works best when $b$ is ___ zero.", "close to",
          "far from", "Only for a small $b$ is $e^b - 1$ nearly $b$."),
    Claim("control", "If the base group changes, the slopes of the other regressors ___.", "stay as they are",
          "change with it", "Only the intercept and the dummies' coefficients depend on the base."),
]  # fmt: skip

INTERACTIONS = [
    Claim("parallel", "If the coefficient of $x \\times d$ is zero, the two groups' lines must be ___.", "parallel",
          "identical", "The coefficient of $d$ can still separate them."),
    Claim("centred", "Subtracting 5 from $x$ before making the product changes the coefficient of ___.", "$d$",
          "$x \\times d$", "That coefficient is the gap where $x$ is zero, and zero has moved. The slopes have not."),
    Claim("swapped", "If the groups with $d = 0$ and $d = 1$ change places, the coefficient of $x \\times d$ ___.",
          "changes its sign", "stays the same", "It is the same difference of slopes, taken the other way round."),
    Claim("main", "If the coefficient of $d$ is zero, the two groups' lines must meet where $x$ is ___.", "zero",
          "at its mean", "That coefficient is the gap at $x = 0$ only."),
    Claim("same", "To test that both groups have the same line, you test the coefficients of $x \\times d$ and ___.",
          "$d$", "$x$", "The same line needs the same slope and the same intercept."),
    Claim("each", "A slope that is significant in one group only ___ that the two slopes differ.", "does not prove",
          "is enough to prove", "That needs a test of the difference itself."),
]  # fmt: skip

CURVES = [
    Claim("linear", "In this model, $b_1$ is the slope of the curve where $x$ is ___.", "zero", "at its mean",
          "The slope is $b_1 + 2 b_2 x$."),
    Claim("straight", "To test that the relation is a straight line, you test that the true ___ is zero.", "$b_2$",
          "$b_1$", "Without the squared term, the model is a line."),
    Claim("ols", "Least squares can fit this model because it is linear in ___.", "the coefficients",
          "the variable $x$", "The square is just one more regressor."),
    Claim("outside", "A turning point far outside the data is ___ evidence that the true relation turns.", "weak",
          "strong", "Every parabola turns somewhere. The data say little about values that they do not cover."),
    Claim("at_turn", "At the turning point, the ___ is zero.", "slope of the curve", "predicted outcome",
          "The curve is flat there, at its highest or lowest value."),
    Claim("shift", "Subtracting 5 from $x$ before squaring it and fitting again changes ___.", "$b_1$", "$b_2$",
          "It is the same curve, but $b_1$ is now its slope at another place."),
]  # fmt: skip

INFLUENCE = [
    Claim("leverage", "A row's leverage depends on the values of ___.", "the regressors only",
          "both the outcome and the regressors", "It measures how unusual the row's regressors are."),
    Claim("on_line", "A row of high leverage that lies on the other rows' line has a ___ Cook's distance.", "small",
          "large", "Leaving it out would hardly move the line."),
    Claim("delete", "A large Cook's distance is by itself a good reason to ___ a row.", "check", "delete",
          "The row may be a mistake, but it may also be true and important."),
    Claim("fan", "Errors of unequal spread bias the ___.", "usual standard errors", "estimated coefficients",
          "The coefficients are still right on average. Robust standard errors allow for the spread."),
    Claim("hidden", "High leverage tends to make a row's own residual ___ than its true error.", "closer to zero",
          "further from zero", "The row pulls the line towards itself, so a residual plot can hide it."),
    Claim("mean", "With an intercept, the residuals have a mean of zero ___.", "whether or not the model is right",
          "only if the model is right", "Least squares makes it so. Look at their pattern instead."),
]  # fmt: skip


PRODUCT_READINGS = [
    Option("x", "The slope of $x$ where $d = 0$.", "How the prediction changes per unit of $x$, for $d = 0$."),
    Option("d", "The groups' gap where $x = 0$.", "How the prediction changes from $d = 0$ to $d = 1$, at $x = 0$."),
    Option("product", "The gap between the two slopes.", "How the slope of $x$ changes from $d = 0$ to $d = 1$."),
    Option("sum", "The slope of $x$ where $d = 1$.", "How the prediction changes per unit of $x$, for $d = 1$."),
]
PRODUCT_NUMBERS = {
    **{name: f"the coefficient of ${name}$" for name in ("x", "d")},
    "product": r"the coefficient of $x \times d$",
    "sum": r"the sum of the coefficients of $x$ and $x \times d$",
}
