// Package enginetest holds the tests of indexing, shards and the router's engine together.
//
// Their oracle is a plain scan that shares no code with the product.
package enginetest
