import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from learnq import datasets, learning_quotient, permutation_test, textbook
from learnq._questions.permutation import _donors
from learnq._tables.prepare import prepare


def test_a_real_signal_beats_every_shuffle():
    churn = datasets.make_churn((60, 80), n_rows=200)
    test = permutation_test(churn, "outcome", n_permutations=9)
    assert test.statistic == learning_quotient(churn, "outcome").q
    assert test.pvalue == 0.1
    assert test.null_distribution == pytest.approx(np.zeros(9), abs=0.03)
    assert "p = 0.1\n9 shuffles" in repr(test)


def test_p_values_of_noise_are_spread_evenly():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    options = {"estimator": GaussianNB(), "cv": "resubstitution", "n_permutations": 9}
    tests = [permutation_test(rng.normal(size=40), y, random_state=seed, **options) for seed in range(25)]
    assert all(t.pvalue == textbook.p_value(t.statistic, t.null_distribution) for t in tests)
    assert np.mean([t.pvalue for t in tests]) == pytest.approx(0.55, abs=0.15)


def test_ties_count_against_the_columns():
    assert permutation_test(np.ones(40), np.arange(40) % 2, n_permutations=5).pvalue == 1


def donors_for(**roles):
    return _donors(prepare(np.arange(60) ** 0.5, np.arange(60) % 2, **roles), np.random.default_rng(0))


def test_lone_rows_are_shuffled():
    assert sorted(donors_for()) == list(range(60)) != donors_for().tolist()


def test_each_group_takes_its_labels_from_one_other():
    groups = np.random.default_rng(1).integers(0, 12, 60)
    pairs = set(zip(groups, groups[donors_for(groups=groups)], strict=True))
    assert len(pairs) == len({donor for _, donor in pairs}) == len(set(groups))
    assert sum(group == donor for group, donor in pairs) < 4


def test_with_time_every_label_moves_on_by_the_same_number_of_rows():
    time = np.random.default_rng(1).permutation(60)
    (shift,) = set((time[donors_for(time=time)] - time) % 60)
    assert shift > 0


def test_a_column_that_differs_only_between_groups_can_be_a_signal():
    rng, groups = np.random.default_rng(0), np.arange(300) // 5
    x = rng.normal(size=60)[groups]
    options = {"groups": groups, "estimator": GaussianNB(), "n_permutations": 19}
    assert permutation_test(x, rng.normal(x) > 0, **options).pvalue == 0.05


@pytest.mark.parametrize("n_permutations", [0, 9.5])
def test_an_unusable_number_of_shuffles(n_permutations):
    with pytest.raises(ValueError, match="n_permutations"):
        permutation_test(datasets.load_loans(), "outcome", n_permutations=n_permutations)
