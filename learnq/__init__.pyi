from . import datasets as datasets
from . import plots as plots
from . import textbook as textbook
from ._bayes.counting import bayes_table as bayes_table
from ._bayes.counting import count_table as count_table
from ._bayes.kde import KDE as KDE
from ._bayes.kde import KDEClassifier as KDEClassifier
from ._bayes.mixed_nb import MixedNB as MixedNB
from ._kernel_bayes import KernelBayesClassifier as KernelBayesClassifier
from ._questions.importance import compare_subsets as compare_subsets
from ._questions.importance import feature_importance as feature_importance
from ._questions.importance import q_classif as q_classif
from ._questions.importance import select_features as select_features
from ._questions.overtraining import OvertrainingCheck as OvertrainingCheck
from ._questions.overtraining import check_overtraining as check_overtraining
from ._questions.permutation import PermutationTest as PermutationTest
from ._questions.permutation import permutation_test as permutation_test
from ._questions.quotient import learning_quotient as learning_quotient
from ._quotient.heldout import LearningQuotient as LearningQuotient
from ._reading.table import read_table as read_table
from ._study.assessment import Assessment as Assessment
from ._study.study import assess as assess
from ._support.notes import LearnqWarning as LearnqWarning

__version__: str
__all__: list[str]
