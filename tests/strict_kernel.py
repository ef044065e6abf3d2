"""Make libraries' deprecations errors in a notebook. `make test-newest` names this file in PYTHONSTARTUP.

PYTHONWARNINGS would not do, because IPython puts its own filter for deprecations in front of it.
"""

import warnings

warnings.simplefilter("error", DeprecationWarning)
warnings.simplefilter("error", PendingDeprecationWarning)
warnings.simplefilter("error", FutureWarning)

del warnings  # a notebook must import it for itself
