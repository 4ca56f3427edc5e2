package driver

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/perflint/perflint/internal/support/codec"
	"github.com/perflint/perflint/internal/support/diskcache"
)

// These bound what a store keeps in memory.
const (
	maxVolatileBytes = 32 << 20
	maxDigests       = 100_000
)

// A store is the cache. Whatever goes wrong with it is a miss.
type store struct {
	disk     diskcache.Cache     // empty if there is no folder for it
	volatile *memo[Hash, []byte] // entries that are not worth a file, or could not get one
	digests  *memo[Hash, Hash]   // of the entries on disk that were looked up
}

func openStore() *store {
	s := &store{volatile: newMemo[Hash, []byte](maxVolatileBytes), digests: newMemo[Hash, Hash](maxDigests)}
	if dir, err := cacheDir(); err == nil {
		s.disk = diskcache.Cache(dir)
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
	digest, ok := s.digests.get(key)
	if ok || s.disk == "" {
		return digest, ok
	}
	if digest, ok = s.disk.Digest(key); ok {
		s.digests.put(key, digest, 1)
	}
	return digest, ok
}

// get returns an entry that has passed its checksum, and its hash.
func (s *store) get(key Hash) (data []byte, digest Hash, ok bool) {
	if data, ok := s.volatile.get(key); ok || s.disk == "" {
		return data, Sum(data), ok
	}
	return s.disk.Get(key)
}

// load decodes an entry into value.
func (s *store) load(key Hash, value any) bool {
	data, _, ok := s.get(key)
	return ok && codec.Decode(data, value) == nil
}

// put saves an entry, for later processes too if it is durable.
func (s *store) put(key Hash, data []byte, durable bool) {
	s.digests.forget(key)
	if !durable || s.disk == "" || s.disk.Put(key, data) != nil {
		s.volatile.put(key, data, len(data))
	}
}

func (s *store) trim() {
	if s.disk != "" {
		s.disk.Trim()
	}
}

// keyOf hashes values that hold no pointers.
func keyOf(parts ...any) Hash {
	text := make([]byte, 0, 1024)
	for _, part := range parts {
		switch part := part.(type) {
		case Hash:
			text = append(text, part[:]...)
		case []Hash:
			text = binary.AppendUvarint(text, uint64(len(part)))
			for _, hash := range part {
				text = append(text, hash[:]...)
			}
		case bool:
			text = strconv.AppendBool(text, part)
		case string:
			text = appendString(text, part)
		case []string:
			text = binary.AppendUvarint(text, uint64(len(part)))
			for _, s := range part {
				text = appendString(text, s)
			}
		default:
			text = appendString(text, fmt.Sprintf("%#v", part))
		}
	}
	return Sum(text)
}

func appendString(text []byte, s string) []byte {
	return append(binary.AppendUvarint(text, uint64(len(s))), s...)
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
