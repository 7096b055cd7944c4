import { discreteAnswer, NormalAnswer, QueryError } from "@liftpgm/core";
import * as fc from "fast-check";
import { DOMParser } from "linkedom";
import { describe, expect, test } from "vitest";
import { thinBand } from "../src/bins";
import { groupAnswers } from "../src/groups";
import { plotHtml, plotSvg } from "../src/index";
import { splitSeries } from "../src/series-data";

const normal = (variable, mean, variance, more = {}) => new NormalAnswer({ variable, ...more }, mean, variance);
const coin = (variable, p) => discreteAnswer({ variable }, ["false", "true"], [1 - p, p]);
const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const select = (svg, selector) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll(selector)];
const texts = (svg, selector = "text") => select(svg, selector).map((element) => element.textContent);
const marks = (svg, mark) => select(svg, `g[aria-label="${mark}"] > *`);

const seriesColumns = (type, ...by) => [
  ...by.map((name) => ({ name, role: "argument", type: "text" })),
  { name: "time", role: "argument", type },
  ...["flow", "level", "slope"].map((name) => ({ name, role: "variable", type: "number" })),
];

describe("members", () => {
  test("have intervals of the level's width, from the standard deviation", () => {
    const answers = [normal("H(john)", 1, 4), normal("H(*)", 0, 0, { members: 1200 })];
    expect(texts(plotSvg({ answers }), "circle title")).toEqual([
      "H(john): 1 (-2.92 to 4.92)",
      "H(*), any of 1,200: 0 (0 to 0)",
    ]);
    expect(texts(plotSvg({ answers }, { level: 0.5 }), "circle title")[0]).toBe("H(john): 1 (-0.349 to 2.349)");
  });

  test("that are known exactly get an interval of no length", () => {
    const [rule] = marks(plotSvg({ answers: [normal("x", 45, 0)] }), "rule");
    expect(rule.getAttribute("x1")).toBe(rule.getAttribute("x2"));
  });

  test("say how many unnamed ones a bar stands for", () => {
    const answers = [{ ...coin("Sick(*)", 0.2), members: 98 }];
    expect(texts(plotSvg({ answers }))).toContain("Sick(*), any of 98 = true");
  });

  test("far from zero keep the digits that differ", () => {
    const answers = [normal("H(a)", 1e9 + 5, 1), normal("H(b)", 1e9, 1)];
    expect(texts(plotSvg({ answers }), "circle title")[0]).toBe("H(a): 1000000005 (1000000003.04 to 1000000006.96)");
  });

  test("by the thousand make a small picture", () => {
    const svg = plotSvg({ answers: times(20_000, (i) => normal(`H(p${i})`, Math.sin(i), 1)) });
    expect(texts(svg).join(" ")).toContain("20,000 answers");
    expect(svg.length).toBeLessThan(100_000);
  });

  test("with moments alone claim no interval", () => {
    const count = { variable: "count(Sick=true)", mean: 30, variance: 4, standardDeviation: 2 };
    expect(plotSvg({ answers: [count] })).toMatch(/± one standard deviation.*30 \(28 to 32\)/s);
  });
});

describe("a density", () => {
  test("uses the answer's own quantiles", () => {
    const exponential = {
      ...{ variable: "wait", mean: 1, variance: 1, standardDeviation: 1 },
      density: (x) => Math.exp(-x),
      quantile: (p) => -Math.log1p(-p),
    };
    const svg = plotSvg({ answers: [exponential] });
    expect(texts(svg).join(" ")).toContain("95% interval 0.02532 to 3.689");
    expect(marks(svg, "line")).toHaveLength(1);
  });

  test("gives way to a point at variance 0", () => {
    expect(marks(plotSvg({ answers: [normal("x", 2, 0)] }), "dot")).toHaveLength(1);
  });

  test("gives way to intervals for many lone terms", () => {
    expect(marks(plotSvg({ answers: times(10, (i) => normal(`x${i}`, i, 1)) }), "dot")).toHaveLength(10);
  });
});

describe("probabilities", () => {
  test("are bars in the declared order, as long as they are probable", () => {
    const svg = plotSvg({ answers: [discreteAnswer({ variable: "Grade" }, ["3", "1", "2"], [0.5, 0.125, 0.375])] });
    expect(texts(svg, "rect title")).toEqual(["Grade = 3", "Grade = 1", "Grade = 2"]);
    const widths = marks(svg, "bar").map((bar) => Number(bar.getAttribute("width")));
    expect(widths[0] / widths[1]).toBeCloseTo(4);
  });

  test("are never rounded to 0 or 1", () => {
    expect(texts(plotSvg({ answers: [coin("Epid", 1e-7)] }))).toEqual(expect.arrayContaining([">0.999", "1.0e-7"]));
  });

  test("of a table's rows are named by line, and stacked when many", () => {
    const table = { columns: {}, lines: times(100, (i) => i + 2) };
    const plotRows = (count) =>
      plotSvg({ tables: [{ table, rows: times(count, () => ({ answers: [coin("A", 0.2)] })) }] });
    expect(texts(plotRows(2), "rect title")[3]).toBe("line 3: A = true");
    expect(marks(plotRows(100), "area")).toHaveLength(2);
  });
});

describe("a series", () => {
  const columns = seriesColumns("number");
  const evidence = {
    columns: { time: times(50, (i) => 1900 + i), flow: times(50, (i) => (i === 7 ? null : 100 + i)) },
  };
  const curve = (name, offset) => times(50, (i) => normal(`${name}(${1900 + i})`, offset + i, 9));

  test("has a band, a line and its data, whatever the order of the answers", () => {
    const svg = plotSvg({ answers: curve("flow", 100) }, { columns, evidence });
    expect(["area", "line", "dot"].map((mark) => marks(svg, mark).length)).toEqual([1, 1, 49]);
    expect(texts(svg)).toContain("1920");
    expect(plotSvg({ answers: curve("flow", 100).reverse() }, { columns, evidence })).toBe(svg);
  });

  test("shows another variable's data only where it is on the same scale", () => {
    expect(plotSvg({ answers: curve("level", 100) }, { columns, evidence })).toContain("observed flow");
    expect(plotSvg({ answers: curve("slope", 0) }, { columns, evidence })).not.toContain("observed");
  });

  test("isn't joined across a long gap", () => {
    const svg = plotSvg({ answers: [...curve("level", 0), normal("level(2000)", 0, 1)] }, { columns });
    expect([marks(svg, "area").length, marks(svg, "rule").length]).toEqual([1, 1]);
  });

  test("is split by its `by` values, with dates in UTC from terms, tables and maps", () => {
    const answers = ['flow("a, b",2024-03-01)', "flow(c,2024-03-01T06:00)", "lead"].map((term) => normal(term, 0, 1));
    const table = { columns: { site: ["a, b", "c"], time: ["2024-02-01", "2024-02-02"], flow: [1, 2] } };
    const { continuous } = groupAnswers({ answers }, 0.9);
    const { series, rest } = splitSeries(continuous, seriesColumns("date", "site"), [
      table,
      { "flow(c,2024-02-03)": 3 },
    ]);
    expect(series.map(({ title, times, observed }) => [title, times, observed.get("flow")])).toEqual([
      ['flow("a, b")', [Date.UTC(2024, 2, 1)], { times: [Date.UTC(2024, 1, 1)], values: [1] }],
      ["flow(c)", [Date.UTC(2024, 2, 1, 6)], { times: [Date.UTC(2024, 1, 2), Date.UTC(2024, 1, 3)], values: [2, 3] }],
    ]);
    expect(rest.map(({ name }) => name)).toEqual(["lead"]);
  });

  test("keeps its extremes when it is thinned", async () => {
    await fc.assert(
      fc.property(fc.array(fc.integer(), { minLength: 1, maxLength: 300, size: "max" }), (means) => {
        const band = {
          xs: means.map((_, i) => i),
          means,
          lows: means.map((m) => m - 1),
          highs: means.map((m) => m + 1),
        };
        const points = thinBand(band, 25);
        expect(points.length).toBeLessThanOrEqual(24);
        expect(Math.max(...points.map(({ mean }) => mean))).toBe(Math.max(...means));
        expect(Math.min(...points.map(({ low }) => low))).toBe(Math.min(...means) - 1);
      }),
    );
  });
});

test("names stay text in SVG and HTML", () => {
  const name = '</title><script>alert("&")</script>\u0001';
  const result = { answers: [discreteAnswer({ variable: name }, [name], [1]), normal(`${name}2`, 0, 1)] };
  for (const text of [plotSvg(result, { title: name }), plotHtml(result, { title: name })]) {
    expect(text).not.toContain("<script");
    expect(text).toContain("&lt;script&gt;");
  }
  expect(plotSvg(result)).not.toContain("\u0001");
});

test("any finite answers give finite coordinates", async () => {
  const number = fc.double({ min: -1e100, max: 1e100, noNaN: true }).map((x) => (Math.abs(x) < 1e-200 ? 0 : x));
  const moments = fc.array(fc.tuple(number, number.map(Math.abs)), { minLength: 1, maxLength: 80, size: "max" });
  await fc.assert(
    fc.property(moments, fc.boolean(), (list, timed) => {
      const answers = list.map(([mean, variance], i) => normal(`level(${i})`, mean, variance));
      expect(plotSvg({ answers }, { columns: timed ? seriesColumns("number") : [] })).not.toMatch(/NaN|Infinity/);
    }),
    { numRuns: 60 },
  );
});

test("what is left out is said", () => {
  const answers = times(60, (i) => normal(`x${i >> 1}(m${i})`, i, 1));
  expect(texts(plotSvg({ answers }))).toContain("6 more not drawn");
});

test.each([[{ level: 95 }], [{ width: 10 }]])("the option %j is refused", (options) => {
  expect(() => plotSvg({ answers: [coin("A", 0.5)] }, options)).toThrow(QueryError);
});

test("a result without answers is refused", () => {
  expect(() => plotSvg({ answers: [] })).toThrow(/no answer to plot/);
});
