// Calls every tool through the official MCP SDK, by each entry of the client configuration that the manual writes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

type Entry = { url: string } | { command: string; args: string[] };
const entries: Entry[] = Object.values(JSON.parse(readFileSync(process.argv[2], "utf8")).mcpServers);
assert.equal(entries.length, 2);

const calls: Record<string, [Record<string, string | number | string[]>, string]> = {
  base: [{ repo: "vendor" }, "llvm-19: 2 files are the same"],
  calls: [{ symbol: "Type::getPointerElementType" }, "function added at lib/Vendor.cpp:3 [vendor]"],
  compare: [{ symbol: "added" }, "absent from [llvm-19]"],
  count: [{ q: "ref:getPointerElementType" }, "vendor: 3 in 3, of 3"],
  definition: [{ symbol: "getPointerElementType" }, "include/Type.h:2 [llvm-19 vendor]"],
  diagnostic: [{ text: "error: no such message" }, "Nothing found"],
  diff: [{ base: "llvm-19", repo: "vendor" }, "added lib/Vendor.cpp"],
  hierarchy: [{ symbol: "Type" }, "VectorType"],
  includes: [{ repo: "vendor", path: "include/Type.h" }, "lib/Vendor.cpp:1"],
  link: [{ repo: "vendor", path: "include/Type.h" }, "no code host is known"],
  list_repos: [{}, "vendor: 3 files"],
  outline: [{ repo: "vendor", path: "include/Type.h" }, "Type"],
  patch: [{ diff: "--- a/lib/Gone.cpp\n+++ b/lib/Gone.cpp\n@@ -1 +1 @@\n-int gone;\n+long gone;\n" }, "inapplicable in llvm-19 vendor"],
  port: [{ repo: "vendor", onto: "llvm-19" }, "vendor from llvm-19 to llvm-19"],
  read_file: [{ repo: "vendor", path: "include/Type.h", from: 4 }, "4: };"],
  rebase: [{ repo: "vendor", onto: "llvm-19" }, "1 clean"],
  record: [{ symbol: "NoSuchRecord" }, "Nothing found"],
  references: [{ symbol: "Type::getPointerElementType", role: ["reference"] }, "lib/Vendor.cpp [vendor]"],
  resolution: [{}, "do not resolve"],
  search: [{ q: "will not do" }, "2: // This needs"],
};

// The manual's repos are plain directories.
const needHistory: Record<string, Record<string, string>> = {
  blame: { repo: "vendor", path: "include/Type.h" },
  commit: { commit: "abc1234" },
  log: { repo: "vendor" },
};

for (const entry of entries) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect("url" in entry ? new StreamableHTTPClientTransport(new URL(entry.url)) : new StdioClientTransport(entry));
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys({ ...calls, ...needHistory }).sort());
  for (const [name, [given, wanted]] of Object.entries(calls)) {
    const { content, isError } = CallToolResultSchema.parse(await client.callTool({ name, arguments: given }));
    assert.ok(!isError && content[0].type === "text" && content[0].text.includes(wanted), `${name}: ${JSON.stringify(content)}`);
  }
  for (const [name, given] of Object.entries(needHistory)) {
    const { content, isError } = CallToolResultSchema.parse(await client.callTool({ name, arguments: given }));
    assert.ok(isError && JSON.stringify(content).includes("--history"), `${name}: ${JSON.stringify(content)}`);
  }
  assert.ok((await client.callTool({ name: "search", arguments: { q: "a OR" } })).isError);
  await client.close();
}
