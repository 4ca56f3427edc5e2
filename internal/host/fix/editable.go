package fix

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Editable returns a function that tells the user's own files from those that a tool put there: in
// a vendor folder, the module cache, the build cache, or GOROOT unless the user works in it.
// Generated files need no test here, because checks offer no fixes for them.
func Editable(ctx context.Context) (func(file string) bool, error) {
	out, err := exec.CommandContext(ctx, "go", "env", "GOROOT", "GOMODCACHE", "GOCACHE").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var foreign []string
	for line := range strings.Lines(string(out)) {
		foreign = append(foreign, resolve(strings.TrimSpace(line)))
	}
	if len(foreign) > 0 && contains(foreign[0], resolve(dir)) {
		foreign = foreign[1:]
	}
	return func(file string) bool {
		actual := resolve(file)
		return !isVendored(file) && !isVendored(actual) &&
			!slices.ContainsFunc(foreign, func(dir string) bool { return contains(dir, actual) })
	}, nil
}

// isVendored reports whether file lies in the vendor folder of a module or workspace.
func isVendored(file string) bool {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) != "vendor" {
			continue
		}
		for _, marker := range []string{"go.mod", "go.work"} {
			if _, err := os.Stat(filepath.Join(filepath.Dir(dir), marker)); err == nil {
				return true
			}
		}
	}
	return false
}

// resolve follows the symbolic links in a path, if it exists.
func resolve(path string) string {
	if actual, err := filepath.EvalSymlinks(path); err == nil {
		return actual
	}
	return path
}

func contains(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
