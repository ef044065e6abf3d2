"""For a label that is an amount, how does the default Q compare with other models?"""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from learnq import learning_quotient
from tests.benchmarks import rivals
from tests.benchmarks.accuracy import r_table

# The first six guided the stack's settings. The rest were chosen once those were fixed.
TABLES = {
    "modeldata/ames": "Sale_Price",
    "modeldata/concrete": "compressive_strength",
    "modeldata/Sacramento": "price",
    "ggplot2/diamonds": "price",
    "ISLR/Hitters": "Salary",
    "AER/CPS1985": "wage",
    "ISLR/College": "Outstate",
    "AER/HousePrices": "price",
    "carData/SLID": "wages",
    "carData/Salaries": "salary",
    "datasets/quakes": "depth",
    "AER/TeachingRatings": "eval",
}
MOST_ROWS = 3000
FOLDS = KFold(5, shuffle=True, random_state=0)


def rival(model, X, y):
    return r2_score(y, cross_val_predict(make_pipeline(rivals.encoder(X), model), X, y, cv=FOLDS))


def compare(X, y):
    trees = HistGradientBoostingRegressor(**rivals.TREE_SETTINGS)
    folds = list(FOLDS.split(X))
    ours = learning_quotient(X, y, task="regression", cv=folds, independent=True).q
    by_trees = rival(trees, X, y)
    by_ridge = rival(RidgeCV(np.logspace(-3, 3, 7)), X, y)
    shuffled = learning_quotient(X, np.random.default_rng(1).permutation(y), task="regression").q
    lead = ours - max(by_trees, by_ridge)
    return ours, by_trees, by_ridge, lead, shuffled


def amounts():
    rows = {}
    for name, label in TABLES.items():
        X, y = r_table(name, label)
        usable = X[y.notna() & ~X.assign(label=y).duplicated()]
        X = usable.sample(min(MOST_ROWS, len(usable)), random_state=0)
        rows[f"`{name.split('/')[-1]}`"] = compare(X, y[X.index])
    headings = ["learnq", "trees", "ridge", "lead", "shuffled"]
    return pd.DataFrame.from_dict(rows, "index", columns=headings).rename_axis("Table")
