package filecache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestLoad(t *testing.T) {
	name, parses := filepath.Join(t.TempDir(), "file"), 0
	cache := New(1<<20, func(_ string, content []byte) (string, error) {
		parses++
		return string(content), nil
	})
	write := func(content string, at time.Time) {
		t.Helper()
		if err := errors.Join(os.WriteFile(name, []byte(content), 0o666), os.Chtimes(name, at, at)); err != nil {
			t.Fatal(err)
		}
	}
	check := func(want string, wantParses int) {
		t.Helper()
		if got, err := cache.Load(name); got != want || err != nil || parses != wantParses {
			t.Fatalf("Load = %q, %v after %d parses, want %q after %d", got, err, parses, want, wantParses)
		}
	}
	young := time.Now().Add(time.Minute)
	write("one", young)
	check("one", 1)
	check("one", 1)
	write("two", young) // the same size and time
	check("two", 2)
	write("two", time.Now().Add(-time.Hour))
	check("two", 2)
	write("six", time.Now().Add(-time.Minute))
	check("six", 3)

	write(strings.Repeat("x", 1<<20+1), young)
	if _, err := cache.Load(name); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("a large file gives %v", err)
	}
	os.Remove(name)
	if _, err := cache.Load(name); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a removed file gives %v", err)
	}
}
