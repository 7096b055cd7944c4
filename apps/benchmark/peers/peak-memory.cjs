// Preloaded into a command to report its peak resident memory, in bytes, on descriptor 3.
const { readFileSync, writeSync } = require("node:fs");

// On Linux, maxRSS starts from the size of the parent that forked the process; VmHWM doesn't.
const kilobytes = () =>
  process.platform === "linux"
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1])
    : process.resourceUsage().maxRSS;

process.on("exit", () => writeSync(3, String(1024 * kilobytes())));
