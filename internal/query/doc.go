// Package query parses the query language into a tree, and prints the tree as it was understood.
//
// A query goes through these steps:
//
//	split.go      cuts the text into words, at the spaces outside quotes and /expressions/
//	parens.go     decides which parentheses group, as in (a OR b), and which are text, as in f(x)
//	token.go      turns the words into tokens
//	parse.go      parses AND, OR, NOT and groups into the nodes of ast.go
//	operators.go  parses each key:value operator
//	settings.go   applies case:, word: and in: to the terms of their group
//	print.go      turns the tree back into text
//
// For a query without hits, [Suggest] rewrites the text by the rules in the files named suggest.
//
// Shards and routers then evaluate its filters with [Passes].
//
// # Adding an operator
//
//  1. In operators.go, add its key to lookupOperator and write its parse method. An alias needs nothing more.
//  2. If it needs a new kind of node, declare that in ast.go and print it in printer.expr. If the node is a filter,
//     list it in DependsOn and isOneFilter, and in listKey if repeating it means "any of these", as with lang:.
//     If it is a term, list it in onlyFilters. A setting such as case: has no node: add it to settings.go,
//     to the terms that it changes, and to the printer.
//  3. Add rows to the table in parse_test.go, and the node to dump there.
//  4. Evaluate a filter in [Passes], and a term or a setting in shard/internal/search.
//  5. Add the key to the lists that users see: cmd/tine/internal/querycmd/complete.go, cmd/tine/search.go,
//     mcp/tools.go and web/templates/home.html under router/internal/front, and docs/queries.md.
//
// A router sends a query as text, and an older shard takes a key that it does not know for text to search for.
// So an operator is safe to use only once every shard has it, which is why shards are upgraded first.
package query
