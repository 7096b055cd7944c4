suppressPackageStartupMessages(library(lme4))

# Without the Hessian that lmer computes only to check its own convergence.
fit_file <- function(file, formula) {
  lmer(as.formula(formula), data.table::fread(file), REML = FALSE, control = lmerControl(calc.derivs = FALSE))
}

fit <- function(file, formula) {
  result <- measure(function() fit_file(file, formula))
  model <- result$value
  list(timing = result$timing, logLikelihood = as.numeric(logLik(model)), residual = sigma(model)^2)
}

variances <- function(file, formula) {
  model <- fit_file(file, formula)
  data <- data.table::fread(file)
  fitted <- lmerControl(optimizer = NULL, calc.derivs = FALSE)
  result <- measure(function() {
    ranef(lmer(as.formula(formula), data, REML = FALSE, start = getME(model, "theta"), control = fitted), condVar = TRUE)
  })
  list(
    timing = result$timing,
    intercept = fixef(model)[[1]],
    variances = c(lapply(VarCorr(model), as.numeric), y = sigma(model)^2),
    members = lapply(result$value, rownames),
    conditional = lapply(result$value, function(effects) as.numeric(attr(effects, "postVar")))
  )
}
