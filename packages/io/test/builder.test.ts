import fc from "fast-check";
import { expect, test } from "vitest";
import { TextBuilder } from "../src/output/builder";

const out = new TextBuilder();
const differing = (values) => values.filter((value) => out.number(value).take() !== String(value));

test("numbers are written as String writes them", () => {
  const scaled = fc.tuple(fc.integer(), fc.integer({ min: 1 }), fc.integer({ min: -9, max: 17 }));
  const number = fc.oneof(
    fc.double(),
    scaled.map(([a, b, power]) => (a / b) * 10 ** power),
    scaled.map(([a, , power]) => Number(`${a}e${power - 9}`)),
    scaled.map(([a, , power]) => a * 2 ** power),
  );
  expect(differing(fc.sample(number, 100_000))).toEqual([]);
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
