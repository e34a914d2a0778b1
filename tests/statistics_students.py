"""Honest students of the statistics exercises, who have only the handout.

One uses libraries at full precision. The other works by hand, with printed tables, and rounds all that is written down.
"""

import math
import re
import statistics

import numpy as np
import pandas as pd
from scipy import stats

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


STUDENTS = {
    student.__name__.replace("_", "-"): student
    for student in (
        summary_statistics,
        conditional_probability,
        expected_value,
        normal_and_binomial,
        sampling_distribution,
        mean_interval,
    )
}


def solve(name, givens, text, parts, by_hand):
    """The answers that need working, rounded to four places if by hand."""
    answers = STUDENTS[name](**givens, text=text, parts=parts, by_hand=by_hand)
    numbers = [part for part, answer in answers.items() if isinstance(answer, (float, list, np.ndarray))]
    return answers | {part: write(answers[part]).tolist() for part in numbers if by_hand}
