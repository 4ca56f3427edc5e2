package driver

import (
	"os"
	"path/filepath"
	"testing"

	"go.lsp.dev/uri"
)

// The go command and the environment have C:, where a URI has c:.
func TestDriveLetters(t *testing.T) {
	for _, spelling := range []string{"file:///c%3A/Work/m/a.go", "file:///C:/Work/m/a.go"} {
		parsed, err := uri.Parse(spelling)
		if err != nil {
			t.Fatal(err)
		}
		if got := upperDrive(uri.FsPathFor(parsed, uri.PlatformWindows, false)); got != `C:\Work\m\a.go` {
			t.Errorf("%s is %s", spelling, got)
		}
		if got := FileName(parsed.FsPath()); got != filepath.FromSlash("C:/Work/m/a.go") {
			t.Errorf("%s is %s in results", spelling, got)
		}
	}
	for _, name := range []string{"", "c", "/c:/a.go", `\\server\share\a.go`} {
		if got := upperDrive(name); got != name {
			t.Errorf("%s became %s", name, got)
		}
	}
	cache := filepath.FromSlash("C:/Go/pkg/mod")
	if !within(cache, filepath.FromSlash("c:/Go/pkg/mod/a")) || within(cache, filepath.FromSlash("d:/Go/pkg/mod/a")) {
		t.Error("a drive's case counts, or its letter does not")
	}
}

func TestUnsavedFileInLinkedFolder(t *testing.T) {
	w := newWorld(t, chain)
	if err := os.Symlink("low", w.path("alias")); err != nil {
		t.Skip(err)
	}
	name := FileName(w.path("alias/low.go"))
	overlay := map[string][]byte{name: []byte("package low\nvar sized int16\n")}
	w.want(Request{Patterns: []string{name}, Overlay: overlay}, "low/low.go:2 2B")
}
