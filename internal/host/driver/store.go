package driver

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/cache"

	"github.com/perflint/perflint/internal/support/codec"
)

// These bound what a store keeps in memory.
const (
	maxVolatileBytes = 32 << 20
	maxDigests       = 100_000
)

// A store is the cache. Whatever goes wrong with it is a miss.
type store struct {
	disk     *cache.Cache        // nil if there is no usable folder
	volatile *memo[Hash, []byte] // entries that are not worth a file, or could not get one
	digests  *memo[Hash, Hash]   // of the entries on disk that were looked up
}

func openStore() *store {
	s := &store{volatile: newMemo[Hash, []byte](maxVolatileBytes), digests: newMemo[Hash, Hash](maxDigests)}
	if dir, err := cacheDir(); err == nil && os.MkdirAll(dir, 0o777) == nil {
		s.disk, _ = cache.Open(dir)
	}
	return s
}

func cacheDir() (string, error) {
	if dir := os.Getenv("PERFLINT_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "perflint"), err
}

// digest returns the hash of an entry without reading it.
func (s *store) digest(key Hash) (Hash, bool) {
	if data, ok := s.volatile.get(key); ok {
		return Sum(data), true
	}
	if digest, ok := s.digests.get(key); ok || s.disk == nil {
		return digest, ok
	}
	_, entry, err := s.disk.GetFile(key)
	if err != nil {
		return Hash{}, false
	}
	s.digests.put(key, entry.OutputID, 1)
	return entry.OutputID, true
}

// get returns an entry that has passed its checksum.
func (s *store) get(key Hash) ([]byte, bool) {
	if data, ok := s.volatile.get(key); ok || s.disk == nil {
		return data, ok
	}
	data, _, err := s.disk.GetBytes(key)
	return data, err == nil
}

// load decodes an entry into value.
func (s *store) load(key Hash, value any) bool {
	data, ok := s.get(key)
	return ok && codec.Decode(data, value) == nil
}

// mustDecode decodes part of an entry that has passed its checksum.
func mustDecode(data []byte, value any) {
	if err := codec.Decode(data, value); err != nil {
		panic(err)
	}
}

// put saves an entry, for later processes too if it is durable.
func (s *store) put(key Hash, data []byte, durable bool) {
	s.digests.forget(key)
	if !durable || s.disk == nil || s.disk.PutBytes(key, data) != nil {
		s.volatile.put(key, data, len(data))
	}
}

// trim removes, at most once a day, the entries that were not used for five days.
func (s *store) trim() {
	if s.disk != nil {
		_ = s.disk.Trim() // a cache that cannot be trimmed still works
	}
}

// keyOf hashes values that hold no pointers.
func keyOf(parts ...any) Hash {
	h := sha256.New()
	for _, part := range parts {
		switch part := part.(type) {
		case Hash:
			h.Write(part[:])
		case []Hash:
			fmt.Fprintln(h, len(part))
			for _, hash := range part {
				h.Write(hash[:])
			}
		default:
			fmt.Fprintf(h, "%#v\n", part)
		}
	}
	return Hash(h.Sum(nil))
}

var buildID = regexp.MustCompile(`[\w-]{20}(/[\w-]{20}){3}`)

// BinaryID identifies the running program. The linker puts a hash of it near its start, unless
// told not to.
var BinaryID = sync.OnceValue(func() string {
	name, _ := os.Executable()
	file, err := os.Open(name)
	if err != nil {
		return time.Now().String() // share entries with no other process
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 32<<10))
	if id := buildID.Find(start); id != nil {
		return string(id)
	}
	rest, _ := io.ReadAll(file)
	return fmt.Sprint(Sum(start), Sum(rest))
})
