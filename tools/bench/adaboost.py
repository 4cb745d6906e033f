"""Prints scikit-learn's test accuracy and seconds to fit, for two CSV files."""

import sys
import time

import numpy
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

train, test = (numpy.loadtxt(f, delimiter=",", skiprows=1) for f in sys.argv[1:])
model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=3), n_estimators=100)
started = time.perf_counter()
model.fit(train[:, :-1], train[:, -1])
seconds = time.perf_counter() - started
print(model.score(test[:, :-1], test[:, -1]), seconds, sep="\n")
