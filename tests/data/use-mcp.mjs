import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const client = new Client({ name: "test", version: "1" });
const requestInit = { headers: { Authorization: `Bearer ${process.env.KEY}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(process.argv[2]), { requestInit }));
assert.deepEqual(Object.keys(client.getServerCapabilities()), ["tools"]);

const calls = [
  ["publish", { kind: "rule", name: "style", body: "# Style\nBe brief." }, "Published rule/style v1"],
  ["add_note", { entry: "style", kind: "agent-run", body: "It went well." }, "Added a note"],
  ["search", { query: "style" }, "rule/style"],
  ["read", { entry: "style" }, "It went well."],
  ["effective", { project: "shop" }, "mcp/everything"],
];
const { tools } = await client.listTools();
assert.deepEqual(tools.map((tool) => tool.name).sort(), calls.map(([name]) => name).sort());
assert(JSON.stringify(tools).length / 4 < 1000);
for (const [name, given, expected] of calls) {
  const result = await client.callTool({ name, arguments: given });
  assert(!result.isError && result.content[0].text.includes(expected), JSON.stringify(result));
}
assert((await client.callTool({ name: "read", arguments: { entry: "gone" } })).isError);
await client.close();
console.log(`used ${calls.length} tools`);
