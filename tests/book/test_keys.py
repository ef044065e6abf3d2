"""How an exercise's answer is judged."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from learnq.book import check
from learnq.book._compare import matches
from learnq.book._keys import Function, Menu, Value
from learnq.book._precision import EXACT, About, Decimals, Figures, Nearest, Within
from tests.book.typed_answers import TYPED, key_for

SIXTIETH = Fraction(1, 60)


@pytest.mark.parametrize(
    "answer, expected",
    [
        *[(a, SIXTIETH) for a in (1 / 60, "1/60", np.float32(1 / 60), Decimal(1) / 60, [1 / 60])],
        ("2.5 %", Fraction(1, 40)),
        (7.0, 7),
        (" Sound ", "sound"),
        (np.True_, True),
        (np.inf, np.inf),
        (pd.Series([0.25, 0.75]), [Fraction(1, 4), Fraction(3, 4)]),
        (np.eye(2), [[1, 0], [0, 1]]),
        (pd.Index(["B", "a"]), {"a", "b"}),
        ("age", {"age"}),
        (pd.Series({"b": 2, "a": 1}), {"a": 1, "b": 2}),
        ({"A": "x"}, {"A": "X"}),
        ({"a": 0.25, "b": 0.75}.values(), [0.25, 0.75]),
        (range(3), [0, 1, 2]),
    ],
)
def test_answers_that_mean_the_same(answer, expected):
    assert matches(answer, expected)


@pytest.mark.parametrize(
    "answer, expected",
    [
        *[
            (a, SIXTIETH)
            for a in (0.0167, np.nan, "soon", "1/0", [], [1 / 60] * 2, {}, len, 1j, 10**400, pd.NA)
        ],
        (1001, 1000),
        (1e9, np.inf),
        ([0.75, 0.25], [0.25, 0.75]),
        ([0.25], [0.25, 0.75]),
        ("ab", {"a", "b"}),
        (3, {"a"}),
        ({"a": 1, "b": 2}, {"a": 1}),
        ({"b": 1}, {"a": 1}),
    ],
)
def test_answers_that_differ(answer, expected):
    assert not matches(answer, expected)


@pytest.mark.parametrize("digits", [1, 2, 3, 4])
def test_a_value_rounded_as_asked_is_right_and_the_next_one_is_not(digits):
    """Python's own formatting does the rounding."""
    for value in np.append(np.random.default_rng(digits).lognormal(0, 1.5, 100), [1.00499, -0.10049, 9.996]):
        for precision, text in [
            (Decimals(digits), f"{value:.{digits}f}"),
            (Figures(digits), f"{value:.{digits - 1}e}"),
        ]:
            if Decimal(text).adjusted() != Decimal(value).adjusted():
                continue  # rounded up to a power of ten, whose last digit is another size
            key, last = (
                Value(value, "Think.", precision=precision),
                Decimal(1).scaleb(Decimal(text).as_tuple().exponent),
            )
            assert key.judge(value) == key.judge(text) == "right."
            assert "right." not in (key.judge(Decimal(text) + last), key.judge(Decimal(text) - last))


@pytest.mark.parametrize(
    "right, precision, accepted, refused",
    [
        (80.493, Figures(3), [80.5, 80.49], [80.8, 80.4, 80.6, 80]),
        (1.0, Figures(3), [1, 0.9999], [0.996, 1.01]),
        (9.996, Figures(3), [10, 9.996], [9.99, 10.1]),
        (0.0, Figures(3), [0, 1e-17], [0.001]),
        (80 / 1080, Decimals(3), [0.074, "7.4%", "2/27"], [0.075, 0.073, 0.07]),
        (0.0625, Decimals(3), [0.062, 0.063], [0.061, 0.064]),
        (1886.0, Nearest(10), [1890, 1886], [1880, 1900]),
        (6250, About(), [6250, 6300, 6200, 6000], [5000, 7000]),
        (0.725, Within(0.015), [0.71, 0.74], [0.709, 0.75]),
        (999, EXACT, [999.0], [1000, 998.9]),
    ],
)
def test_a_key_holds_its_precision(right, precision, accepted, refused):
    key = Value(right, "Think.", precision=precision)
    assert [answer for answer in accepted + refused if key.judge(answer) == "right."] == accepted


def test_each_part_has_its_own_precision_and_the_wrong_ones_are_named():
    key = Value(
        [1 / 3, 1234, 2.0],
        "Think.",
        [([1 / 3, 1235, 2.0], "Round down.")],
        precision=[Decimals(2), EXACT, About()],
        parts=["share", "Rows", "Ratio"],
        also=[[1 / 3, 1200, 2.0]],
    )
    assert key.judge([0.33, 1234, 2.05]) == key.judge([0.33, 1200, 2]) == "right."
    assert key.judge([0.33, 1235, 2]) == "not yet. Look again at “Rows”. Round down."
    assert key.judge([0.5, 1200, 3]) == "not yet. Look again at “Share” and “Ratio”. Think."
    assert key.judge([0, 0, 0]) == "not yet. Look again at each part. Think."
    named = Value({"a": 1, "b": {"x", "y"}}, "Think.")
    assert named.judge({"b": ["x", "y"], "a": 2}) == "not yet. Look again at “A”. Think."


def test_a_value_gets_the_hint_for_its_mistake():
    key = Value(0.25, "Count again.", [(0.75, "That is the other class.")], precision=Within(0.02))
    assert [key.judge(answer) for answer in (0.26, 0.76, 0.3, 0)] == [
        "right.",
        "not yet. That is the other class.",
        "not yet. Count again.",
        "not yet. Count again.",
    ]
    assert {key.judge(blank) for blank in (None, ..., [None, None], {"a": ...})} == {"not attempted."}


def unwritten(values):
    raise NotImplementedError


@pytest.mark.parametrize(
    "answer, verdict",
    [
        (np.mean, "right."),
        (sum, "not yet. Divide."),
        (lambda values: 2, "not yet. Your function's result is wrong when it is given ([2, 4, 9]). Average."),
        (lambda values: values[5], "not yet. Your function raised IndexError"),
        (
            lambda values: values.clear() or 0,
            "not yet. Your function's result is wrong when it is given ([1, 3]).",
        ),
        (lambda values: 1.001 * np.mean(values), "not yet."),
        (2.0, "not yet. Pass the function itself"),
        (lambda values: None, "not attempted."),
        (unwritten, "not attempted."),
        (None, "not attempted."),
    ],
)
def test_a_function_is_tried_on_every_case(answer, verdict):
    key = Function(lambda v: sum(v) / len(v), [([1, 3],), ([2, 4, 9],)], "Average.", [(sum, "Divide.")])
    assert key.judge(answer).startswith(verdict)
    assert key.cases == [([1, 3],), ([2, 4, 9],)]


def test_check_prints_its_verdict(capsys):
    for answer in (None, "no idea", 0.002 * 0.9 / (0.002 * 0.9 + 0.998 * 0.02)):
        assert check("1.1", answer) is None
    blank, wrong, right = capsys.readouterr().out.splitlines()
    assert (blank, right) == ("Exercise 1.1: not attempted.", "Exercise 1.1: right.")
    assert wrong.startswith("Exercise 1.1: not yet. ")


@pytest.mark.parametrize("exercise", ["1.99", "99.1", "", "one"])
def test_an_unknown_exercise(exercise):
    with pytest.raises(ValueError, match="has no check"):
        check(exercise, 1)


def test_a_near_miss_is_told_its_slip_and_not_the_method():
    key = Value(5 / 13, "Use the theorem.", precision=Figures(3))
    assert "three significant figures" in key.judge(0.38)
    assert "percentage" in key.judge(38.46)
    assert key.judge(0.5) == "not yet. Use the theorem."


@pytest.mark.parametrize(
    "right, answer, said",
    [
        (0.25, [0.1, 0.2], "Your answer should be one number, but is a list of 2 items."),
        (0.25, "a quarter", "should be one number, but is the text 'a quarter'"),
        (0.25, np.nan, "but is nan"),
        (0.25, np.mean, "but is a function"),
        (0.25, object(), "but is of the type object"),
        (0.25, pd.NA, "should be one number"),
        (0.25, "30%", "Think."),
        ("sound", 3, "should be text, but is one number"),
        ([0.2, 0.8], 0.2, "should be a list of 2 items, but is one number"),
        ([0.2, 0.8], np.ones(3), "should be a list of 2 items, but is a list of 3 items"),
        ([0.2, 0.8], [0.2, None], "Item 2 of your answer should be one number, but is still blank."),
        ([0.2, 0.8], np.eye(2), "Item 1 of your answer should be one number, but is a list of 2"),
        ([0.2, 0.8], [0.8, 0.2], "Think."),
        ([0.2, 0.8], [20, 80], "percentage"),
        (["weak", 0.2], ["weak", 20], "percentage"),
        (["weak", 0.2], ["strong", 20], "Think."),
        ([1 / 3, 2 / 3], [0.33, 0.667], "three significant figures"),
        ({"a": 0.5, "b": 0.1}, {"a": 50, "b": 10}, "percentage"),
        ({"a": 0.5, "b": 0.1}, {"a": 0.5}, "keys 'a', 'b', but is a dictionary with the keys 'a'."),
        ({"a": 0.5, "b": 0.1}, {"a": 0.5, "b": None}, "The value for 'b' should be one number"),
        ({"a", "b"}, 2, "should be a set"),
        ({"a", "b"}, ["a"], "Think."),
    ],
)
def test_an_answer_of_the_wrong_form_is_told_so(right, answer, said):
    verdict = Value(right, "Think.", precision=Figures(3)).judge(answer)
    assert verdict.startswith("not yet. ")
    assert said in verdict


def test_a_percentage_is_recognised_within_the_keys_tolerance():
    assert "percentage" in Value(0.716, "Think.", precision=Within(0.015)).judge(70.5)


def forgets_to_return(values):
    share = sum(values) / len(values)  # noqa: F841


def starter(values):
    """The share of ones."""
    share = None
    return share


@pytest.mark.parametrize(
    "answer, said",
    [
        (starter, "not attempted."),
        (forgets_to_return, "returns nothing when given ([0, 1])"),
        (lambda values: print(np.mean(values)), "returns nothing"),
        (lambda values: 0.5 if len(values) == 2 else None, "returns nothing when given ([0, 0, 1])"),
        (lambda values: 1 / (len(values) - 3), "raised ZeroDivisionError when given ([0, 0, 1])"),
        (lambda: 0.5, "takes 0 positional arguments"),
        (lambda values: values, "Its result should be one number, but is a list of 2 items."),
        (lambda values: 100 * np.mean(values), "percentage"),
    ],
)
def test_a_function_that_goes_wrong_is_told_how(answer, said):
    assert said in Function(np.mean, [([0, 1],), ([0, 0, 1],)], "Average.").judge(answer)


@pytest.mark.parametrize("right, text, said", TYPED)
def test_what_a_reader_may_type(right, text, said):
    assert said in key_for(right).judge(text)


def test_any_number_is_read_as_python_would_format_it():
    for value in np.random.default_rng(0).lognormal(0, 6, 200):
        for text in (f"{value:,.12f}", f"£{value:,.12f}.", f"{value:.12%}", f"{value:e}"):
            assert matches(text, Figures(3).near(value))


SIGNALS = Menu("Verdict", ["weak signal", "no signal found", "no rows"])


@pytest.mark.parametrize(
    "answer, said",
    [
        ([1250, "Weak."], "right."),
        ("1,250, weak signal", "right."),
        ("£1,250 and weak.", "right."),
        ("1250;weak", "right."),
        ([1250, "no signal"], "Look twice."),
        ([1250, "no rows"], "Think."),
        ([1250, "no"], "'no' is not one of the choices: weak signal, no signal found, no rows."),
        ([1250, "we"], "not one of the choices"),
        ("1,250", "should be a list of 2 items"),
        (["", " "], "not attempted."),
    ],
)
def test_an_answer_with_a_menu(answer, said):
    mistakes = [([1250, "no signal found"], "Look twice.")]
    assert said in Value([1250, "weak signal"], "Think.", mistakes, parts=["Rows", SIGNALS]).judge(answer)


def test_a_dictionary_is_matched_to_its_menus_by_name():
    key = Value({"q": 0.1, "verdict": "weak signal"}, "Think.", parts=["Q", SIGNALS])
    assert key.judge({"verdict": "weak", "q": 0.1}) == key.judge("0.1, weak") == "right."


FITS = Menu("Fit", ["memorised", "underfit", "sound", "overtrained"])
COLUMNS = {"international_plan", "total_intl_calls"}


@pytest.mark.parametrize(
    "right, parts, answer",
    [
        (FITS.choices, [FITS] * 4, ["memorized", "underfitted", "Sound", "overtrained."]),
        (FITS.choices, [FITS] * 4, "memorised, underfit, sound, and overtrained."),
        ([4350, 3], (), "4,350, 3"),
        ([4350, 3], (), (np.float64(4350), 3)),
        ([0.15, 10_000], (), "15%, £10,000"),
        ([0.15, 10_000], (), ["15%", "£10k"]),
        (COLUMNS, (), "international_plan and total_intl_calls"),
        (COLUMNS, (), "total_intl_calls international_plan"),
        (COLUMNS, (), ("total_intl_calls", "international_plan")),
        ([[0.1, 0.4], [0.2, 0.3]], (), [np.array([0.1, 0.4]), [0.2, 0.3]]),
        ({"a": 0.894, "b": 0.96}, (), pd.Series({"b": 0.96, "a": 0.894})),
    ],
)
def test_right_answers_as_students_give_them(right, parts, answer):
    assert Value(right, "Think.", parts=parts).judge(answer) == "right."
