package settings

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pgoName is the name of the profile that go build takes from a main package's folder.
const pgoName = "default.pgo"

// SetMains names the folders of the main packages in a run, for a host that knows them. Their
// default.pgo files then apply to every package, wherever they lie.
func (r *Resolver) SetMains(dirs []string) {
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !r.disk.hasPGO(dir) })
	r.override(func(o *overrides) { o.mains = dirs })
}

// pgoFiles returns the default.pgo files that may know of the package in dir. A host that sees one
// package at a time cannot tell who imports it, so we look where commands usually are. A profile
// of a program that does not import the package has nothing to say of it.
func (d *disk) pgoFiles(dir string, at location, mains []string) []string {
	dir, _ = filepath.Abs(dir)
	dirs := slices.Concat(d.commandsWithPGO(at.module), mains)
	if d.hasPGO(dir) {
		dirs = append(dirs, dir)
	}
	var files []string
	for _, dir := range dirs {
		files = append(files, filepath.Join(dir, pgoName))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// commandsWithPGO returns those of a module's root, cmd and cmd/* that have a profile.
func (d *disk) commandsWithPGO(module string) []string {
	return ask(d, commandsQuestion(module), func() []string {
		dirs := []string{module}
		if commands := filepath.Join(module, "cmd"); !exists(filepath.Join(commands, "go.mod")) {
			dirs = append(dirs, commands)
			entries, _ := os.ReadDir(commands) // most modules have none
			for _, entry := range entries {
				dirs = append(dirs, filepath.Join(commands, entry.Name()))
			}
		}
		return slices.DeleteFunc(dirs, func(dir string) bool { return !d.hasPGO(dir) })
	})
}

// hasPGO reports whether dir holds a main package and its profile. For go build, an empty file is
// no profile.
func (d *disk) hasPGO(dir string) bool {
	return ask(d, pgoQuestion(dir), func() bool {
		if info, err := os.Stat(filepath.Join(dir, pgoName)); err != nil || info.Size() == 0 {
			return false
		}
		pkg, _ := build.ImportDir(dir, 0) // faults in the package are for the host to report
		return pkg.IsCommand()
	})
}

// pgoFilesBelow returns every default.pgo in the packages below dir.
func pgoFilesBelow(dir string) (files []string) {
	// The separator makes the walk enter dir even if it is a symbolic link.
	root := dir + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == root:
		case entry.Name() == pgoName:
			files = append(files, name)
		case entry.IsDir() && holdsNoCommands(entry.Name()):
			return filepath.SkipDir
		}
		return nil
	})
	return files
}

// holdsNoCommands reports whether a folder is one that the go command ignores, or one of dependencies.
func holdsNoCommands(folder string) bool {
	return strings.IndexAny(folder, "._") == 0 || folder == "vendor" || folder == "node_modules"
}
