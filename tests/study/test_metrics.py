import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import accuracy_score, roc_auc_score

from learnq import assess
from learnq._quotient.crossval import set_up
from learnq._quotient.heldout import HeldOut
from learnq._quotient.scoring import score
from learnq._study.metrics import bands, lift


@pytest.mark.parametrize("shares", [[0.3, 0.7], [0.5, 0.2, 0.3]])
def test_the_measures_match_scikit_learn_and_plain_counting(shares):
    rng = np.random.default_rng(0)
    codes = rng.choice(len(shares), 500, p=shares)
    label = pd.Series(np.array(list("abc"))[codes])
    study = assess(codes[:, None] + rng.normal(size=(500, 2)), label)
    p, rarest = study.probabilities, "abc"[np.argmin(shares)]
    assert study.auc == approx(roc_auc_score(label, p if len(shares) > 2 else p["b"], multi_class="ovr"))
    assert study.accuracy == approx(accuracy_score(label, p.idxmax(axis=1)))
    assert study.baseline_accuracy == approx(label.value_counts(normalize=True).max())
    is_rarest = label == rarest
    assert study.lift_class == rarest and f"lift of {study.lift:.1f}" in " ".join(str(study).split())
    assert study.lift == approx(is_rarest[p[rarest].nlargest(50).index].mean() / is_rarest.mean(), rel=0.03)
    top_share = is_rarest[p[rarest].nlargest(50).index].mean()
    said = f"y = {rarest}, {top_share:.1%} do, against {is_rarest.mean():.1%} of all"
    assert said in " ".join(str(study).split())
    by_hand = (label == "b").groupby(pd.qcut(p["b"], 5, labels=False)).mean()
    assert study.bands("b")["observed"].tolist() == approx(by_hand.tolist(), abs=0.011)
    with pytest.raises(ValueError, match=r"no class 'z'.*'a', 'b'"):
        study.bands("z")


def risk_bands(is_member, risk):
    baseline = score(set_up(risk, is_member, 2), None).baseline
    return bands(HeldOut.of(baseline, np.column_stack([1 - risk, risk])), 1)


def test_the_order_of_rows_of_equal_risk_decides_nothing():
    sorted_label = np.arange(100) >= 80
    assert lift(sorted_label, np.full(100, 0.2), np.ones(100)) == approx(1)
    assert risk_bands(sorted_label, np.full(100, 0.2))["observed"].tolist() == approx([0.2] * 5)


def test_bands_of_two_risks():
    risk = np.repeat([0.1, 0.6], [7, 3])
    found = risk_bands(np.array([1, 0, 0, 0, 0, 0, 0, 1, 1, 0], bool), risk)
    assert found["rows"].tolist() == [2] * 5 and found["predicted"].tolist() == approx(
        [0.1, 0.1, 0.1, 0.35, 0.6]
    )
    assert found["observed"].tolist() == approx([1 / 7, 1 / 7, 1 / 7, (1 / 7 + 2 / 3) / 2, 2 / 3])
    assert found["share_of_class"].sum() == approx(1)
