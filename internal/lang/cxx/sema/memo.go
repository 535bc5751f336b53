package sema

// A memo keeps results with their confidence, which then applies to every answer that uses them.
type memo[K comparable, V any] map[K]*result[V]

type result[V any] struct {
	value      V
	confidence Confidence
}

// get returns onCycle to a computation that needs its own result.
func (m *memo[K, V]) get(u *unit, key K, onCycle V, compute func() V) V {
	r := (*m)[key]
	if r == nil {
		if !u.enter() {
			return onCycle
		}
		defer u.leave()
		if *m == nil {
			*m = memo[K, V]{}
		}
		r = &result[V]{value: onCycle}
		(*m)[key] = r
		outer := u.expansion
		u.expansion = nil
		r.confidence = u.aside(func() { r.value = compute() })
		u.expansion = outer
		if u.effort > maxEffort {
			// The next use has its own allowance, and may get further.
			delete(*m, key)
		}
	}
	u.lower(r.confidence)
	return r.value
}
