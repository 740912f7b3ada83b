// A registry of the kit-VERSION.tgz files in the current folder.
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";

const server = createServer((request, response) => {
  const files = readdirSync(".").sort();
  if (files.includes(request.url.slice(1))) return response.end(readFileSync(request.url.slice(1)));
  const versions = files.map((file) => ({ name: "kit", version: file.slice(4, -4), dist: { tarball: `http://${request.headers.host}/${file}` } }));
  const byNumber = Object.fromEntries(versions.map((one) => [one.version, one]));
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ name: "kit", "dist-tags": { latest: versions.at(-1).version }, versions: byNumber }));
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
