"""Cross-entropy, in nats (chapter 7). The baseline loss L0 is `scipy.stats.entropy` of the prior."""

import numpy as np

# A model that rules out the true class has an infinite loss. Like scikit-learn, we stop at this.
SMALLEST_PROBABILITY = float(np.finfo(float).eps)


def row_losses(posterior: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Minus the log of the probability given to each row's own class. Their mean is equation 7.3."""
    own = np.take_along_axis(posterior, codes[:, None], axis=1)[:, 0]
    return -np.log(np.clip(own.astype(float), SMALLEST_PROBABILITY, 1))
