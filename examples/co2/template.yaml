kind: gaussian-process
version: 1
variable: co2
time: { start: 1958-03-29, step: week }
mean: 340
noise: { fit: 0.1 }
kernel:
  sum:
    - linear: { variance: 0.001, offset: 1140, offsetVariance: 100 }
    - matern32: { variance: { fit: 10 }, lengthscale: { fit: 500 } }
    - product:
        - periodic: { variance: { fit: 10 }, lengthscale: 1.5, period: 52.1775, harmonics: 4 }
        - matern12: { variance: 1, lengthscale: 100000 }
    - matern12: { variance: { fit: 0.2 }, lengthscale: 4 }
