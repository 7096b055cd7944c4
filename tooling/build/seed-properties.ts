import * as fc from "fast-check";

// Property tests see the same cases in every run; SEED=n explores others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
