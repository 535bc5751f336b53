// Package compat has only a test, which stops compiling if a released Go name of package posting, router or shard
// is removed or changes its type. To rename one, keep the old name as a deprecated alias.
package compat
