package git

import "sync"

// cache keeps recently used objects within a budget of bytes. It holds two
// generations and drops the older when the newer is full, which approximates
// least-recently-used without a list.
type cache[K comparable, T any] struct {
	mu           sync.Mutex
	newer, older map[K]sized[T]
	used, budget int
}

type sized[T any] struct {
	value T
	size  int
}

// entryOverhead is about what a key and its slot cost.
const entryOverhead = 128

func newCache[K comparable, T any](budget int) *cache[K, T] {
	return &cache[K, T]{newer: map[K]sized[T]{}, budget: budget}
}

// get returns the cached value, or loads and keeps it. Errors are not kept.
func (c *cache[K, T]) get(key K, load func() (value T, size int, err error)) (T, error) {
	if value, ok := c.peek(key); ok {
		return value, nil
	}
	value, size, err := load()
	if err == nil {
		c.put(key, value, size)
	}
	return value, err
}

func (c *cache[K, T]) peek(key K) (T, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.newer[key]
	if !ok {
		entry, ok = c.older[key]
		if ok {
			c.keep(key, entry)
		}
	}
	return entry.value, ok
}

func (c *cache[K, T]) put(key K, value T, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keep(key, sized[T]{value, size + entryOverhead})
}

func (c *cache[K, T]) keep(key K, entry sized[T]) {
	c.used += entry.size
	if c.used > c.budget/2 {
		c.older, c.newer, c.used = c.newer, map[K]sized[T]{}, entry.size
	}
	c.newer[key] = entry
}
