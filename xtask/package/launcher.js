#!/usr/bin/env node
// Starts the binary from the package that npm chose for this system.
"use strict";

const { spawn } = require("node:child_process");

/** @returns {string} */
function findBinary() {
  const name = `flicker-agent-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/bin/flicker`);
  } catch {
    console.error(`error: the package ${name} is not installed`);
    console.error("hint: install optional dependencies too; on Windows, use WSL");
    process.exit(1);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });

// A terminal sends Ctrl-C to both processes, and Flicker decides when to end.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => child.kill("SIGTERM"));

child.on("error", (error) => {
  console.error(`error: cannot start flicker: ${error.message}`);
  process.exit(1);
});
child.on("exit", (code, signal) => {
  process.exit(signal ? 128 + require("node:os").constants.signals[signal] : code);
});
