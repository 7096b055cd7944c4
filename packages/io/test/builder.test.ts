import * as fc from "fast-check";
import { expect, test } from "vitest";
import { TextBuilder } from "../src/output/builder";

const out = new TextBuilder();
const differing = (values) => values.filter((value) => out.number(value).take() !== String(value));

test("numbers are written as String writes them", async () => {
  const scaled = fc.tuple(fc.integer(), fc.integer({ min: 1 }), fc.integer({ min: -9, max: 17 }));
  const number = fc.oneof(
    fc.double(),
    fc.maxSafeInteger(),
    fc.integer(),
    scaled.map(([a, b, power]) => (a / b) * 10 ** power),
    scaled.map(([a, , power]) => Number(`${a}e${power - 9}`)),
    scaled.map(([a, , power]) => a * 2 ** power),
  );
  expect(differing(await fc.sample(number, 100_000))).toEqual([]);
});

test("so are the powers of 2 and 10 and their neighbours", () => {
  const powers = Array.from({ length: 90 }, (_, i) => [2 ** (i - 30), Number(`1e${i - 30}`)]).flat();
  const steps = [-3, -2, -1, 0, 1, 2, 3].map((count) => 1 + count * 2 ** -53);
  expect(differing(powers.flatMap((power) => steps.map((step) => power * step)))).toEqual([]);
});

test("any text comes back whole", () => {
  const long = "\uFEFFZürich 🙂".repeat(50_000);
  expect(out.text(long).text("!").take()).toBe(`${long}!`);
});

test("rounded numbers are within half a unit, and fill their width", async () => {
  const value = fc.double({ min: -1e12, max: 1e12, noNaN: true });
  const plain = fc.integer({ min: -1e7, max: 1e7 }).map((n) => n / 977);
  await fc.assert(
    fc.property(fc.oneof(value, plain), fc.nat(12), (x, decimals) => {
      const text = out.fixed(x, decimals, 30).take();
      expect(text).toHaveLength(30);
      expect(text).toMatch(new RegExp(`^ +-?(0|[1-9]\\d*)${decimals > 0 ? `\\.\\d{${decimals}}` : ""}$`));
      expect(Math.abs(Number(text) - x)).toBeLessThanOrEqual(0.5 * 10 ** -decimals + 1e-15 * Math.abs(x));
    }),
    { numRuns: 1000 },
  );
  expect(out.fixed(-0.004, 2).take()).toBe("0.00");
});
