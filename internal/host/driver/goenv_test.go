package driver

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// vars returns those of a new toolchain in a folder, and whether they came without the go command.
func (w *world) vars(dir string) (vars map[string]string, wereSaved bool) {
	w.Helper()
	cancelled, cancel := context.WithCancel(w.Context())
	cancel()
	tool, err := newToolchain(cancelled, w.driver.store, new(Request), w.path(dir))
	if wereSaved = err == nil; !wereSaved {
		tool, err = newToolchain(w.Context(), w.driver.store, new(Request), w.path(dir))
		w.must(err)
	}
	return tool.vars, wereSaved
}

// newAskedWorld returns a module in the folder m, in which go env has been asked.
func newAskedWorld(t *testing.T) (w *world, vars map[string]string) {
	w = newWorld(t, "-- m/go.mod --\nmodule m\n-- m/sub/p.go --\npackage p\n")
	t.Setenv("GOENV", w.path("settings"))
	t.Setenv("GOWORK", "")
	t.Setenv("GOARCH", "")
	for range 3 {
		if vars, wereSaved := w.vars("m/sub"); wereSaved {
			return w, vars
		}
	}
	tool, err := newToolchain(w.Context(), w.driver.store, new(Request), w.dir)
	if w.must(err); !exists(filepath.Join(tool.vars["GOROOT"], "VERSION")) {
		t.Skip("the go command is not that of a release")
	}
	if _, isOwn := commandOf(tool.vars["GOROOT"]); !isOwn {
		t.Skip("the go command is a wrapper")
	}
	t.Fatal("the variables were not saved")
	return nil, nil
}

func TestSavedVariablesAreNeverStale(t *testing.T) {
	for name, change := range map[string]string{
		"go env -w":     "-- settings --\nGOARCH=s390x\n",
		"new module":    "-- m/sub/go.mod --\nmodule sub\n",
		"lost module":   "-- m/go.mod --\n",
		"new workspace": "-- go.work --\ngo 1.26\nuse ./m\n",
	} {
		t.Run(name, func(t *testing.T) {
			w, before := newAskedWorld(t)
			w.extract(change)
			if after, _ := w.vars("m/sub"); maps.Equal(before, after) {
				t.Errorf("the variables are still %v", after)
			}
		})
	}
}

// A version manager's wrapper can choose a release by any file.
func TestWrapperIsAlwaysAsked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	w, _ := newAskedWorld(t)
	command, err := exec.LookPath("go")
	w.must(err)
	dir := t.TempDir()
	w.must(os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\nexec '"+command+"' \"$@\"\n"), 0o777))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	for range 5 {
		if _, wereSaved := w.vars("m/sub"); wereSaved {
			t.Fatal("the wrapper was spared")
		}
	}
}
