"""Prints a model's seconds to fit and to predict, and its test loss or AUC."""

import sys
import time

import numpy

train_file, test_file, width, classes, threads, name, *sizes = sys.argv[1:]
classes = int(classes)


def read(file):
    rows = numpy.fromfile(file).reshape(-1, int(width))
    return numpy.ascontiguousarray(rows[:, :-1]), rows[:, -1]


def timed(work):
    started = time.perf_counter()
    value = work()
    print(time.perf_counter() - started)
    return value


def adaboost(rounds, depth):
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.tree import DecisionTreeClassifier

    return AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=depth), n_estimators=rounds
    )


def onedal(trees, mtry, min_split):
    from sklearnex.ensemble import RandomForestClassifier, RandomForestRegressor

    return (RandomForestClassifier if classes else RandomForestRegressor)(
        n_estimators=trees,
        max_features=mtry,
        min_samples_split=min_split,
        n_jobs=int(threads),
        random_state=1,
    )


def isolation(seed):
    from sklearn.ensemble import IsolationForest

    return IsolationForest(n_jobs=int(threads), random_state=seed)


makers = {"adaboost": adaboost, "onedal": onedal, "isolation": isolation}
model = makers[name](*map(int, sizes))
(x, y), (new_x, new_y) = read(train_file), read(test_file)
timed(lambda: model.fit(x, y))
if name == "adaboost":
    print(numpy.mean(timed(lambda: model.predict(new_x)) != new_y))
elif name == "isolation":
    from sklearn.metrics import roc_auc_score

    print(roc_auc_score(new_y, -timed(lambda: model.score_samples(new_x))))
elif classes:
    misses = timed(lambda: model.predict_proba(new_x)) - (
        new_y[:, None] == model.classes_
    )
    print(numpy.mean(numpy.sum(misses**2, axis=1)))
else:
    print(numpy.mean((timed(lambda: model.predict(new_x)) - new_y) ** 2))
