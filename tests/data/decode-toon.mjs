// Each result is [first run, JSON, TOON].
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { decode } from "@toon-format/toon";

const results = JSON.parse(readFileSync(process.argv[2], "utf8"));
for (const [, json, toon] of results) deepStrictEqual(decode(toon), JSON.parse(json));
console.log(`${results.length} equal`);
