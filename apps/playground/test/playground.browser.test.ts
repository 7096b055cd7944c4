import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import examples from "../examples.json";
import { buildSite } from "../src/build/site";
import { launchChromium } from "./chromium";

const folder = mkdtempSync(join(tmpdir(), "playground-"));
let browser: Browser;
let page: Page;
let complaints: string[];

beforeAll(async () => {
  await buildSite(folder);
  browser = await launchChromium();
});
afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});
beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || complaints.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "index.html")).href);
});
afterEach(async () => {
  await page.close();
  expect(complaints).toEqual([]);
});

const settled = () => page.waitForSelector('#results[aria-busy="false"]', { state: "attached" });
const textOf = async (id) => {
  await settled();
  return page.textContent(`#${id}`);
};

const drop = (files) =>
  page.evaluate((entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, Object.entries(files));

async function open(name, text, query) {
  await page.setInputFiles("#open-model-input", { name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await expect.poll(() => page.inputValue("#model")).toBe(text);
  await page.fill("#query", query);
  await settled();
}

const EPIDEMIC = `kind: parfactor-model
version: 1
domains: { Person: 10 }
variables: { Sick(Person): [false, true] }
selectors: { Masks: { values: [false, true] } }
factors:
  - { over: Sick(X), when: Masks = false, table: [0.75, 0.25] }
  - { over: Sick(X), when: Masks = true, table: [0.875, 0.125] }
`;

const HEIGHTS = `kind: gaussian-network
version: 1
domains: { P: observed }
variables:
  x(P): { variance: 1 }
  y(P): { variance: 1, parents: { x: 1 } }
`;

test.each(examples.map(({ title }) => title))("the example %s shows answers, plot and plan", async (label) => {
  await page.selectOption("#example", { label });
  expect(await textOf("error")).toBe("");
  expect(await textOf("answers")).toMatch(/\d\.\d/);
  expect(await textOf("plan")).toMatch(/^method: /);
  await expect.poll(() => page.$eval("#plot", (image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
});

test("the keyboard flips a selector and takes the population to a billion", async () => {
  await open("m.yaml", EPIDEMIC, "count(Sick=true)");
  expect(await textOf("error")).toContain("Masks");
  await page.focus("#example");
  for (const key of ["Tab", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  expect(await textOf("answers")).toMatch(/count\(Sick=true\) +2\.50/);
  await page.keyboard.press("ArrowDown");
  expect(await textOf("answers")).toMatch(/count\(Sick=true\) +1\.25/);
  for (const key of ["Shift+Tab", "End"]) await page.keyboard.press(key);
  expect(await textOf("answers")).toMatch(/count\(Sick=true\) +125000000 /);
  expect(await page.inputValue("#model")).toContain("Person: 1000000000 }");
  expect(await textOf("plan")).toContain("1,000,000,00");
});

test("a dropped CSV is evidence, and its names stay text", async () => {
  await open("m.yaml", HEIGHTS, "x(*)");
  await drop({ "<i>.csv": "P;y;<u>\r\n<img src=x>;3,0;a\r\n" });
  await expect.poll(() => textOf("answers")).toMatch(/x\(<img src=x>\) +1\.5000 +0\.7071/);
  expect(await textOf("notes")).toContain('<i>.csv: ignored column: "<u>"');
  expect(await page.locator("i, u, img:not(#plot)").count()).toBe(0);
  await page.getByRole("button", { name: "Remove <i>.csv" }).click();
  expect(await textOf("answers")).not.toContain("img");
});

test("a dropped model of another tool is read by its extension", async () => {
  await drop({ "m.bif": "variable a { type discrete [2] { u, v }; } probability (a) { table 0.125, 0.875; }" });
  await expect.poll(() => page.inputValue("#format")).toBe("bif");
  await page.fill("#query", "a");
  expect(await textOf("answers")).toMatch(/v +0\.875/);
});

test("an error replaces the answers and leads to its place", async () => {
  await page.fill("#model", HEIGHTS.replace("parents", "parnets"));
  expect(await textOf("error")).toMatch(/line 6, column \d+.*did you mean "parents"/);
  expect(await page.isVisible("#plot")).toBe(false);
  await page.getByRole("button", { name: "Go to line 6" }).click();
  expect(await page.evaluate(() => String(getSelection()))).toMatch(/^parnets/);
});

test("a long job can be stopped, and is superseded by the next", async () => {
  const kernel = "kernel: { squaredExponential: { variance: { fit: 1 }, lengthscale: { fit: 900 } } }";
  const slow = `kind: gaussian-process\nversion: 1\nvariable: y\nnoise: { fit: 1 }\n${kernel}\n`;
  const rows = Array.from({ length: 3000 }, (_, i) => `${i + Math.sin(i) / 3},${Math.sin(i / 500) + Math.sin(i * i)}`);
  const startSlowJob = async () => {
    await drop({ "slow.yaml": slow, "slow.csv": `time,y\n${rows.join("\n")}` });
    await page.getByText("slow.csv", { exact: true }).waitFor();
    await page.waitForTimeout(500);
    expect(await page.textContent("#status")).toBe("Computing…");
  };
  await startSlowJob();
  await page.click("#stop");
  expect(await textOf("status")).toBe("Stopped");
  await startSlowJob();
  const worker = page.workers().at(-1);
  await page.selectOption("#example", { index: 0 });
  expect(await textOf("answers")).toContain(examples[0].query[0].split("(")[0]);
  await expect.poll(() => page.workers()).not.toContain(worker);
});

test("a narrow screen needs no sideways scrolling", async () => {
  await page.setViewportSize({ width: 340, height: 700 });
  await page.reload();
  expect(await textOf("status")).toMatch(/^Answered/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);
});
