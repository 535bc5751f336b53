package lru

import (
	"strings"
	"sync"
	"testing"
)

func TestEviction(t *testing.T) {
	for _, test := range []struct {
		name string
		do   func(c *Cache[string, int])
		want string
	}{
		{"an exact fit evicts nothing", func(c *Cache[string, int]) { c.Add("d", 0, 1) }, "a b c d"},
		{"the oldest goes first", func(c *Cache[string, int]) { c.Add("d", 0, 2) }, "b c d"},
		{"a large entry evicts several", func(c *Cache[string, int]) { c.Add("d", 0, 7) }, "c d"},
		{"an entry that cannot fit evicts nothing", func(c *Cache[string, int]) { c.Add("d", 0, 11) }, "a b c"},
		{"replacing frees the old cost", func(c *Cache[string, int]) { c.Add("b", 0, 4) }, "a b c"},
		{"a replaced value is never stale", func(c *Cache[string, int]) { c.Add("b", 0, 11) }, "a c"},
		{"Get counts as a use", func(c *Cache[string, int]) {
			c.Get("a")
			c.Add("d", 0, 2)
		}, "a c d"},
		{"Remove frees the cost", func(c *Cache[string, int]) {
			c.Remove("c")
			c.Add("d", 0, 4)
		}, "a b d"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := New[string, int](10)
			for _, key := range []string{"a", "b", "c"} {
				c.Add(key, 0, 3)
			}
			test.do(c)
			var kept []string
			for _, key := range []string{"a", "b", "c", "d"} {
				if _, ok := c.Get(key); ok {
					kept = append(kept, key)
				}
			}
			if got := strings.Join(kept, " "); got != test.want {
				t.Errorf("kept %q, want %q", got, test.want)
			}
		})
	}
}

func TestConcurrentUse(t *testing.T) {
	c := New[int, int](20)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 1000 {
				key := i % 30
				c.Add(key, -key, 2)
				if value, ok := c.Get(key); ok && value != -key {
					t.Errorf("key %d has the value %d", key, value)
				}
			}
		})
	}
	group.Wait()
	if c.cost != 20 || c.entries.Len() != 10 {
		t.Errorf("%d entries cost %d, want 10 that cost 20", c.entries.Len(), c.cost)
	}
}
