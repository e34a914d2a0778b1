"""The correlation exercises: classic figures, independent libraries, and an instructor's own data."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import spatial, stats

from exercises.engel_curve import households
from grader.core.kinds.numeric import Numeric
from grader.course.question import Question
from grader.errors import InputError
from grader.templating import markdown
from tests.answering import classic, letter_of, letters, marked, variant_of
from tests.course import covary_here


def handed_out(variant):
    """The table as a student's notebook gets it."""
    exec(Question(variant).setup, names := {"np": np, "pd": pd})
    return names["q1_data"]


def letter(variant, part, words):
    """The letter of the one option that holds these words."""
    (found,) = letters(variant, part, lambda text: words in text)
    return found


def correlation_answers(variant):
    data = handed_out(variant)
    sums = data.cov() * (len(data) - 1)
    right, upper = data.x > data.x.mean(), data.y > data.y.mean()
    return {
        "x_bar": data.x.mean(),
        "y_bar": data.y.mean(),
        "sxx": sums.x.x,
        "syy": sums.y.y,
        "sxy": sums.x.y,
        "r": stats.pearsonr(data.x, data.y).statistic,
        "quadrants": [q.sum() for q in (right & upper, ~right & upper, ~right & ~upper, right & ~upper)],
        "r_yx": data.y.corr(data.x),
    }


def spearman_answers(variant):
    data = handed_out(variant)
    prompt, row = Question(variant).parts["larger_typo"].prompt, data.y_typo.idxmax()
    changed = data.y_typo * 10.0 if "multiplied" in prompt else data.y_typo.astype(float)
    changed[row] += 0 if "multiplied" in prompt else np.ptp(changed) * (-9 if "below" in prompt else 9)
    moves = [
        not np.isclose(data.x.corr(changed, how), data.x.corr(data.y_typo, how)) for how in ("pearson", "spearman")
    ]
    effect = "both" if "below" in prompt else "only_r" if moves[0] else "neither"
    assert moves[1] <= (effect == "both")
    return {
        "rank_x": data.x.rank(),
        "rank_y": stats.rankdata(data.y),
        "rho": stats.spearmanr(data.x, data.y).statistic,
        "r": data.x.corr(data.y),
        "rho_typo": data.x.corr(data.y_typo, method="spearman"),
        "r_typo": stats.pearsonr(data.x, data.y_typo).statistic,
        "larger_typo": letter_of(variant, "larger_typo", effect),
    }


def geometry_answers(variant):
    data = handed_out(variant)
    u, v = data.x - data.x.mean(), data.y - data.y.mean()
    cosine = 1 - spatial.distance.cosine(u, v)
    return {
        "u": u,
        "v": v,
        "dot": np.dot(u, v),
        "norm_u": np.linalg.norm(u),
        "norm_v": np.linalg.norm(v),
        "cosine": cosine,
        "angle": np.rad2deg(np.arccos(cosine)),
        "r": stats.pearsonr(data.x, data.y).statistic,
    }


def direction_answers(variant):
    data = handed_out(variant)
    fit = sm.OLS(data.v, sm.add_constant(data.u)).fit()
    listing = Question(variant).parts["claims"].listing
    outcomes = [
        name
        for name in ("weight", "price", "gas", "yield", "rent", "score")
        if name in variant.inputs["story"]["u"] + variant.inputs["story"]["v"]
    ]
    return {
        "dependent": letter(variant, "dependent", *outcomes),
        "b_v_on_u": fit.params["u"],
        "b_u_on_v": stats.linregress(data.v, data.u).slope,
        "slope_product": fit.rsquared,
        "r": data.u.corr(data.v),
        "claims": [bool(re.search("same \\$R|third|meet only|know about", line)) for line in listing.splitlines()],
    }


def limits_answers(variant):
    data = handed_out(variant)
    limit = variant.handed_out["x_limit"]
    lower, upper = data[data.x <= limit], data[data.x >= limit]
    over_years = "yearly figures" in Question(variant).parts["link"].prompt
    return {
        "r_lower": stats.pearsonr(lower.x, lower.y).statistic,
        "r_upper": np.corrcoef(upper.x, upper.y)[0, 1],
        "r_full": data.x.corr(data.y),
        "relation": letter_of(variant, "relation", "curved"),
        "link": letter_of(variant, "link", "trend" if over_years else "third"),
    }


def matching_answers(variant):
    values = [stats.pearsonr(plot["x"], plot["y"]).statistic for plot in variant.inputs["story"]["plots"]]
    return {
        "matches": [letter(variant, "matches", f"= {r:.4f}") for r in values],
        "strongest": letter(variant, "strongest", f"= {max(values, key=abs):.4f}"),
        "weakest": letter(variant, "weakest", f"= {min(values, key=abs):.4f}"),
    }


def engel_answers(variant):
    logs, givens = np.log(handed_out(variant)), variant.handed_out
    poorer = "about poorer" in Question(variant).parts["budget_share"].prompt
    words = ("fewer", "greater") if poorer else ("more", "smaller")
    a, b = sm.OLS(logs.food, sm.add_constant(logs.income)).fit().params
    return {
        "elasticity": b,
        "food_change_pct": b * givens["income_change_pct"],
        "family_food": np.exp(a + b * np.log(givens["family_income"])),
        "budget_share": letters(variant, "budget_share", lambda text: all(word in text for word in words))[0],
    }


LIBRARY_ANSWERS = {
    "correlation": correlation_answers,
    "spearman": spearman_answers,
    "pearson-geometry": geometry_answers,
    "choose-dependent": direction_answers,
    "correlation-limits": limits_answers,
    "match-correlations": matching_answers,
    "engel-curve": engel_answers,
}


def assert_agrees_with_libraries(variant):
    answers = LIBRARY_ANSWERS[variant.exercise.name](variant)
    for part, verdict in marked(variant, answers).items():
        if isinstance(variant.parts[part], Numeric):
            np.testing.assert_allclose(variant.value(part), answers[part], rtol=1e-9, atol=1e-12, err_msg=part)
        if not variant.parts[part].by_person:
            assert (part, verdict.status, verdict.credit) == (part, "correct", 1)


@pytest.mark.parametrize("name", LIBRARY_ANSWERS)
def test_library_calls_give_the_reference_values_and_full_marks(name):
    for variant in [classic(name), *(variant_of(name, seed) for seed in range(12))]:
        assert_agrees_with_libraries(variant)


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("correlation", {"x_bar": 66.8333, "y_bar": 154.1667, "sxx": 191.6667, "syy": 2659.6667, "sxy": 616.3333}),
        ("correlation", {"r": 0.8632, "r_yx": 0.8632}),
        ("match-correlations", {"correlations": [0.9226, -0.8835, 0.9931, -0.9936, -0.1988, 0.4813]}),
        ("choose-dependent", {"b_v_on_u": 3.2157, "slope_product": 0.7452, "r": 0.8632}),
        ("pearson-geometry", {"dot": -48, "cosine": -0.6761, "r": -0.6761}),
        ("spearman", {"rho": 0.8105, "r": 0.8632}),
        ("correlation-limits", {"x_limit": 50, "x": list(range(20, 81, 5))}),
        ("engel-curve", {"elasticity": 0.8559}),
    ],
)
def test_classic_figures(name, figures):
    variant = classic(name)
    assert {part: np.round(variant.value(part), 4).tolist() for part in figures} == figures


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [
        ("correlation", 5, 100),
        ("spearman", 6, 30),
        ("pearson-geometry", 4, 30),
        ("choose-dependent", 6, 1000),
        ("match-correlations", 30, 200),
        ("engel-curve", 10, 200),
    ],
)
def test_sample_sizes_work_to_the_ends_of_their_range(name, least, most):
    for n in (least, most):
        assert_agrees_with_libraries(variant_of(name, n=n))
    for n in (least - 1, most + 1):
        with pytest.raises(InputError, match=f"n must be from {least} to {most}"):
            variant_of(name, n=n)


def test_matching_plots_are_far_apart_and_not_handed_out_as_data():
    for seed in range(20):
        variant = variant_of("match-correlations", seed)
        assert np.diff(np.sort(np.arctanh(variant.value("correlations")))).min() > 0.64
        assert not variant.handed_out


def test_classic_clouds_fit_their_frames():
    story = classic("match-correlations").inputs["story"]
    assert np.abs([[plot["x"], plot["y"]] for plot in story["plots"]]).max() < story["limits"][1]


def test_the_short_spearman_formula_is_named_when_there_are_ties():
    variant = classic("spearman")
    answers = spearman_answers(variant)
    answers["rho"] = round(1 - 6 * ((answers["rank_x"] - answers["rank_y"]) ** 2).sum() / (12 * 143), 4)
    assert marked(variant, answers)["rho"].diagnosis == "short_formula_with_ties"


def test_engel_samples_are_real_households_and_credit_the_source():
    variant = variant_of("engel-curve")
    assert set(handed_out(variant).itertuples(index=False, name=None)) < set(map(tuple, households().round(2)))
    assert re.search("Engel.*Koenker and Bassett", Question(variant).text)


def test_engel_prediction_from_printed_coefficients_is_right():
    for seed in range(10):
        variant = variant_of("engel-curve", seed)
        logs = np.log(handed_out(variant))
        b, a = np.polyfit(logs.income, logs.food, 1).round(4)
        food = round(np.exp(a + b * round(np.log(variant.handed_out["family_income"]), 4)), 2)
        assert marked(variant, {"family_food": food})["family_food"].status == "correct"


FIRST, SECOND = np.random.default_rng(7).normal(size=(2, 150))
RELATED = 0.7 * FIRST + 0.7 * SECOND
OWN_DATA = {
    "without ties": (10 * FIRST, 10 * RELATED),
    "unrelated": (FIRST, SECOND),
    "tiny": (1e-7 * FIRST, 0.3 + 0.02 * RELATED),
    "huge": (1e12 * np.exp(FIRST), 70 + 5 * RELATED),
    "years": ((2000 + 5 * FIRST).round(), -RELATED),
    "ratings": ((3 + FIRST).round().clip(1, 5), (3 + RELATED).round().clip(1, 5)),
    "yes or no": (1.0 * (FIRST > 0.8), 1.0 * (RELATED > 0)),
    "monotone": (FIRST, np.exp(2 * FIRST)),
    "nearly a line": ((20 * FIRST).round(), (20 * FIRST + 2 * SECOND).round()),
    "with blanks": (np.where(SECOND > 1, np.nan, FIRST), np.where(SECOND < -1, np.nan, RELATED)),
}


@pytest.mark.parametrize("name", ["correlation", "spearman"])
@pytest.mark.parametrize("kind", OWN_DATA)
def test_own_data_of_any_kind(name, kind):
    csv = {heading: column.tolist() for heading, column in zip("ab", OWN_DATA[kind], strict=True)}
    for seed, n in enumerate([8, 12, 30]):
        variant = variant_of(name, seed, csv=csv, x="a", y="b", n=n)
        assert_agrees_with_libraries(variant)
        assert all(working for _, working in Question(variant).worked_steps())


def test_own_rows_stay_together_and_a_rescaling_is_stated():
    csv = {"Row": [float(row) for row in range(60)], "Share": [(row * 7 % 60) / 1000 for row in range(60)]}
    first, second = (variant_of("correlation", seed, csv=csv, x=" row", y="SHARE") for seed in (0, 1))
    data = handed_out(first)
    assert data.x.is_unique
    assert data.y.tolist() == pytest.approx((data.x * 7 % 60 / 10).tolist())
    assert "“Share” × 100." in Question(first).text
    assert not data.equals(handed_out(second))


@pytest.mark.parametrize("name", ["correlation", "spearman"])
def test_column_names_stay_text(name):
    x, y = "<b>cost</b> in $ or $", "*net* {{ 6 * 7 }} [a](b) | c"
    view = Question(variant_of(name, csv={x: FIRST.tolist(), y: RELATED.tolist()}, x=x, y=y))
    page = "".join(map(markdown, [view.text, *(working for _, working in view.worked_steps())]))
    assert "&lt;b&gt;cost&lt;/b&gt; in <span>$</span> or <span>$</span>" in page
    assert y in page


FILE = {
    "hours": FIRST.tolist(),
    "mark": RELATED.tolist(),
    "minutes": (60 * FIRST).tolist(),
    "name": ["someone"] * 150,
    "year": [2024.0] * 150,
    "resit": [*RELATED[:14].tolist(), *[np.nan] * 136],
    "vast": (1e200 * SECOND).tolist(),
}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"csv": None, "x": "hours"}, 'add csv = "file.csv"'),
        ({"x": "hours"}, "with y = \"name\". Its columns of numbers are: 'hours', 'mark'"),
        ({"x": "huors", "y": "mark"}, "no column 'huors'. Did you mean 'hours'"),
        ({"x": "hours", "y": "name"}, "'name' of the csv file has cells that are not numbers"),
        ({"x": "hours", "y": "Hours"}, "both name column 'hours'"),
        ({"x": "hours", "y": "year"}, "'year' has the same value in every usable row"),
        ({"x": "hours", "y": "resit"}, "14 rows with both 'hours' and 'resit', and n = 12 needs 17"),
        ({"x": "hours", "y": "minutes"}, "almost exactly on a line"),
        ({"x": "vast", "y": "mark"}, "'vast' has a value beyond"),
    ],
)
def test_unusable_own_data_is_refused_with_its_cause(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        variant_of("spearman", **{"csv": FILE, **options})


def test_an_assignment_subsamples_its_csv_file(tmp_path):
    pd.DataFrame(FILE).to_csv(tmp_path / "class.csv", index=False)
    (tmp_path / "roster.csv").write_text("id,name\ns1,One\ns2,Two\n")
    (tmp_path / "hw.toml").write_text(
        'name = "hw"\n[[question]]\nexercise = "correlation"\ncsv = "class.csv"\nx = "hours"\ny = "mark"\nn = 9\n'
    )
    paths = [tmp_path / "hw.toml", "--roster", tmp_path / "roster.csv", "--out", tmp_path / "hw"]
    covary_here("generate", *paths, "--seed", "fixed")
    cells = json.loads((tmp_path / "hw/handouts/s1/hw.ipynb").read_bytes())["cells"]
    assert any(re.search("These 9 rows.*“hours”", "".join(cell["source"])) for cell in cells)
