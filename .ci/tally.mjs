// Prints the closing line from vitest's JSON reports. Usage: tally.mjs FAILED_STEPS REPORT...
import { existsSync, readFileSync } from "node:fs";

const [failedSteps, ...files] = process.argv.slice(2);
const reports = files.filter(existsSync).map((file) => JSON.parse(readFileSync(file, "utf8")));
const total = (key) => reports.reduce((sum, report) => sum + report[key], 0);

// A step that failed without a failed test, such as the linter, counts as one failure.
const failed =
  total("numFailedTests") + Number(failedSteps) - reports.filter((report) => report.numFailedTests > 0).length;
const skipped = total("numPendingTests");
console.log(`${total("numPassedTests")} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`);
process.exitCode = failed > 0 ? 1 : 0;
