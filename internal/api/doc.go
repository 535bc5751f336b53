// Package api defines the requests that a router serves and the JSON of its responses.
// The HTTP routes, the MCP tools, the web pages and the command line all share them.
//
// # Adding a route
//
// The route "count" is a small one to copy. Three steps serve a route over HTTP:
//
//  1. In this package, add a request type that embeds [At], a response type, and a method of [Service].
//  2. In router/internal/engine, implement the method.
//  3. In router/internal/front/httpapi/routes.go, add a line that names the route and the method.
//
// If the response has [Stats], or any other figure about the whole store, also override the method in
// router/internal/access/redact.go. Otherwise it reaches callers with a restricted token unchanged.
//
// The rest are optional:
//
//  4. For Go callers, add a method of the same name in internal/api/client/routes.go.
//  5. For a command, copy cmd/tine/count.go and list it in cmd/tine/root.go. It needs step 4.
//  6. For an MCP tool, add it in router/internal/front/mcp/tools.go, and the method to the Service there.
//     It needs step 4.
//
// A request's struct tags are the only definition of its parameters: "query" and "json" give the name, and "doc" the
// help text. URL parsing, the OpenAPI description, the command's flags and the tool's schema are derived from them.
// A list that can be long embeds [ListPaging] in its request and [Continuation] in its response. The command line
// then follows its cursors, and a tool says how to.
// A route whose parameters may be too long for a URL also goes in [AcceptsPost].
//
// The tests of package router call every route and tool with random arguments, and check the responses against the
// OpenAPI description and a token's scope. They fail on a new parameter name until drawValue has values for it.
package api
