kind: gaussian-process
version: 1
variable: co2
time: { start: 1958-03-29, step: week }
mean: 340
noise: 0.0945
kernel:
  sum:
    - linear: { variance: 0.001, offset: 1140, offsetVariance: 100 }
    - matern32: { variance: 1870, lengthscale: 9060 }
    - product:
        - periodic: { variance: 24600, lengthscale: 5.08, period: 52.1775, harmonics: 4 }
        - matern12: { variance: 1, lengthscale: 5270000 }
