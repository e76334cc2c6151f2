"""Writes cases.json: random cases, with ties and weights, and scikit-learn's errors on them."""
import json

import numpy as np
from sklearn import metrics as m

rng = np.random.default_rng(1)
ROWS = 30


def classes(width, w):
    k = max(width, 2)
    y = np.r_[np.arange(k), rng.integers(k, size=ROWS - k)]
    hot = np.eye(k)[y]
    # Sixteenths are exact in float32, and often tie.
    p = (np.array([rng.multinomial(16 - k, (row + 1) / (k + 1)) for row in hot]) + 1) / 16
    said, kw = p.argmax(1), dict(sample_weight=w)
    t, q = (hot[:, 1:], p[:, 1:]) if width == 1 else (hot, p)
    return q, t, {
        "brier": m.brier_score_loss(y, p, scale_by_half=width == 1, **kw),
        "log_loss": m.log_loss(y, p, **kw),
        "auc": 1 - m.roc_auc_score(t, q, **kw),
        "average_precision": 1 - m.average_precision_score(t, q, **kw),
        "error_rate": 1 - m.accuracy_score(y, said, **kw),
        "f1": 1 - m.f1_score(y, said, average="binary" if width == 1 else "macro", **kw),
        "balanced_accuracy": 1 - m.balanced_accuracy_score(y, said, **kw),
    }


def numbers(width, w):
    t, p, kw = rng.poisson(2, (ROWS, width)), rng.integers(1, 40, (ROWS, width)) / 8, dict(sample_weight=w)
    return p, t, {
        "rmse": m.root_mean_squared_error(t, p, **kw),
        "mae": m.mean_absolute_error(t, p, **kw),
        "rmsle": m.root_mean_squared_log_error(t, p, **kw),
        "poisson": np.mean([m.mean_poisson_deviance(a, b, **kw) for a, b in zip(t.T, p.T)]),
    }


cases = []
for kind, widths in (classes, (1, 2, 3, 5)), (numbers, (1, 3)):
    for width in widths:
        for w in None, rng.integers(1, 12, ROWS) / 4:
            p, t, errors = kind(width, w)
            cases.append(json.dumps({
                "width": width, "predictions": p.ravel().tolist(), "targets": t.ravel().astype(int).tolist(),
                "weights": None if w is None else w.tolist(), "errors": errors,
            }, separators=(",", ":")))
with open("cases.json", "w") as f:
    f.write("[\n" + ",\n".join(cases) + "\n]\n")
