"""The book's own tables. All are artificial, and none needs a file or a network."""

import numpy as np
import pandas as pd
from scipy import integrate, special, stats

from learnq._support.notes import listed

# For each table: its columns, and the (repaid, defaulted) loans of each kind of borrower.
_LOANS: dict[str, tuple[list[str], dict[tuple[str, ...], tuple[int, int]]]] = {
    "employment": (["employment"], {("FT",): (59, 1), ("PT",): (36, 4)}),
    "gender": (
        ["gender", "employment"],
        {("M", "FT"): (30, 1), ("M", "PT"): (14, 3), ("F", "FT"): (29, 0), ("F", "PT"): (22, 1)},
    ),
    "casual": (["employment"], {("FT",): (58, 1), ("PT",): (34, 3), ("casual",): (3, 1)}),
}
_CHURN_MEANS = {"overlapping": (70.0, 75.0), "separated": (30.0, 80.0)}
_CHURN_SHARES, _CHURN_SPREADS = np.array([0.4, 0.6]), np.array([10.0, 15.0])


def load_loans(table: str = "employment") -> pd.DataFrame:
    """One hundred loans, five of which default (chapters 1 and 3).

    Parameters
    ----------
    table : "employment", "gender" or "casual"
        The first has full-time (FT) and part-time (PT) borrowers. The second adds their gender,
        and the third has casual work as a third kind of employment.

    Returns
    -------
    DataFrame with a row for each loan. Its ``outcome`` is "repay" or "default".

    Examples
    --------
    >>> load_loans("gender").columns.tolist()
    ['gender', 'employment', 'outcome']
    """
    if table not in _LOANS:
        raise ValueError(f"There is no loan table {table!r}. Choose from {listed(_LOANS)}.")
    columns, counts = _LOANS[table]
    rows = [
        (*borrower, outcome)
        for borrower, (repaid, defaulted) in counts.items()
        for outcome in ["repay"] * repaid + ["default"] * defaulted
    ]
    return pd.DataFrame(rows, columns=[*columns, "outcome"])


def load_ages() -> pd.DataFrame:
    """Six ages, to be put in bins (chapter 4).

    Examples
    --------
    >>> load_ages()["age"].tolist()
    [12, 17, 30, 35, 43, 49]
    """
    return pd.DataFrame({"age": [12, 17, 30, 35, 43, 49]})


def make_churn(
    case: str | tuple[float, float] = "overlapping", *, n_rows: int = 1000, random_state: int | None = 0
) -> pd.DataFrame:
    """Subscribers' activity scores, of whom 40% churned and 60% renewed (chapter 6).

    Scores are Gaussian, with standard deviation 10 among the churned and 15 among the renewed.

    Parameters
    ----------
    case : "overlapping", "separated", or (churned mean, renewed mean)
        The first has means (70, 75) and the second (30, 80).
    n_rows : int
    random_state : int

    Returns
    -------
    DataFrame, in random order, with ``activity`` and an ``outcome`` of "churned" or "renewed".

    Examples
    --------
    >>> make_churn("separated")["outcome"].value_counts().to_dict()
    {'renewed': 600, 'churned': 400}
    """
    rng = np.random.default_rng(random_state)
    renewed = (rng.permutation(n_rows) >= round(_CHURN_SHARES[0] * n_rows)).astype(int)
    activity = rng.normal(_churn_means(case)[renewed], _CHURN_SPREADS[renewed])
    return pd.DataFrame({"activity": activity, "outcome": np.array(["churned", "renewed"])[renewed]})


def churn_posterior(
    activity: np.typing.ArrayLike, case: str | tuple[float, float] = "overlapping"
) -> np.ndarray:
    """The true probabilities of (churned, renewed) at each activity score of `make_churn`.

    Examples
    --------
    >>> churn_posterior([70.0]).round(3)
    array([[0.514, 0.486]])
    """
    return special.softmax(_churn_log_joint(activity, case), axis=1)


def churn_quotient(case: str | tuple[float, float] = "overlapping") -> float:
    """The true learning quotient of `make_churn`, by integration (chapter 8).

    Examples
    --------
    >>> round(churn_quotient("overlapping"), 5)
    0.0727
    """
    activity = np.linspace(_churn_means(case).min() - 150, _churn_means(case).max() + 150, 4001)
    density = np.exp(_churn_log_joint(activity, case)).sum(axis=1)
    entropies = special.entr(churn_posterior(activity, case)).sum(axis=1)
    return float(1 - integrate.simpson(density * entropies, x=activity) / stats.entropy(_CHURN_SHARES))


def _churn_means(case: str | tuple[float, float]) -> np.ndarray:
    means = np.asarray(_CHURN_MEANS.get(case, ()) if isinstance(case, str) else case, dtype=float)
    if means.shape != (2,):
        raise ValueError(f"There is no case {case!r}. Pass two means, or one of {listed(_CHURN_MEANS)}.")
    return means


def _churn_log_joint(activity: np.typing.ArrayLike, case: str | tuple[float, float]) -> np.ndarray:
    scores = np.asarray(activity, dtype=float).reshape(-1, 1)
    return np.log(_CHURN_SHARES) + stats.norm.logpdf(scores, _churn_means(case), _CHURN_SPREADS)


def make_xor(
    *, n_rows: int = 1000, n_noise: int = 0, flip: float = 0.1, random_state: int | None = 0
) -> pd.DataFrame:
    """Two columns that say nothing alone and much together (chapter 5).

    Parameters
    ----------
    n_rows : int
    n_noise : int
        Further columns, ``noise1``, ``noise2``, ..., that have nothing to do with the label.
    flip : float
        The chance that a row's label is reversed.
    random_state : int

    Returns
    -------
    DataFrame of standard normal columns ``a`` and ``b``, and a ``label`` that is 1 where exactly one
    of the two is positive.

    Examples
    --------
    >>> make_xor(n_noise=1).columns.tolist()
    ['a', 'b', 'noise1', 'label']
    """
    rng = np.random.default_rng(random_state)
    table = pd.DataFrame(rng.normal(size=(n_rows, 2)), columns=["a", "b"])
    label = (table["a"] > 0) ^ (table["b"] > 0) ^ (rng.random(n_rows) < flip)
    noise = {f"noise{number + 1}": rng.normal(size=n_rows) for number in range(n_noise)}
    return table.assign(**noise, label=label.astype(int))


def make_subscribers(*, n_rows: int = 2000, random_state: int | None = 0) -> pd.DataFrame:
    """A subscription business's table, with numbers, categories, missing values and an identifier.

    Churn depends on ``activity``, ``plan``, ``months`` and, on the monthly plan only, ``tickets``.
    It does not depend on ``age``, ``region`` or ``customer``.

    Returns
    -------
    DataFrame whose ``outcome`` is "churned" or "renewed".

    Examples
    --------
    >>> make_subscribers(n_rows=500).shape
    (500, 8)
    """
    rng = np.random.default_rng(random_state)
    table = pd.DataFrame(
        {
            "customer": [f"C{number:06d}" for number in rng.permutation(n_rows)],
            "activity": rng.normal(65, 16, n_rows).round(1),
            "plan": rng.choice(["monthly", "yearly", "family"], n_rows, p=[0.5, 0.3, 0.2]),
            "months": rng.geometric(1 / 18, n_rows),
            "tickets": rng.poisson(1.2, n_rows),
            "age": np.where(rng.random(n_rows) < 0.08, np.nan, rng.integers(18, 75, n_rows)),
            "region": rng.choice(["north", "south", "east", "west"], n_rows),
        }
    )
    log_odds = (65 - table["activity"]) / 14 - 0.6 * np.log(table["months"])
    log_odds += (table["plan"] == "monthly") * 0.9 * table["tickets"]
    return table.assign(outcome=np.where(rng.random(n_rows) < special.expit(log_odds), "churned", "renewed"))
