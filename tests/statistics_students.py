"""Honest students of the statistics exercises, who have only the handout.

One uses libraries at full precision. The other works by hand, with printed tables, and rounds all that is written down.
"""

import math
import re
import statistics

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats import proportion

from tests.by_hand import critical_t, root, total, write, yes_no


def asked(parts, part, pattern):
    return re.search(pattern, " ".join(parts[part]["prompt"].split()))[1]


def below_in_table(z):
    return write(stats.norm.cdf(write(z, 2)))


def moments_by_hand(x):
    mean = write(np.mean(x))
    return mean, write(total(write(x - mean) ** 2) / (len(x) - 1))


def summary_statistics(data, value, outlier, text, parts, by_hand):
    x, more = data["x"], pd.Series([*data["x"], outlier])
    mean, sd, quartiles = x.mean(), x.std(), x.quantile([0.25, 0.75]).tolist()
    if by_hand:
        mean, sd, quartiles = write(mean), root(moments_by_hand(x)[1]), statistics.quantiles(x)[::2]
    return {
        "mean": mean, "median": statistics.median(x), "quartiles": quartiles, "iqr": quartiles[1] - quartiles[0],
        "sd": sd, "z": (value - mean) / sd, "new_mean": more.mean(), "new_median": more.median(),
    }  # fmt: skip


def conditional_probability(data, base_rate, hit_rate, false_alarm_rate, text, parts, by_hand):
    keep, counts = write if by_hand else float, data.set_index("group")
    a, b = re.findall(r"is the event that the \w+ ([^,.]+)", " ".join(text.casefold().split()))
    (row,), (column,) = (
        [name for name in names if name.lower() in event] for names, event in ((counts.index, a), (counts, b))
    )
    shares = counts / counts.to_numpy().sum()
    p_a, p_b, both = keep(shares.loc[row].sum()), keep(shares[column].sum()), keep(shares.loc[row, column])
    true_alarms = keep(base_rate * hit_rate)
    alarm = keep(true_alarms + keep((1 - base_rate) * false_alarm_rate))
    return {
        "p_a": p_a, "p_both": both, "p_either": p_a + p_b - both, "p_a_given_b": both / p_b,
        "independent": yes_no(abs(both - p_a * p_b) < 2e-4), "p_alarm": alarm,
        "p_real_given_alarm": true_alarms / alarm,
    }  # fmt: skip


def expected_value(data, w, text, parts, by_hand):
    x, y, p = (data[name].to_numpy() for name in "xyp")
    mean_x, mean_y = np.average([x, y], axis=1, weights=p)
    (var_x, cov), (_, var_y) = np.cov(x, y, aweights=p, ddof=0)
    r, var_mix = cov / np.sqrt(var_x * var_y), np.cov(w * x + (1 - w) * y, aweights=p, ddof=0)
    if by_hand:
        dx, dy = x - mean_x, y - mean_y
        var_x, var_y, cov = total(dx**2 * p), total(dy**2 * p), total(dx * dy * p)
        r = write(cov / (root(var_x) * root(var_y)))
        var_mix = total([w**2 * var_x, (1 - w) ** 2 * var_y, 2 * w * (1 - w) * r * root(var_x) * root(var_y)])
    return {
        "marginal_x": data.groupby("x")["p"].sum().tolist(), "mean_x": mean_x, "mean_y": mean_y, "var_x": var_x,
        "var_y": var_y, "cov": cov, "correlation": r, "mean_mix": w * mean_x + (1 - w) * mean_y,
        "sd_mix": np.sqrt(var_mix),
    }  # fmt: skip


def normal_and_binomial(mean, variance, value, low, high, share, n, p, k, text, parts, by_hand):
    sd, count = variance**0.5, stats.binom(n, p)
    below = (lambda x: below_in_table((x - mean) / sd)) if by_hand else stats.norm(mean, sd).cdf
    cdf = (lambda k: write(count.cdf(k), 3)) if by_hand else count.cdf
    z = stats.norm.ppf(share if asked(parts, "cutoff", "(below|above)") == "below" else 1 - share)
    bounds = {"at most": cdf(k), "less than": cdf(k - 1), "at least": 1 - cdf(k - 1), "more than": 1 - cdf(k)}
    return {
        "z": (value - mean) / sd,
        "p_tail": below(value) if asked(parts, "p_tail", "(below|above)") == "below" else 1 - below(value),
        "p_between": below(high) - below(low), "cutoff": mean + sd * (write(z, 2) if by_hand else z),
        "p_exactly": cdf(k) - cdf(k - 1), "p_bound": bounds[asked(parts, "p_bound", f"({'|'.join(bounds)})")],
        "sd_count": count.std(),
    }  # fmt: skip


def sampling_distribution(mu, sigma, n, value, margin, sample, draws, text, parts, by_hand):
    se = write(sigma / root(n)) if by_hand else sigma / n**0.5
    below = below_in_table((value - mu) / se) if by_hand else stats.norm(mu, se).cdf(value)
    statistic = getattr(statistics, asked(parts, "bootstrap_se", r"\*\*(\w+)\*\*"))

    def bootstrap_se(x, draws):
        return statistics.stdev(statistic(float(x[place]) for place in row) for row in draws)

    return {
        "se": se, "p_mean": below if asked(parts, "p_mean", "(below|above)") == "below" else 1 - below,
        "n_needed": math.ceil(((1.96 if by_hand else stats.norm.ppf(0.975)) * sigma / margin) ** 2),
        "bootstrap_se": bootstrap_se, "sample_se": bootstrap_se(sample, draws),
    }  # fmt: skip


def mean_interval(data, claimed, level, text, parts, by_hand):
    x, df = data["x"], len(data) - 1
    test, confidence = stats.ttest_1samp(x, claimed), float(asked(parts, "interval", r"(\d+)% confidence")) / 100
    mean, sd, se, t, p = x.mean(), x.std(), x.sem(), test.statistic, test.pvalue
    interval = list(test.confidence_interval(confidence))
    if by_hand:
        mean, sd = write(mean), root(moments_by_hand(x)[1])
        se = write(sd / root(len(x)))
        t, margin = write((mean - claimed) / se), write(critical_t((1 + confidence) / 2, df) * se)
        p, interval = write(2 * stats.t.sf(abs(t), df), 3), [mean - margin, mean + margin]
    return {"mean": mean, "sd": sd, "se": se, "interval": interval, "t": t, "p": p, "reject": yes_no(p < level)}


def in_code(text):
    """The names and values that a sentence puts in backticks."""
    return re.findall(r"`+ ?(.*?) ?`+", " ".join(text.split()))


def rows_with(column, value):
    return column.map(str) == value


def proportions(data, text, parts, by_hand):
    x, first, second, y, event = in_code(text.partition("group 1 is")[2])
    groups = [rows_with(data[y], event)[rows_with(data[x], name)] for name in (first, second)]
    hits, sizes = np.array([[group.sum(), len(group)] for group in groups]).T
    level = 1 - int(asked(parts, "interval", r"(\d+)% confidence")) / 100
    (one, two), (z, p) = hits / sizes, proportion.proportions_ztest(hits, sizes)
    interval = list(proportion.proportion_confint(hits[0], sizes[0], level))
    if by_hand:
        one, two, pooled = write([one, two, hits.sum() / sizes.sum()])
        margin = write(write(stats.norm.isf(level / 2), 2) * write(np.sqrt(one * (1 - one) / sizes[0])))
        z = write((one - two) / write(np.sqrt(pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1]))))
        interval, p = [one - margin, one + margin], 2 * (1 - below_in_table(abs(z)))
    return {
        "share_1": one, "share_2": two, "interval": interval, "points": round(100 * (one - two), 2),
        "relative_pct": round(100 * (one / two - 1), 2), "z": z, "p": p, "reject": yes_no(p < 0.05),
    }  # fmt: skip


def chi_square(data, text, parts, by_hand):
    x, y = in_code(parts["observed"]["prompt"])
    observed = pd.crosstab(data[x], data[y])
    statistic, p, df, expected = stats.chi2_contingency(observed, correction=False)
    if by_hand:
        observed = data.groupby([x, y]).size().unstack(fill_value=0)
        expected = pd.DataFrame(
            {name: observed.sum(axis=1) * n / len(data) for name, n in observed.sum().items()}
        ).round(4)
        statistic = total((observed - expected) ** 2 / expected)
        p = write(stats.chi2.sf(statistic, df), 3)
    answers = {"observed": observed, "expected": pd.DataFrame(expected) if by_hand else expected}
    return answers | {"statistic": statistic, "df": df, "p": p, "reject": yes_no(p < 0.05)}


def two_means(data, second, text, parts, by_hand):
    (y, x, first, _, other, *_), (after, before) = map(in_code, text.split("Take the mean of")[1:])
    a, b = (data.loc[rows_with(data[x], name), y] for name in (first, other))
    changes = second[after] - second[before]
    welch, paired = stats.ttest_ind(a, b, equal_var=False), stats.ttest_rel(second[after], second[before])
    one = [a.mean() - b.mean(), np.hypot(a.sem(), b.sem()), welch.statistic, welch.pvalue]
    two = [changes.mean(), changes.sem(), paired.statistic, paired.pvalue]
    if by_hand:
        (mean_a, var_a), (mean_b, var_b), (mean, var) = map(moments_by_hand, (a, b, changes))
        one, two = (
            [mean_a - mean_b, root(var_a / len(a) + var_b / len(b))],
            [mean, write(root(var) / root(len(changes)))],
        )
        for values, df in ((one, int(welch.df)), (two, len(changes) - 1)):
            t = write(values[0] / values[1])
            values += [t, write(2 * stats.t.sf(abs(t), df), 3)]
    names = [f"{name}_{study}" for study in (1, 2) for name in ("difference", "se", "t", "p")]
    return dict(zip(names, one + two, strict=True)) | {"reject_1": yes_no(one[3] < 0.05)}


def group_summaries(data, text, parts, by_hand):
    x, focus, y = in_code(parts["share"]["prompt"])
    columns, limit = (
        in_code(parts["by_group"]["options"].partition("Columns")[2]),
        asked(parts, "share", r"than (\S+)\?"),
    )
    known = data.dropna()
    table, mean = known.groupby(x, as_index=False)[y].agg(columns), known[y].mean()
    if by_hand:
        table = data.groupby(x)[y].describe().rename(columns={"50%": "median"}).round(4)
        mean = total(table["count"] * table["mean"].fillna(0)) / len(known)
    share = (known.loc[rows_with(known[x], focus), y] > float(limit)).mean()
    return {"missing": len(data) - len(known), "by_group": table, "overall_mean": mean, "share": share}


STUDENTS = {
    student.__name__.replace("_", "-"): student
    for student in (
        summary_statistics,
        conditional_probability,
        expected_value,
        normal_and_binomial,
        sampling_distribution,
        mean_interval,
        proportions,
        chi_square,
        two_means,
        group_summaries,
    )
}


def solve(name, givens, text, parts, by_hand):
    """The answers that need working, rounded to four places if by hand."""
    answers = STUDENTS[name](**givens, text=text, parts=parts, by_hand=by_hand)
    numbers = [part for part, answer in answers.items() if isinstance(answer, (float, list, np.ndarray))]
    return answers | {part: write(answers[part]).tolist() for part in numbers if by_hand}
