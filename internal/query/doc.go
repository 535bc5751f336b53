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
// # Adding an operator
//
//  1. In operators.go, add its key to lookupOperator and write its parse method. An alias needs nothing more.
//  2. If it needs a new kind of node, declare that in ast.go and print it in printer.expr. If the node is a filter,
//     list it in DependsOn and isOneFilter; if it is a term, in onlyFilters.
//  3. Add rows to the table in parse_test.go, and the node to dump there.
//  4. Evaluate the node. A shard applies filters in shard/internal/job, and terms in shard/internal/search.
//     The router applies filters in router/internal/pinned. A search for query.Lang shows each place.
package query
