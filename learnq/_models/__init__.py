"""The models whose Q is estimated. Every one is a scikit-learn estimator.

`choice` says which models a study tries. The methods are in `classifiers` and `regressors`, and each is a
function of some `cases`; `estimators` wraps them, with the `encoding` of a table as numbers. `population`
corrects a classifier for sampling weights, and `others` takes care of the caller's own estimator.
"""

from learnq._models.choice import default_model, study_models

__all__ = ["default_model", "study_models"]
