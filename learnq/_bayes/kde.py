"""Kernel density estimation (chapter 6), and the classifier that Bayes' theorem makes of it (chapter 7)."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import DensityMixin
from sklearn.utils.validation import check_is_fitted

from learnq._bayes.base import BayesClassifier, relative
from learnq._bayes.kernels import KERNELS, choose_widths, log_kernel_sums
from learnq._support.notes import announce, each
from learnq._tables.columns import LARGEST
from learnq._tables.frames import as_frame
from learnq._tables.inputs import TableEstimator
from learnq._tables.measurements import finite_numbers, outlier_notes, spread_of, training_numbers


class Density:
    """The average of one kernel on each row of data (equation 6.3)."""

    def __init__(self, data: np.ndarray, overall_spread: np.ndarray, bandwidth: Any, kernel: str) -> None:
        """The data may be one class's rows. Where they are constant, they borrow the column's spread."""
        self.data, self.kernel, spread = data, kernel, spread_of(data)
        self.widths = choose_widths(bandwidth, kernel, data, np.where(spread > 0, spread, overall_spread))

    def log_at(self, points: np.ndarray) -> np.ndarray:
        centre = np.median(self.data, axis=0)  # subtracted first, or a large offset would cost digits
        with np.errstate(over="ignore"):
            queries, data = (points - centre) / self.widths, (self.data - centre) / self.widths
        queries, data = np.clip(queries, -LARGEST, LARGEST), np.clip(data, -LARGEST, LARGEST)
        logs = log_kernel_sums(queries, data, self.kernel)
        if self.kernel == "gaussian":  # which is never 0, even where the squared distance overflows
            logs = np.maximum(logs, -LARGEST)
        return logs - np.log(len(data)) - np.log(self.widths).sum()


def _in_column_order(bandwidth: Any, frame: pd.DataFrame) -> Any:
    named = isinstance(bandwidth, pd.Series) and set(bandwidth.index) == set(frame.columns)
    return bandwidth.reindex(frame.columns) if named else bandwidth


class KDE(DensityMixin, TableEstimator):
    """A kernel density estimate of one or more columns of numbers (chapter 6, equation 6.3).

    The sums are exact to rounding error, however far a point lies from the data.

    Parameters
    ----------
    bandwidth : "scott", "silverman", "loo", a number, or a number for each column
        A number is the kernel's standard deviation, in the data's units. The rules follow each
        column's standard deviation; "loo" scales Scott's rule to the best leave-one-out likelihood
        of up to 1,000 of the rows, and does not let tied values shrink the kernel to a spike.
    kernel : "gaussian", "epanechnikov", "triangular" or "tophat"
        With several columns, their kernels are multiplied.

    Attributes
    ----------
    bandwidth_ : array of shape (n_columns,)

    Examples
    --------
    >>> import numpy as np
    >>> from learnq import KDE
    >>> kde = KDE(bandwidth=1.0).fit([0.0, 2.0])
    >>> np.exp(kde.score_samples([1.0])).round(4)
    array([0.242])
    """

    def __init__(self, bandwidth: Any = "scott", kernel: str = "gaussian") -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel

    def fit(self, X: Any, y: None = None) -> Self:
        """Keep the rows of X and choose the bandwidths."""
        frame = as_frame(X)
        self._columns, data = training_numbers(frame)
        spread = spread_of(data)
        if isinstance(self.bandwidth, str):
            if not spread.all():
                cause = f"{each('Column', frame.columns[spread == 0])} has no spread (one value, or 1 sample)"
                raise ValueError(f"{cause}, so no rule gives it a width. Drop it, or pass a bandwidth.")
            announce(outlier_notes(data, frame.columns))
        self._density = Density(data, spread, _in_column_order(self.bandwidth, frame), self.kernel)
        self.bandwidth_ = self._density.widths
        self._remember_columns(frame)
        return self

    def score_samples(self, X: Any) -> np.ndarray:
        """The log of the density at each row of X."""
        points = finite_numbers(self._same_columns(X), self._columns)
        return self._density.log_at(points)

    def score(self, X: Any, y: None = None) -> float:
        """The log likelihood of all the rows of X together."""
        return float(self.score_samples(X).sum())

    def sample(self, n_samples: int = 1, *, random_state: int | None = 0) -> np.ndarray:
        """Draw an array of shape (n_samples, n_columns): random rows, each moved by its kernel."""
        check_is_fitted(self)
        rng = np.random.default_rng(random_state)
        centres = rng.choice(self._density.data, n_samples) + [float(c.origin) for c in self._columns]
        return centres + self.bandwidth_ * KERNELS[self._density.kernel].rvs(centres.shape, rng)


class KDEClassifier(BayesClassifier):
    """One kernel density estimate for each class, joined by Bayes' theorem (chapter 7, equation 7.5).

    It suits a few columns of numbers with none missing. For any other table use `KernelBayesClassifier`.
    A column that is constant in the whole table is no evidence.

    Parameters
    ----------
    bandwidth, kernel
        As in `KDE`. A rule is applied to each class separately.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    class_prior_ : array of shape (n_classes,)
    bandwidths_ : array of shape (n_classes, n_columns)
        Infinite for a constant column.

    Examples
    --------
    >>> from learnq import KDEClassifier
    >>> model = KDEClassifier(bandwidth=1.0).fit([0, 1, 3, 4], ["low", "low", "high", "high"])
    >>> model.predict([0.5, 3.5]).tolist()
    ['low', 'high']
    """

    _takes_missing = False

    def __init__(self, bandwidth: Any = "scott", kernel: str = "gaussian") -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel

    def fit(self, X: Any, y: Any) -> Self:
        """Estimate each class's prior and density."""
        frame, codes = self._start_fit(X, y)
        self._columns, data = training_numbers(frame)
        spread = spread_of(data)
        self._used = spread > 0
        bandwidth = _in_column_order(self.bandwidth, frame)
        if isinstance(bandwidth, str):
            announce(outlier_notes(data, frame.columns))
        else:
            bandwidth = choose_widths(bandwidth, self.kernel, data, spread)[self._used]
        by_class = [data[codes == c][:, self._used] for c in range(len(self.classes_))]
        self._densities = [Density(rows, spread[self._used], bandwidth, self.kernel) for rows in by_class]
        self.bandwidths_ = np.full((len(self.classes_), data.shape[1]), np.inf)
        self.bandwidths_[:, self._used] = [density.widths for density in self._densities]
        return self

    def _log_joint(self, frame: pd.DataFrame) -> np.ndarray:
        points = finite_numbers(frame, self._columns)[:, self._used]
        logs = np.column_stack([density.log_at(points) for density in self._densities])
        return np.log(self.class_prior_) + relative(logs)
