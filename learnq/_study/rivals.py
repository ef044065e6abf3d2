"""One fold's predictions from the rivals."""

from collections.abc import Sequence

import numpy as np

from learnq._models import study_models
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.fitting import fit
from learnq._quotient.scoring import Predictions
from learnq._quotient.training import Training

LOGISTIC, RIDGE, TREES = "logistic regression", "ridge regression", "boosted trees"


def rival_predictions(
    crossval: CrossValidation, names: Sequence[str], training: Training, test: np.ndarray
) -> Predictions:
    models = study_models(crossval.problem)
    return [fit(crossval, models[name], training).predict(test) for name in names], []
