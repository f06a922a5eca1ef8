package git

import "sync"

// cache keeps recently used objects within a budget of bytes. It holds two
// generations and drops the older when the newer is full, which approximates
// least-recently-used without a list.
type cache[T any] struct {
	mu           sync.Mutex
	newer, older map[ID]sized[T]
	used, budget int
}

type sized[T any] struct {
	value T
	size  int
}

// entryOverhead is about what a key and its slot cost.
const entryOverhead = 128

func newCache[T any](budget int) *cache[T] {
	return &cache[T]{newer: map[ID]sized[T]{}, budget: budget}
}

// get returns the cached value, or loads and keeps it. Errors are not kept.
func (c *cache[T]) get(id ID, load func() (value T, size int, err error)) (T, error) {
	if value, ok := c.peek(id); ok {
		return value, nil
	}
	value, size, err := load()
	if err == nil {
		c.put(id, value, size)
	}
	return value, err
}

func (c *cache[T]) peek(id ID) (T, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.newer[id]
	if !ok {
		if entry, ok = c.older[id]; ok {
			c.keep(id, entry)
		}
	}
	return entry.value, ok
}

func (c *cache[T]) put(id ID, value T, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keep(id, sized[T]{value, size + entryOverhead})
}

func (c *cache[T]) keep(id ID, entry sized[T]) {
	if c.used += entry.size; c.used > c.budget/2 {
		c.older, c.newer, c.used = c.newer, map[ID]sized[T]{}, entry.size
	}
	c.newer[id] = entry
}
