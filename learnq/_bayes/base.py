"""The last step of Bayes' theorem, which all of learnq's classifiers share (chapter 3)."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from learnq._tables.inputs import TableEstimator
from learnq._tables.labels import class_shares, encode, names_a_column, split_label


def relative(logs: np.ndarray) -> np.ndarray:
    """Only differences between classes matter, and a huge shared part would round the prior away."""
    return logs - np.nan_to_num(logs.max(axis=1, keepdims=True), neginf=0)


class BayesClassifier(ClassifierMixin, TableEstimator):
    """A classifier that supplies log(prior x likelihood). Every prediction follows from that."""

    _takes_missing = True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._takes_missing
        return tags

    def _start_fit(self, X: Any, y: Any) -> tuple[pd.DataFrame, np.ndarray]:
        """Set the classes and their prior. Return the columns, and each row's class number."""
        frame, label = split_label(X, y)
        self.classes_, codes = encode(label)
        if codes.min() < 0:
            raise ValueError(f"The label {label.name!r} has missing values (NaN). Drop those rows first.")
        self.class_prior_ = class_shares(codes)
        self._label_name = y if names_a_column(y, X) else None
        self._remember_columns(frame)
        return frame, codes

    def _log_joint(self, frame: pd.DataFrame) -> np.ndarray:
        """Each class's log score for each row, give or take a constant for the row."""
        raise NotImplementedError

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """The log posterior, with a row for each row of X and a column for each of ``classes_``."""
        check_is_fitted(self)
        if isinstance(X, pd.DataFrame) and self._label_name is not None:
            X = X.drop(columns=self._label_name, errors="ignore")
        scores = self._log_joint(self._same_columns(X))
        # A row that every class calls impossible is no evidence for any of them.
        scores[np.isneginf(scores).all(axis=1)] = np.log(self.class_prior_)
        return log_softmax(scores, axis=1)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The posterior, with a row for each row of X and a column for each of ``classes_``."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        """The class with the largest posterior, for each row of X."""
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]
