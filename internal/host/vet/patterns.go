package vet

import (
	"crypto/rand"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/support/modtree"
)

// foreignRequest tells apart the calls of go vet that ask for different packages outside the
// workspace. Without their arguments, no two calls are taken to be alike.
func foreignRequest(dir string, modules []modtree.Module) []string {
	args, ok := goArguments()
	if !ok {
		return []string{rand.Text()}
	}
	if inGOROOT(dir) || !owned(dir, modules) {
		return append(args, dir)
	}
	return slices.DeleteFunc(args, func(arg string) bool { return !mayBeForeign(arg, dir, modules) })
}

// mayBeForeign reports whether an argument of go vet in dir may name a package outside the modules.
func mayBeForeign(arg, dir string, modules []modtree.Module) bool {
	switch {
	case arg == "" || arg == "vet" || arg == "fix" || arg[0] == '-' || isFile(arg):
		return false
	case filepath.IsAbs(arg) || build.IsLocalImport(filepath.ToSlash(arg)):
		folder, _, _ := strings.Cut(arg, "...")
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		return !owned(filepath.Clean(folder), modules)
	}
	// The path of a required module may lie below ours, so only a folder proves a package our own.
	return !slices.ContainsFunc(modules, func(m modtree.Module) bool {
		below, ok := strings.CutPrefix(arg+"/", m.Path+"/")
		folder := filepath.Join(m.Dir, below)
		_, err := os.Stat(folder)
		return ok && err == nil && !strings.Contains(below, "...") && owned(folder, modules)
	})
}

// owned reports whether a folder holds the own code of one of the modules.
func owned(folder string, modules []modtree.Module) bool {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if slices.ContainsFunc(modules, func(m modtree.Module) bool { return m.Dir == folder }) {
			return true
		}
		if filepath.Base(folder) == "vendor" || isFile(filepath.Join(folder, "go.mod")) {
			break
		}
	}
	return false
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}
