"""Units, outliers, useless columns, missing values, rare classes, tiny tables and far points."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.linear_model import LogisticRegression

import learnq
from learnq import KDE, KDEClassifier, KernelBayesClassifier, LearnqWarning, MixedNB, learning_quotient

# A stray NumPy warning, or a false alarm, fails the test.
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::learnq.LearnqWarning")

rng = np.random.default_rng(1)
y = rng.permutation(np.arange(300) < 90)
X = pd.DataFrame({"income": rng.normal(2.0 * y), "height": rng.normal(size=300)})
PRIOR = [0.7, 0.3]
DENSITIES = [KDEClassifier(), MixedNB(), MixedNB("kde")]
CLASSIFIERS = [*DENSITIES, KernelBayesClassifier()]


def posterior(model, X, new=None):
    return model.fit(X, y).predict_proba(X if new is None else new)


def study(X, y=y, **options):
    return learning_quotient(X, y, cv=3, **options)


def with_first(value):
    return X.assign(income=np.append(value, X["income"][1:]))


@pytest.mark.parametrize("scale, shift", [(1e-200, 0), (1e200, 0), (1, 1e10), (1e-3, -1e5)])
@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_units_and_offsets(model, scale, shift):
    moved = X.assign(income=X["income"] * scale + shift)
    assert posterior(model, moved) == approx(posterior(model, X), abs=1e-3)


@pytest.mark.parametrize("rule", ["scott", "silverman", "loo"])
def test_a_density_follows_its_units(rule):
    small = X * 1e-9 + 0.01
    assert KDE(rule).fit(small).score_samples(small) == approx(
        KDE(rule).fit(X).score_samples(X) + np.log(1e18)
    )


@pytest.mark.parametrize("wild", [-1e9, np.inf, -np.inf, -np.finfo(float).max])
def test_the_default_shrugs_off_a_wild_value(wild):
    result = study(with_first(wild))
    assert result.q == approx(study(with_first(np.sign(wild) * 8)).q, abs=0.01)
    assert any("'income' holds infinite" in note for note in result.notes) == np.isinf(wild)


@pytest.mark.parametrize("model", [KDE(), *DENSITIES], ids=repr)
def test_densities_name_a_wild_value(model):
    sparse = X.assign(income=with_first(1e9)["income"].where(X.index < 8, 0))
    for table, labels in [(with_first(1e9), y), (sparse, y), (with_first(1e9)[:8], [0, 1] * 4)]:
        with pytest.warns(LearnqWarning, match="Outliers set the spread of column 'income'"):
            model.fit(table, labels)
    for wild in (np.inf, -np.finfo(float).max):
        with pytest.raises(ValueError, match="'income' holds .*(infinite|too large)"):
            model.fit(with_first(wild), y)


@pytest.mark.parametrize("wild", [1e17, 1e200])
def test_a_fixed_bandwidth_is_exact_beside_an_outlier(wild):
    logs = KDE(1.0).fit([0, 0, 0, wild]).score_samples([0, wild])
    assert logs == approx(stats.norm.logpdf(0) + np.log([0.75, 0.25]))


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_far_points_get_probabilities(model):
    found = posterior(model, X["income"], [-1e300, -1e20, -1e4, 1e4, 1e20, 1e300])
    assert found.sum(axis=1) == approx(np.ones(6))
    if isinstance(model, KernelBayesClassifier):
        assert found.min() > 1e-4 and found.argmax(axis=1).tolist() == [0, 0, 0, 1, 1, 1]
    else:
        assert found[-1] == approx(PRIOR)  # too far for floats to tell the classes apart


def test_a_point_that_no_kernel_reaches_gets_the_prior():
    assert posterior(KDEClassifier(kernel="tophat"), X["income"], [50])[0] == approx(PRIOR)


@pytest.mark.parametrize(
    "extra, remark",
    [
        (0.1, "is constant"),
        ("same", "is constant"),
        (np.nan, "is empty"),
        (None, "is empty"),
        (pd.NaT, "is empty"),
        ([f"loan {n}" for n in range(300)], "looks like an identifier"),
    ],
)
def test_a_useless_column_changes_nothing(extra, remark):
    wider = X.assign(extra=extra)
    result = study(wider)
    assert result.q == approx(study(X).q, abs=0.01)
    assert f"'extra' {remark}" in result.notes[0]
    assert posterior(MixedNB(), wider) == approx(posterior(MixedNB(), X))
    assert learnq.q_classif(wider, y)[2] == 0
    assert study(wider[["extra"]]).q == approx(0, abs=1e-4)


def test_constant_columns_in_a_density():
    assert posterior(KDEClassifier(), X.assign(extra=0.1)) == approx(posterior(KDEClassifier(), X))
    assert posterior(KDEClassifier(), np.ones(300), [9])[0] == approx(PRIOR)
    with pytest.raises(ValueError, match="'extra' has no spread"):
        KDE().fit(X.assign(extra=0.1))


def test_copied_columns_add_nothing():
    copies = X.assign(**{f"copy {n}": X["income"] * n for n in (-1, 2, 3, 4)})
    assert study(copies).q == approx(study(X).q, abs=0.02)


@pytest.mark.parametrize("estimator", [None, KDEClassifier(), KDEClassifier("loo"), MixedNB("kde")], ids=repr)
def test_a_column_of_ties_scores_as_its_counts_do(estimator):
    tied = (X["income"] > 1) * 5.0
    counted = learnq.textbook.mutual_information(pd.crosstab(tied, y).to_numpy()) / stats.entropy(PRIOR)
    assert study(tied, estimator=estimator).q == approx(counted, abs=0.04)


def test_more_columns_than_rows():
    noise, labels = np.random.default_rng(0).normal(size=(60, 150)), np.arange(60) % 2
    assert study(noise, labels).q == approx(0, abs=0.05)
    noise[:, 77] += 3 * labels
    assert learnq.q_classif(noise, labels).argmax() == 77
    for model in DENSITIES:
        assert model.fit(noise, labels).predict_proba(noise + 1).sum(axis=1) == approx(np.ones(60))


@pytest.mark.parametrize("seed, cv", [(0, 3), (2, 5)])
def test_one_strong_column_survives_among_more_columns_than_rows(seed, cv):
    wide, labels = np.random.default_rng(seed).normal(size=(60, 150)), np.arange(60) % 2
    wide[:, 77] += 3 * labels
    assert learning_quotient(wide, labels, cv=cv).q > learning_quotient(wide[:, 77], labels, cv=cv).q / 2


def test_a_missing_value_can_teach():
    missing = np.random.default_rng(0).random(300) < np.where(y, 0.8, 0.1)
    assert study(X["height"].mask(missing)).q == approx(study(missing).q, abs=0.03)


@pytest.mark.parametrize("estimator", [KDEClassifier(), LogisticRegression()], ids=repr)
@pytest.mark.parametrize("flaw", [np.nan, np.inf, "text"])
def test_an_estimator_that_needs_numbers_names_the_column(estimator, flaw):
    flawed = X.assign(town="north" if flaw == "text" else np.where(X.index < 5, flaw, 1.0))
    with pytest.raises(ValueError, match="'town'.*(KernelBayesClassifier|use the default)"):
        study(flawed, estimator=estimator)


@pytest.mark.parametrize("model", [MixedNB(), KernelBayesClassifier()], ids=repr)
def test_what_was_never_seen_is_no_evidence(model):
    job = np.where(X["income"] > 1, "clerk", "nurse")
    slack = 1e-9 if isinstance(model, MixedNB) else 0.05
    assert posterior(model, job, ["pilot", None]) == approx(np.array([PRIOR] * 2), abs=slack)
    assert posterior(model, X["income"], [np.nan])[0] == approx(PRIOR, abs=slack)


@pytest.mark.parametrize("kind", ["boolean", "Int8", "string", "category", object])
def test_rows_without_a_label(kind):
    missing = X.index % 10 == 0
    label = pd.Series(y, name="repaid").astype(kind).mask(missing)
    with pytest.warns(LearnqWarning, match="Dropped 30 rows where the label 'repaid' is missing"):
        result = study(X, label, estimator=MixedNB())
    assert result.q == approx(study(X[~missing], y[~missing], estimator=MixedNB()).q)
    assert np.array_equal(result.rows, np.flatnonzero(~missing))
    for model in CLASSIFIERS:
        with pytest.raises(ValueError, match="'repaid' has missing values"):
            model.fit(X, label)


@pytest.mark.parametrize("blank", ["", " ", "nan"])
def test_a_blank_label_is_missing(blank):
    with pytest.warns(LearnqWarning, match="Dropped 30 rows where the label"):
        study(X, np.where(X.index < 30, blank, y.astype(str)), estimator=MixedNB())


@pytest.mark.parametrize(
    "label",
    ["yes", np.nan, X.index.astype(str), X.index == 0, np.where(y, np.inf, 0), [[1]] * 300],
    ids=["constant", "empty", "identifier", "one positive", "infinite", "lists"],
)
def test_an_unusable_label_is_named(label):
    with pytest.raises(ValueError, match="The label 'repaid'"):
        study(X.assign(repaid=label), "repaid")


def test_a_continuous_label_is_not_taken_as_classes():
    with pytest.raises(ValueError, match="The label 'height'.*continuous"):
        study(X, "height", task="classification")


@pytest.mark.parametrize(
    "size, remark", [(1, "Dropped the class 'other'"), (2, "'other' is rare"), (6, "'other' is rare")]
)
def test_a_rare_class_is_named(size, remark):
    with pytest.warns(LearnqWarning, match=remark):
        result = study(X, np.where(X.index < size, "other", y.astype(str)))
    plain = study(X)  # a further class raises L0, so compare the nats that are saved
    assert result.baseline_loss - result.loss == approx(plain.baseline_loss - plain.loss, abs=0.05)


def test_a_gaussian_fitted_to_one_row_is_pointed_out():
    with pytest.warns(LearnqWarning, match="'income' has a single value in some class"):
        MixedNB().fit(X[["income"]], np.where(X.index == 0, 2, y))


@pytest.mark.parametrize("n_rows", [4, 5, 9])
def test_tiny_tables_claim_nothing(n_rows):
    table = X[:n_rows], np.arange(n_rows) % 2
    with pytest.warns(LearnqWarning, match="is rare"):
        low, high = learning_quotient(*table).confidence_interval()
        ranked, subsets = learnq.feature_importance(*table), learnq.compare_subsets(*table, ["income"])
        check = learnq.check_overtraining(LogisticRegression(), *table)
        test = learnq.permutation_test(*table, n_permutations=3)
        quick, chosen = learnq.q_classif(*table), learnq.select_features(*table)
    assert low == 0 < high and (ranked["q_alone_low"] <= 0).all() and chosen.empty
    numbers = [ranked, subsets, quick, test.null_distribution, check.train_loss, check.heldout_loss]
    assert all(np.isfinite(np.asarray(values)).all() for values in numbers)
