"""Peers for Gaussian mixtures. The observed variables always come first."""

import warnings

import numpy as np


def shaped(weights, means, covariances):
    count = len(weights)
    size = len(means) // count
    return weights, means.reshape(count, size), covariances.reshape(count, size, size)


def numpy_query(weights, means, covariances, x, epsilon):
    """The pruned query, with all components in each call."""
    e = len(x)
    # Bordered by the residual, one factorisation also whitens it; numpy has no batched triangular solve.
    bordered = np.empty((len(weights), e + 1, e + 1))
    bordered[:, :e, :e] = covariances[:, :e, :e]
    bordered[:, e, :e] = bordered[:, :e, e] = x - means[:, :e]
    bordered[:, e, e] = 1e300
    factors = np.linalg.cholesky(bordered)
    z = factors[:, e, :e]
    scores = np.log(weights) - np.log(np.einsum("kii->ki", factors)[:, :e]).sum(1) - 0.5 * (z * z).sum(1)
    shares = np.exp(scores - scores.max())
    order = np.argsort(shares)
    kept = order[np.cumsum(shares[order]) > epsilon * shares.sum()]
    shares = shares[kept] / shares[kept].sum()
    gains = np.linalg.solve(factors[kept, :e, :e], covariances[kept, :e, e:])
    own = means[kept, e:] + np.einsum("kij,ki->kj", gains, z[kept])
    mean = shares @ own
    within = covariances[kept, e:, e:] - gains.transpose(0, 2, 1) @ gains
    return mean, np.tensordot(shares, within, 1) + (shares * (own - mean).T) @ (own - mean)


def query(x, epsilon, **model):
    from gmr import GMM

    weights, means, covariances = shaped(**model)
    gmm = GMM(len(weights), weights, means, covariances)
    timing, posterior = measure(lambda: gmm.condition(np.arange(len(x)), x))
    numpy_timing, (mean, _) = measure(lambda: numpy_query(weights, means, covariances, x, epsilon))
    return {
        "gmr": timing,
        "gmrMeans": posterior.priors @ posterior.means,
        "numpy": numpy_timing,
        "numpyMeans": mean,
    }


def whitenings(weights, means, covariances, e):
    """Matrices that take a row with a 1 appended to each component's whitened deviation, and the log constants."""
    inverses = np.linalg.inv(np.linalg.cholesky(covariances[:, :e, :e]))
    affine = np.concatenate([inverses, -inverses @ means[:, :e, None]], axis=2)
    return affine.reshape(-1, e + 1), np.log(weights) + np.log(np.einsum("kii->ki", inverses)).sum(1)


def shares_of(affine, constants, rows):
    """Components × rows, for rows in columns with a row of ones below."""
    z = (affine @ rows).reshape(len(constants), -1, rows.shape[1])
    scores = constants[:, None] - 0.5 * np.einsum("kir,kir->kr", z, z)
    shares = np.exp(np.maximum(scores - scores.max(0), -100))
    return shares / shares.sum(0)


def numpy_rows(weights, means, covariances, rows):
    """Means only, as gmr gives."""
    e, count = rows.shape
    affine, constants = whitenings(weights, means, covariances, e)
    slopes = np.linalg.solve(covariances[:, :e, :e], covariances[:, :e, e:]).transpose(0, 2, 1)
    lines = np.concatenate([slopes, means[:, e:, None] - slopes @ means[:, :e, None]], axis=2).reshape(len(weights), -1)
    ones = np.vstack([rows, np.ones(count)])
    result = np.empty((means.shape[1] - e, count))
    step = max(128, 2**17 // len(affine))
    for start in range(0, count, step):
        part = ones[:, start : start + step]
        blended = (lines.T @ shares_of(affine, constants, part)).reshape(-1, e + 1, part.shape[1])
        result[:, start : start + step] = np.einsum("qir,ir->qr", blended, part)
    return result


def rows(columns, observed, **model):
    from time import perf_counter

    from gmr import GMM

    weights, means, covariances = shaped(**model)
    columns = columns.reshape(observed, -1)
    table = np.ascontiguousarray(columns.T)
    gmm = GMM(len(weights), weights, means, covariances)

    def seconds_per_row(step):
        before = perf_counter()
        done = len(gmm.predict(np.arange(observed), table[:step]))
        return (perf_counter() - before) / done

    # gmr holds rows × components × variables at once, so it gets the rows in parts of the size that suits it best.
    step = min({min(len(table), 2**bits // (len(weights) * observed)) for bits in (21, 23, 25)}, key=seconds_per_row)
    timing, predicted = measure(
        lambda: np.vstack([gmm.predict(np.arange(observed), table[i : i + step]) for i in range(0, len(table), step)])
    )
    numpy_timing, by_hand = measure(lambda: numpy_rows(weights, means, covariances, columns))
    return {"gmr": timing, "gmrMeans": predicted[:, -1], "numpy": numpy_timing, "numpyMeans": by_hand[-1]}


def numpy_em(weights, means, covariances, columns):
    """One iteration, and the shares under its result, which the final likelihood needs."""
    size, count = columns.shape
    ones = np.vstack([columns, np.ones(count)])
    parts = [ones[:, start : start + 512] for start in range(0, count, 512)]
    before = whitenings(weights, means, covariances, size)
    sums = sum((shares_of(*before, part)[:, None] * part).reshape(-1, part.shape[1]) @ part.T for part in parts)
    sums = sums.reshape(len(weights), size + 1, size + 1)
    totals = sums[:, size, size]
    means = sums[:, size, :size] / totals[:, None]
    covariances = sums[:, :size, :size] / totals[:, None, None] - means[:, :, None] * means[:, None, :]
    after = whitenings(totals / count, means, covariances, size)
    for part in parts:
        shares_of(*after, part)
    return covariances


def em(columns, **model):
    from sklearn.mixture import GaussianMixture

    warnings.simplefilter("ignore")
    weights, means, covariances = shaped(**model)
    columns = columns.reshape(means.shape[1], -1)
    table = np.ascontiguousarray(columns.T)
    start = {"weights_init": weights, "means_init": means, "precisions_init": np.linalg.inv(covariances)}
    timing, fitted = measure(lambda: GaussianMixture(len(weights), max_iter=1, reg_covar=0, **start).fit(table))
    numpy_timing, by_hand = measure(lambda: numpy_em(weights, means, covariances, columns))
    return {
        "sklearn": timing,
        "sklearnCovariances": fitted.covariances_.ravel(),
        "numpy": numpy_timing,
        "numpyCovariances": by_hand.ravel(),
    }
