"""Statements about samples, intervals and tests."""

from exercises._claims import Claim

SAMPLING = [
    Claim("halve", "To halve the standard error of a mean, you need ___ times as large a sample.", "four", "two",
          r"The standard error falls with $\sqrt n$, so $n$ must be four times as large."),
    Claim("shape", "In large samples, the distribution of ___ is close to normal, even for a skewed population.",
          "the sample mean", "the single values", "The central limit theorem is about means. The values stay skewed."),
    Claim("shrinks", "As a sample grows, the ___ moves towards zero.", "standard error of its mean",
          "standard deviation of its values", "The values' spread stays near the population's. A mean varies less."),
    Claim("replacement", "A bootstrap sample is drawn from the data ___ replacement.", "with", "without",
          "Without replacement, each resample would be the same values in another order."),
    Claim("bias", "A larger sample reduces the error that comes from ___.", "chance",
          "a biased way of choosing cases", "Chance errors average out. A bias stays, however large the sample."),
    Claim("single", "The mean of 50 cases is ___ likely than a single case to lie far from the population mean.",
          "less", "more", "High and low values partly cancel in a mean."),
]  # fmt: skip

INTERVALS = [
    Claim("level", "From the same data, an interval with a higher level of confidence is ___.", "wider", "narrower",
          "To catch the true value more often, an interval must be wider."),
    Claim("covers", "The interval is made to contain the ___.", "mean of the population",
          "values of most single cases", "It is about the mean. Single values spread much more widely."),
    Claim("p_meaning", "The $p$-value is the probability ___.", "of a result at least this extreme, if $H_0$ is true",
          "that $H_0$ is true, given a result as extreme as this", "It is calculated by assuming that $H_0$ is true."),
    Claim("kept", "If a test does not reject $H_0$, this means that the evidence is ___.",
          "too weak to rule out $H_0$", "strong enough to show $H_0$", "Many other values fit the data too."),
    Claim("type_one", "A lower significance level makes it less likely that we ___.", "reject a true $H_0$",
          "keep a false $H_0$", "It makes every rejection harder, so a false $H_0$ is kept more often."),
    Claim("repeat", "With many new samples, about 95% of their 95% intervals would contain ___ mean.",
          "the population's", "this sample's", "The level says how often the method catches the population's mean."),
]  # fmt: skip
