"""Fits scikit-learn's seven classifiers, at their defaults, on the matrices that bench/classifiers.ts wrote."""
import json
import os
import sys
import threading
import time
import warnings

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

MAKERS = {
    "logistic": lambda seed: LogisticRegression(),
    "svm-rbf": lambda seed: SVC(),
    "svm-linear": lambda seed: SVC(kernel="linear"),
    "knn": lambda seed: KNeighborsClassifier(),
    "naive-bayes": lambda seed: GaussianNB(),
    "tree": lambda seed: DecisionTreeClassifier(random_state=seed),
    "forest": lambda seed: RandomForestClassifier(random_state=seed),
}

warnings.simplefilter("ignore")
with open(sys.argv[1]) as file:
    task = json.load(file)
train, test = (np.fromfile(task[part], "f4").reshape(-1, task["columns"]).astype("f8") for part in ("train", "test"))
results = []


def fit_all():
    for name, seed in task["fits"]:
        start = time.process_time()
        predicted = MAKERS[name](seed).fit(train, task["labels"]).predict(test)
        results.append({"seconds": time.process_time() - start, "predicted": predicted.tolist()})


# LIBSVM cannot be interrupted, so it runs on a thread. What is not done in `limit` CPU seconds gives no result.
worker = threading.Thread(target=fit_all)
deadline = time.process_time() + task["limit"]
worker.start()
while worker.is_alive() and time.process_time() < deadline:
    worker.join(0.2)
print(json.dumps(results), flush=True)
os._exit(int(len(results) < len(task["fits"]) and not worker.is_alive()))
