// Asks every route through types that openapi-typescript has generated from the server's description.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

const client = createClient<paths>({ baseUrl: process.env.TINE_SERVER });
const repo = "vendor";
const header = "include/Type.h";

async function ok<T>(call: Promise<{ data?: T; error?: components["schemas"]["ProblemDocument"] }>): Promise<T> {
  const { data, error } = await call;
  assert.ok(data !== undefined, error?.detail);
  return data;
}

async function page(cursor?: string) {
  const query = { q: "getPointerElementType", sort: "path", limit: 2, cursor } as const;
  const answer = await ok(client.GET("/api/v1/search", { params: { query } }));
  assert.ok("files" in answer);
  return answer;
}

const first = await page();
const second = await page(first.next);
assert.deepEqual([...first.files, ...second.files].map((file) => file.path), [header, "lib/Old.cpp", "lib/Vendor.cpp"]);
assert.deepEqual(first.files[0].lines[0].ranges, [[8, 29]]);
assert.equal(second.next, undefined);

const counts = await ok(client.POST("/api/v1/count", { body: { q: "ref:getPointerElementType" } }));
assert.deepEqual(counts.repos.map((count) => count.lines), [2, 3]);

const symbol = "Type::getScalarType";
const references = await ok(client.POST("/api/v1/references", { body: { symbol, role: ["definition"] } }));
assert.ok("files" in references && references.files[0].path === header);
const definitions = await ok(client.GET("/api/v1/definition", { params: { query: { symbol } } }));
assert.equal(definitions.symbols[0].line, 3);
const hierarchy = await ok(client.GET("/api/v1/hierarchy", { params: { query: { symbol } } }));
assert.equal(hierarchy.overridden_by[0].name, "VectorType::getScalarType");
const outline = await ok(client.GET("/api/v1/outline", { params: { query: { repo, path: header } } }));
assert.equal(outline.symbols[0].name, "Type");
const suggestions = await ok(client.GET("/api/v1/suggest", { params: { query: { prefix: "vec" } } }));
assert.equal(suggestions.names[0].name, "VectorType");

const comparison = await ok(client.GET("/api/v1/compare", { params: { query: { symbol: "added" } } }));
assert.deepEqual(comparison.absent, ["llvm-19"]);
const diff = await ok(client.GET("/api/v1/diff", { params: { query: { base: "llvm-19", repo } } }));
assert.ok("files" in diff && diff.files[0].status === "added");

const text = await ok(client.GET("/api/v1/file", { params: { query: { repo, path: header, to: 1 } }, parseAs: "text" }));
assert.equal(text, "struct Type {\n");
const tree = await ok(client.GET("/api/v1/tree", { params: { query: { repo } } }));
assert.deepEqual(tree.entries.map((entry) => entry.name), ["include", "lib"]);
const versions = await ok(client.GET("/api/v1/versions", { params: { query: { path: "Type.h" } } }));
assert.deepEqual(versions.files[0].repos, ["llvm-19", repo]);
assert.equal((await ok(client.GET("/api/v1/repos"))).repos.length, 2);
assert.deepEqual((await ok(client.GET("/api/v1/skipped", { params: { query: { repo } } }))).files, []);
assert.equal((await ok(client.GET("/api/v1/status"))).nodes.length, 4);

const log = await client.GET("/api/v1/log", { params: { query: { repo } } });
assert.equal(log.error?.type, "urn:tine:problem:not-found");

const { error } = await client.GET("/api/v1/search", { params: { query: { q: "a OR" } } });
assert.equal(error?.type, "urn:tine:problem:bad-query");
