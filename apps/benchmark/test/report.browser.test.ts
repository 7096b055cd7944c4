import { afterAll, expect, test } from "vitest";
import { launchChromium } from "../../playground/test/chromium";
import { finishedRow, unfinishedRow } from "../src/harness/row";
import { summarise } from "../src/harness/timing";
import { reportPage } from "../src/report/page";

const browser = await launchChromium();
afterAll(() => browser.close());

const job = (name) => ({ name, work: "a made-up job", baseline: "peer", target: 2, sizeLabel: "members" });
const part = (size, ours, baseline) => ({
  label: `<script>n = ${size}</script>`,
  size,
  ours: summarise([ours]),
  baseline: summarise([baseline]),
  agreement: { difference: 0, tolerance: 1e-8 },
});
const rows = [
  finishedRow(job("win"), [part(10, 1e-3, 1e-2), part(1000, 2e-3, 1)], { peer: "1.2.3" }),
  finishedRow(job("loss"), [part(10, 4, 1)], {}),
  unfinishedRow(job("absent"), "skipped", "not installed: lme4"),
];

test("the report shows wins, losses, skips and plots, and loads nothing else", async () => {
  const page = await browser.newPage();
  const events = [];
  page.on("request", (request) => events.push(request.url())).on("pageerror", (error) => events.push(error));
  await page.setContent(reportPage({ date: "2027-01-01", seed: 1, full: true, machine: { node: "20" }, rows }));

  expect(await page.locator("h3").allInnerTexts()).toEqual(["win: met", "loss: missed", "absent: skipped"]);
  const losses = page.locator("h2:text('Where something else is faster') + div td");
  expect(await losses.allInnerTexts()).toEqual(["loss", "<script>n = 10</script>", "peer", "4×"]);
  expect(await page.locator("#win p").innerText()).toContain("peer 1.2.3");
  expect(await page.locator("#win svg circle").count()).toBe(4);
  expect((await page.locator("#win svg").boundingBox()).height).toBeGreaterThan(200);
  expect(await page.locator("script").count()).toBe(0);
  expect(events).toEqual([]);
});
