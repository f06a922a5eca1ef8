package git

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// cache keeps the most recently used objects within a budget of bytes.
type cache[K comparable, T any] struct {
	mu           sync.Mutex
	entries      *simplelru.LRU[K, sized[T]]
	used, budget int
}

type sized[T any] struct {
	value T
	size  int
}

// entryOverhead is about what a key and its place in the list cost.
const entryOverhead = 160

func newCache[K comparable, T any](budget int) *cache[K, T] {
	c := &cache[K, T]{budget: budget}
	// It fails only for a count below 1.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, evicted sized[T]) { c.used -= evicted.size })
	return c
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
	entry, ok := c.entries.Get(key)
	return entry.value, ok
}

func (c *cache[K, T]) put(key K, value T, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, sized[T]{value, size + entryOverhead})
	for c.used += size + entryOverhead; c.used > c.budget; {
		c.entries.RemoveOldest()
	}
}
