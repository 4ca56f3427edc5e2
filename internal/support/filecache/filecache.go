// Package filecache remembers what was parsed from files for as long as they stay the same.
package filecache

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"
)

// tick exceeds the granularity of any file system's timestamps. A file that was younger than this
// when it was read can change again without its timestamp showing it.
const tick = 3 * time.Second

// A Cache holds one parsed value for each file. It is safe for concurrent use.
type Cache[T any] struct {
	limit int64
	parse func(name string, content []byte) (T, error)

	mu      sync.Mutex
	entries map[string]*entry[T]
}

type entry[T any] struct {
	settled fs.FileInfo // nil if only the content can tell whether the file has changed
	content []byte
	value   T
	err     error
}

// New returns a cache that refuses files of more than limit bytes.
func New[T any](limit int64, parse func(name string, content []byte) (T, error)) *Cache[T] {
	return &Cache[T]{limit: limit, parse: parse, entries: map[string]*entry[T]{}}
}

// Load returns the value of the file as it is now. An unchanged file usually costs one stat.
func (c *Cache[T]) Load(name string) (value T, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	info, err := os.Stat(name)
	if err != nil {
		return value, err
	}
	e := c.entries[name]
	if e != nil && e.settled != nil && same(e.settled, info) {
		return e.value, e.err
	}
	content, err := c.read(name, info.Size())
	if err != nil {
		return value, err
	}
	if e == nil || !bytes.Equal(e.content, content) {
		e = &entry[T]{content: content}
		e.value, e.err = c.parse(name, content)
		c.entries[name] = e
	}
	e.settled = nil
	// A pipe, as in -baseline=<(git show ...), can be read only once.
	if now.Sub(info.ModTime()) > tick || !info.Mode().IsRegular() {
		e.settled = info
	}
	return e.value, e.err
}

func same(a, b fs.FileInfo) bool {
	untouched := a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	return os.SameFile(a, b) && (untouched || !a.Mode().IsRegular())
}

func (c *Cache[T]) read(name string, size int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content bytes.Buffer
	if size <= c.limit { // the size of a pipe says nothing, so the reader needs a limit too
		content.Grow(int(size) + bytes.MinRead)
		size, err = content.ReadFrom(io.LimitReader(file, c.limit+1))
	}
	if size > c.limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, c.limit>>20)
	}
	return content.Bytes(), err
}
