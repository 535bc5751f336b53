// Package maintenance looks after a store that already has content. Compact rewrites slices, GC deletes what no
// retained generation names, and a Maintainer does both as they become due. Upgrade rewrites a store in the current
// format. Verify finds and marks damage, and Repair rewrites the slices that have marks.
package maintenance
