"""statsmodels, celerite2 and scikit-learn on the time-series jobs."""

import numpy as np

# Answers at every time are compared at this many of them.
COMPARED = 200


def thinned(rows):
    rows = np.atleast_2d(rows)
    return rows[:, :: max(1, rows.shape[1] // COMPARED)].ravel()


def state_space(y, transition, loading, stateVariance, initialVariance, noise):
    from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV, KalmanSmoother

    n = len(loading)

    def bound():
        model = KalmanSmoother(k_endog=1, k_states=n)
        model.bind(y)
        model["design"] = loading.reshape(1, n)
        model["obs_cov"] = [[float(noise)]]
        model["transition"] = transition.reshape(n, n)
        model["selection"] = np.eye(n)
        model["state_cov"] = stateVariance * np.eye(n)
        model.initialize_known(np.zeros(n), initialVariance * np.eye(n))
        return model

    # The model is bound once, outside the timing, so that statsmodels keeps its buffers.
    model = bound()
    likelihood, value = measure(model.loglike)
    model = bound()
    smoothing, result = measure(lambda: model.smooth(smoother_output=SMOOTHER_STATE | SMOOTHER_STATE_COV))
    variances = np.einsum("iit->it", result.smoothed_state_cov)
    return {
        "likelihood": likelihood,
        "smoothing": smoothing,
        "logLikelihood": value,
        "moments": np.concatenate([thinned(result.smoothed_state), thinned(variances)]),
    }


def smooth_components(y, variances, initialVariance, **structure):
    from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV
    from statsmodels.tsa.statespace.structural import UnobservedComponents

    model = UnobservedComponents(y, **structure)
    model.ssm.initialize_known(np.zeros(model.k_states), initialVariance * np.eye(model.k_states))
    model.ssm.smoother_output = SMOOTHER_STATE | SMOOTHER_STATE_COV
    result = model.smooth(variances, return_ssm=True)
    return result.smoothed_state[0], result.smoothed_state_cov[0, 0]


def local_level_file(file, variances, initialVariance):
    import pandas as pd
    import statsmodels.tsa.statespace.structural  # Start-up is not timed.

    def work():
        return smooth_components(pd.read_csv(file)["y"].to_numpy(), variances, initialVariance, level="llevel")

    timing, (mean, variance) = measure(work)
    return {"timing": timing, "moments": np.concatenate([thinned(mean), thinned(variance)])}


def seasonal(y, seasons, variances, initialVariance):
    timing, (mean, variance) = measure(
        lambda: smooth_components(y, variances, initialVariance, level="lltrend", freq_seasonal=seasons)
    )
    return {"timing": timing, "moments": np.concatenate([thinned(mean), thinned(variance)])}


def celerite_process(terms, time, noise):
    import celerite2

    def term(kind, variance, lengthscale):
        if kind == "matern12":
            return celerite2.terms.RealTerm(a=variance, c=1 / lengthscale)
        # celerite2 only approaches this kernel, as eps goes to 0.
        return celerite2.terms.Matern32Term(sigma=np.sqrt(variance), rho=lengthscale, eps=1e-5)

    first, *rest = [term(**parameters) for parameters in terms]
    return celerite2.GaussianProcess(sum(rest, first), t=time, diag=noise)


def celerite_likelihood(terms, time, y, noise):
    timing, value = measure(lambda: celerite_process(terms, time, noise).log_likelihood(y))
    return {"timing": timing, "answer": [value]}


def celerite_variances(terms, time, y, noise, asked):
    def work():
        process = celerite_process(terms, time, noise)
        # All at once, the cross-covariances would take several gigabytes.
        parts = [process.predict(y, t=part, return_var=True) for part in np.array_split(asked, len(asked) // 50)]
        return np.concatenate(parts, axis=1).ravel()

    timing, value = measure(work)
    return {"timing": timing, "answer": value}


def dense_likelihood(time, y, noise, terms):
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF, Matern

    kinds = {"squaredExponential": RBF, "matern12": lambda lengthscale: Matern(lengthscale, nu=0.5)}
    first, *rest = [term["variance"] * kinds[term["kind"]](term["lengthscale"]) for term in terms]
    regressor = GaussianProcessRegressor(sum(rest, first), alpha=noise, optimizer=None)
    timing, value = measure(lambda: regressor.fit(time[:, None], y).log_marginal_likelihood_value_)
    return {"timing": timing, "answer": [value]}
