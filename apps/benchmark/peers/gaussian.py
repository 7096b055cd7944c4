import numpy as np


def overlap(n, observed):
    """All H given all S, from the ground joint of E(M), S(P), I(M,P) and H(P), built one block of terms at a time."""

    def work():
        size = n * n + 3 * n
        e, s, i, h = slice(0, n), slice(n, 2 * n), slice(2 * n, size - n), slice(size - n, size)
        by_medicine, by_patient = np.repeat(np.eye(n), n, axis=1), np.tile(np.eye(n), n)
        blocks = [
            (e, 1, np.zeros((0, n))),
            (s, 2, np.zeros((n, n))),
            (i, 3, np.vstack([2 * by_medicine, 5 * by_patient])),
            (h, 1, np.vstack([np.zeros((n, n)), -3 * np.eye(n), 4 * by_patient.T])),
        ]
        mean = np.repeat([1.0, 0, 3, 0], [n, n, n * n, n])
        joint = np.empty((size, size))
        for own, variance, weights in blocks:
            before, diagonal = slice(0, own.start), np.arange(own.start, own.stop)
            across = joint[before, before] @ weights
            joint[before, own], joint[own, before] = across, across.T
            joint[own, own] = weights.T @ across
            joint[diagonal, diagonal] += variance
        gain = np.linalg.solve(joint[s, s], joint[s, h]).T
        return np.concatenate([mean[h] + gain @ (observed - mean[s]), np.diag(joint[h, h] - gain @ joint[s, h])])

    timing, answer = measure(work)
    return {"timing": timing, "answer": answer}
