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

SHARES = [
    Claim("points", "A share that rises from 20% to 25% has risen by 5 ___.", "percentage points", "per cent",
          "The rise is 5 points, which is 25 per cent of the old share."),
    Claim("relative", "A share that falls from 40% to 30% has fallen by ___ per cent.", "25", "10",
          "The fall is 10 points, which is a quarter of the old share."),
    Claim("widest", "For a given sample size, the standard error of a share is largest when the share is near ___.",
          "0.5", "1", "It depends on $p(1 - p)$, which is largest at 0.5."),
    Claim("pooling", "The test pools the two samples because $H_0$ says that the ___ are equal.",
          "two population shares", "two sample shares", "A hypothesis is about populations. Samples differ by chance."),
    Claim("size", "If both samples were larger and their shares stayed the same, the $p$-value would ___.", "fall",
          "rise", "The standard error would fall, so the same gap would be stronger evidence."),
    Claim("importance", "A very small $p$-value is strong evidence that the true difference is ___.", "not zero",
          "not small", "With a large sample, even a tiny difference gives a small $p$-value."),
]  # fmt: skip

TABLES = [
    Claim("null", "The expected counts are what we would expect if the two variables were ___.", "independent",
          "related", "They give every row the same shares."),
    Claim("doubled", r"If every count in the table is doubled, $\chi^2$ ___.", "doubles too", "stays the same",
          "Each squared gap is four times as large, and is divided by twice as much."),
    Claim("tail", r"The evidence against $H_0$ is strongest when $\chi^2$ is very ___.", "large", "small",
          "The statistic grows as the counts move away from the expected ones."),
    Claim("cause", "A very small $p$-value is, by itself, evidence that one variable ___ the other.", "is related to",
          "has an effect on", "The test finds a relation. It cannot say what causes it."),
    Claim("small", "The usual rule for trusting the test is that each ___ count is at least 5.", "expected", "observed",
          r"The $\chi^2$ distribution is an approximation, which needs large enough expected counts."),
    Claim("df", "The degrees of freedom depend on the number of ___.", "categories", "observations",
          "They are (rows − 1) × (columns − 1), whatever the size of the sample."),
]  # fmt: skip

# Each design, and whether its values come in pairs.
DESIGNS = {
    "patients": ("The blood pressure of 30 random patients is measured before a treatment and after it.", True),
    "twins": ("Of 20 sets of twins, one of each is chosen at random to use an app. The other uses a book.", True),
    "prices": ("A random sample of 40 products is chosen, and their prices are noted in two shops.", True),
    "fields": ("Each of 15 fields is cut in half. One half gets the old seed, and the other the new.", True),
    "trial": ("Of 60 patients, 30 are chosen at random for a new medicine. The other 30 get the old one.", False),
    "years": ("A random sample of 50 workers is asked about pay in May, and a new sample of 50 in June.", False),
    "shops": ("In each of two shops, 40 customers are chosen at random and their bills are noted.", False),
    "schools": ("The same test is given to 25 pupils from one school and 25 from another.", False),
}
