// Package posting stores sets of small integers under keys, as roaring bitmaps, and evaluates boolean plans over them.
package posting
