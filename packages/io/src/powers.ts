/** The powers of ten that a double holds exactly. */
export const POWERS_OF_TEN: Float64Array = /* @__PURE__ */ Float64Array.from({ length: 23 }, (_, n) =>
  Number(`1e${n}`),
);
