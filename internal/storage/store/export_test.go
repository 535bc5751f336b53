package store

import "time"

// SetPatience changes for how long a bucket waits for a busy server.
func SetPatience(s Store, total time.Duration) { s.(*bucket).backoff.total = total }
