#!/usr/bin/env node
// Starts the bundled program from the bytecode that the build left beside each of its files, which shortens start-up.
// Another version of Node rejects that bytecode, and compiles the source as usual.
const { existsSync, readFileSync } = require("node:fs");
const { createRequire, wrap } = require("node:module");
const { dirname } = require("node:path");
const { Script } = require("node:vm");

require.extensions[".cjs"] = (module, filename) => {
  const cachedData = existsSync(`${filename}.bytecode`) ? readFileSync(`${filename}.bytecode`) : undefined;
  const run = new Script(wrap(readFileSync(filename, "utf8")), { filename, cachedData }).runInThisContext();
  run(module.exports, createRequire(filename), module, filename, dirname(filename));
  // The bundler exports through getters, which would slow every call from one file into another. No export changes.
  module.exports = { ...module.exports };
};
require("./liftpgm-parts/main.cjs");
