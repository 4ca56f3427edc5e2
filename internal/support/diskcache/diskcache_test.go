package diskcache

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPutReplaces(t *testing.T) {
	c := Cache(filepath.Join(t.TempDir(), "new"))
	for _, want := range []string{"first", "a longer one", "short", ""} {
		must(t, c.Put(Hash{1}, []byte(want)))
		data, digest, ok := c.Get(Hash{1})
		alone, _ := c.Digest(Hash{1})
		if !ok || string(data) != want || digest != sha256.Sum256(data) || alone != digest {
			t.Errorf("got %q (%t) with digests %x and %x, want %q", data, ok, digest, alone, want)
		}
	}
}

func TestAnyDamageIsAMiss(t *testing.T) {
	c := Cache(t.TempDir())
	must(t, c.Put(Hash{}, []byte("some data")))
	sound, err := os.ReadFile(c.file(Hash{}))
	must(t, err)
	for i := range sound {
		flipped := slices.Clone(sound)
		flipped[i] ^= 4
		for _, damaged := range [][]byte{flipped, sound[:i]} {
			must(t, os.WriteFile(c.file(Hash{}), damaged, 0o666))
			_, _, hasData := c.Get(Hash{})
			_, hasDigest := c.Digest(Hash{})
			if hasData || hasDigest && i < headerSize {
				t.Errorf("%q: has data: %t, has a digest: %t", damaged, hasData, hasDigest)
			}
		}
	}
}

func TestTrimRemovesOnlyUnusedEntries(t *testing.T) {
	c, used, unused := Cache(t.TempDir()), Hash{0, 1}, Hash{0, 2}
	other := filepath.Join(string(c), "00", "notes")
	must(t, c.Put(used, nil))
	must(t, c.Put(unused, nil))
	must(t, os.WriteFile(other, nil, 0o666))
	for _, name := range []string{c.file(used), c.file(unused), other} {
		must(t, os.Chtimes(name, time.Time{}, time.Now().AddDate(0, 0, -6)))
	}
	c.Digest(used)
	c.Trim()
	for name, stays := range map[string]bool{c.file(used): true, c.file(unused): false, other: true} {
		if _, err := os.Stat(name); (err == nil) != stays {
			t.Errorf("%s: got %v, want it to stay: %t", name, err, stays)
		}
	}
}
