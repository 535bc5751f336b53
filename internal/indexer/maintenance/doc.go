// Package maintenance looks after a store that already has content. Compact rewrites slices, GC deletes what no
// retained generation names, Verify finds and marks damage, and Repair rewrites the slices that have marks.
package maintenance
