"""However pandas stores a column, an index or a label, the answer is that of the plain one."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pytest import approx
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import learnq
from learnq import KDE, KDEClassifier, KernelBayesClassifier, MixedNB, learning_quotient

# A stray NumPy warning, or a false alarm, fails the test. The label does change with the dates here.
pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::learnq.LearnqWarning", "ignore:Q rests on the time order"
)

rng = np.random.default_rng(0)
y = (rng.random(200) < 0.35).astype(int)
whole = pd.Series(np.round(rng.normal(60 + 25 * y, 14)).astype(int), name="col")
days = pd.Timestamp("2021-02-03") + pd.to_timedelta(whole, unit="D")
words = pd.cut(whole, [0, 60, 80, 200], labels=["low", "mid", "high"]).astype(str)
table = pd.DataFrame({"signal": rng.normal(2 * y), "noise": rng.normal(size=200)})
missing = whole.index % 25 == 3


def arrow(values, kind):
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(list(values), kind)), name="col")


NUMBERS = {
    "float16": whole.astype("float16"),
    "nullable integers": whole.astype("UInt8"),
    "nullable floats": whole.astype("Float32"),
    "Arrow integers": arrow(whole, pa.int16()),
    "Arrow decimals": arrow(map(Decimal, whole), pa.decimal128(9, 2)),
    "decimals": whole.map(Decimal),
    "objects": whole.astype(object),
    "sparse": whole.astype("Sparse[float]"),
    "long integers": (whole + 2**62).astype("Int64"),
    "long negative integers": (whole - 2**62).astype("Int64"),
    "integers beyond 64 bits": whole.astype(object) + 10**25,
    "durations": days - days[0],
    "times of day": whole.map(lambda n: dt.time(*divmod(n, 60))),
    "Arrow times": arrow([dt.time(*divmod(n, 60)) for n in whole], pa.time64("us")),
}
DATES = {
    "zoned timestamps": days.dt.tz_localize("Australia/Brisbane"),
    "dates": days.dt.date,
    "dates after 2262": days.dt.date.map(lambda day: day.replace(year=9621)),  # calendars repeat in 400 years
    "Arrow dates": arrow(days.dt.date, pa.date32()),
    "Arrow timestamps": arrow(days, pa.timestamp("us")),
    "periods": days.dt.to_period("D"),
}
CATEGORIES = {
    "objects": words.astype(object),
    "strings": words.astype("string"),
    "Arrow strings": arrow(words, pa.string()),
    "Arrow dictionary": arrow(words, pa.dictionary(pa.int8(), pa.string())),
    "unused levels": words.astype(pd.CategoricalDtype(["none", "mid", "high", "low"])),
    "ordered": words.astype(pd.CategoricalDtype(["low", "mid", "high"], ordered=True)),
    "intervals": pd.cut(whole, [0, 60, 80, 200]).astype("interval"),
    "bytes": words.map(str.encode),
    "mixed objects": words.map({"low": 1, "mid": "two", "high": 3.5}),
    "sparse": words.astype(pd.SparseDtype(object)),
}


def answers(X, models):
    return np.concatenate([model().fit(X, y).predict_proba(X)[:, 0] for model in models])


def q(X, y=y, **options):
    return learning_quotient(X, y, cv=2, **options).q


def assert_same(values, plain):
    assert q(values) == approx(q(plain), abs=1e-4)
    assert learnq.count_table(values, y, margins=True).iloc[-1, -1] == 200
    first, second = (learnq.bayes_table(v, y, given={"col": v[0]})["posterior"] for v in (values, plain))
    assert first.tolist() == second.tolist()
    holed, plain = values.mask(missing), plain.mask(missing)
    models = [MixedNB, KernelBayesClassifier]
    assert answers(holed, models) == approx(answers(plain, models), abs=1e-3)


@pytest.mark.parametrize("kind", NUMBERS | DATES)
def test_numbers_and_dates(kind):
    stored = (NUMBERS | DATES)[kind]
    assert_same(stored, days if kind in DATES else whole.astype(float))
    assert answers(stored, [KDEClassifier]) == approx(answers(whole, [KDEClassifier]))
    logs, plain = (KDE().fit(values).score_samples(values) for values in (stored, whole))
    assert np.diff(logs) == approx(np.diff(plain), abs=1e-9)  # other units add a constant


@pytest.mark.parametrize("kind", CATEGORIES)
def test_categories(kind):
    assert_same(CATEGORIES[kind], words)
    with pytest.raises(ValueError, match="'col' holds text.*KernelBayesClassifier"):
        KDEClassifier().fit(CATEGORIES[kind], y)


@pytest.mark.parametrize("kind", [bool, "boolean", "bool[pyarrow]", "Sparse[bool]", object])
def test_true_and_false(kind):
    assert answers((whole > 70).astype(kind), [MixedNB]) == approx(answers((whole > 70) * 1, [MixedNB]))
    assert q((whole > 70).astype(kind)) == approx(q((whole > 70) * 1), abs=0.01)


def test_a_long_ordered_category_keeps_its_order():
    grades = pd.Categorical(whole, ordered=True).rename_categories(lambda n: f"grade {n}")
    assert q(pd.Series(grades)) == approx(q(whole), abs=0.02)
    model = KernelBayesClassifier().fit(pd.Series(grades), y)
    assert model.predict([grades.min(), grades.max()]).tolist() == [0, 1]


@pytest.mark.parametrize("values, held", [(whole, "numbers"), (days, "dates")])
def test_numbers_and_dates_stored_as_text(values, held):
    result = learning_quotient(values.astype(str), y, cv=2)
    assert result.q == approx(q(values), abs=1e-4)
    assert f"'col' holds {held} stored as text" in result.notes[0]
    with pytest.warns(learnq.LearnqWarning, match="8 other cells became missing"):
        assert q(values.astype(str).mask(missing, "unknown")) == approx(q(values.mask(missing)), abs=1e-4)
    assert answers(values.astype(str), [MixedNB]) == approx(answers(values, [MixedNB]))


@pytest.mark.parametrize("values", [whole.astype("category"), whole.map("{:05}".format)])
def test_measurements_that_must_stay_categories_get_a_note(values):
    assert "'col' has too few rows of each category" in " ".join(learning_quotient(values, y, cv=2).notes)


@pytest.mark.parametrize("values", [whole.map(lambda n: [n]), arrow([[1, 2]] * 200, pa.list_(pa.int8()))])
@pytest.mark.parametrize(
    "use", [q, KDE().fit, MixedNB().fit, KernelBayesClassifier().fit, learnq.count_table]
)
def test_lists_in_cells_are_refused_by_name(use, values):
    with pytest.raises(ValueError, match="'col' holds lists"):
        use(values, y)


@pytest.mark.parametrize(
    "X",
    [
        table.to_numpy(),
        table.to_numpy().tolist(),
        table.to_dict("list"),
        table.to_dict("records"),
        table.to_records(index=False),
        pa.table(table),
        table.set_axis([-7] * 200),
        table.set_axis(days),
        table.set_axis(pd.MultiIndex.from_arrays([words, whole.index])),
    ],
    ids=["array", "lists", "dict", "dicts", "records", "Arrow", "one index", "date index", "MultiIndex"],
)
def test_containers_and_indexes(X):
    assert q(X, pd.Series(y), estimator=MixedNB()) == q(table, estimator=MixedNB())


def test_masked_cells_are_missing():
    assert q(np.ma.masked_array(whole.mask(missing, -999), missing)) == q(whole.mask(missing))
    with pytest.warns(learnq.LearnqWarning, match="Dropped 8 rows"):
        q(whole, np.ma.masked_array(y, missing))


@pytest.mark.parametrize(
    "names",
    [
        [2, 0, 1],
        [0, "b", 2.5],
        [True, False, "label"],
        pd.date_range("2020", periods=3),
        pd.MultiIndex.from_tuples([("in", "a"), ("in", "b"), ("out", "c")]),
    ],
    ids=["integers", "mixed", "booleans", "dates", "MultiIndex"],
)
def test_column_names_need_not_be_text(names):
    frame, options = table.assign(y=y).set_axis(names, axis=1), {"estimator": LogisticRegression(), "cv": 2}
    ranked = learnq.feature_importance(frame, names[2], **options)
    assert ranked.index.tolist() == list(names[:2])
    assert ranked.attrs["q"] == approx(q(table, estimator=LogisticRegression()))
    assert learnq.select_features(frame, names[2], **options).index[0] == names[0]
    assert MixedNB().fit(frame, names[2]).predict_proba(frame)[:, 0] == approx(answers(table, [MixedNB]))


@pytest.mark.parametrize("names", [["a", "b"], [0, 1]])
@pytest.mark.parametrize("model", [KDEClassifier, MixedNB, KernelBayesClassifier])
def test_swapped_columns_are_refused(model, names):
    frame = table.set_axis(names, axis=1)
    with pytest.raises(ValueError, match="order"):
        model().fit(frame, y).predict(frame[names[::-1]])


@pytest.mark.parametrize(
    "label",
    [
        y == 1,
        y + 0.5,
        tuple(y),
        pd.DataFrame({"y": y}),
        pd.Categorical(y, [5, 1, 0]),
        pd.array(y, "int8[pyarrow]"),
        pd.Series(y).map({0: "no", 1: 1}),
        pd.cut(y, 2),
        pd.to_datetime(y, unit="D", utc=True),
    ],
    ids=["bool", "halves", "tuple", "frame", "categorical", "Arrow", "mixed", "intervals", "dates"],
)
@pytest.mark.parametrize("estimator", [None, LogisticRegression()], ids=["default", "other"])
def test_labels(estimator, label):
    assert q(whole, label, estimator=estimator) == approx(q(whole, estimator=estimator), abs=1e-3)


@pytest.mark.parametrize("index", [np.arange(200), np.arange(200) // 2])
def test_a_label_in_another_order_is_refused(index):
    with pytest.raises(ValueError, match="in different orders"):
        q(table.set_axis(index), pd.Series(y, index).iloc[::-1])


@pytest.mark.parametrize(
    "X, label, message",
    [
        (table.set_axis(["a", "a"], axis=1), y, "More than one column is named 'a'"),
        (table.set_axis(pd.MultiIndex.from_product([["a"], [1, 2]]), axis=1), "a", "no column named 'a'"),
        (table, "Signal", "Did you mean 'signal'"),
        (table[["signal"]], "signal", "at least one column besides the label"),
        (table[:0], [], "no rows"),
        (table, y[1:], "200 rows but y has 199"),
        (np.zeros((200, 2, 2)), y, "3 dimensions"),
        (sparse.csr_array(table.to_numpy()), y, "toarray"),
        (whole * 1j, y, "column 'col'"),
    ],
)
def test_other_refusals(X, label, message):
    with pytest.raises(ValueError, match=message):
        q(X, label)
