// Package modtree finds modules in a tree of folders, and knows which folders the go command's
// wildcard passes over. Names are absolute and clean.
package modtree

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/perflint/perflint/internal/support/filecache"
)

// Upwards yields dir and the folders above it.
func Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// GoFiles returns the Go files in dir, whatever their build constraints. A folder that is gone has none.
func GoFiles(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" && !entry.IsDir() {
			names = append(names, filepath.Join(dir, entry.Name()))
		}
	}
	return names
}

// Root returns the folder of the module that holds dir, or "".
func Root(dir string) string {
	for dir := range Upwards(dir) {
		if isRoot(dir) {
			return dir
		}
	}
	return ""
}

func isRoot(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil && !info.IsDir()
}

// A Module is a module path and its folder. Outside modules, Path is empty.
type Module struct{ Path, Dir string }

// Below returns the modules below dir, each before those that it holds. It looks where dir/... would,
// if that did not stop at a go.mod. One without a module line or Go files is only there to stop it.
func Below(dir string) []Module {
	var found []Module
	hasCode := map[string]bool{}
	var walk func(folder string, in *module)
	walk = func(folder string, in *module) {
		entries, _ := os.ReadDir(folder) // a folder that cannot be read holds nothing
		if folder != dir && slices.ContainsFunc(entries, isModFile) {
			in = moduleAt(folder)
			found = append(found, Module{in.path, folder})
		}
		for _, entry := range entries {
			switch name := entry.Name(); {
			case !entry.IsDir():
				hasCode[in.dir] = hasCode[in.dir] || filepath.Ext(name) == ".go"
			case name == "vendor" || name == "node_modules":
			case !in.passesOver(filepath.Join(folder, name)):
				walk(filepath.Join(folder, name), in)
			}
		}
	}
	walk(dir, moduleAt(Root(dir)))
	return slices.DeleteFunc(found, func(m Module) bool { return m.Path == "" || !hasCode[m.Dir] })
}

func isModFile(entry os.DirEntry) bool { return entry.Name() == "go.mod" && !entry.IsDir() }

// PassedOver returns the first folder on the way from top down to dir that a wildcard does not
// enter, or "". The start of another module does not count.
func PassedOver(top, dir string) (first string) {
	for ; len(dir) > len(top); dir = filepath.Dir(dir) {
		parent := filepath.Dir(dir)
		vendored := filepath.Base(parent) == "vendor" && len(parent) > len(top)
		if vendored || moduleAt(Root(parent)).passesOver(dir) {
			first = dir
		}
	}
	return first
}

// Hidden reports whether the go command passes over any file or folder of this name.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "testdata"
}

// A module is what a go.mod says of its folders. It is zero outside modules.
type module struct {
	path, dir string
	ignored   []string
}

var modules = filecache.New(16<<20, func(name string, content []byte) (*module, error) {
	m := &module{path: modfile.ModulePath(content), dir: filepath.Dir(name)}
	if file, err := modfile.ParseLax(name, content, nil); err == nil { // the go command reports any fault
		for _, ignore := range file.Ignore {
			m.ignored = append(m.ignored, ignore.Path)
		}
	}
	return m, nil
})

func moduleAt(root string) *module {
	if root == "" {
		return new(module)
	}
	m, err := modules.Load(filepath.Join(root, "go.mod"))
	if err != nil {
		return &module{dir: root}
	}
	return m
}

// passesOver reports whether a wildcard leaves out a folder of m. In an ignore line, "./x" is the x
// at the module's root, and "x" is any.
func (m *module) passesOver(dir string) bool {
	return Hidden(filepath.Base(dir)) || slices.ContainsFunc(m.ignored, func(pattern string) bool {
		below := filepath.ToSlash(strings.TrimPrefix(dir, m.dir)) + "/"
		pattern, atRoot := strings.CutPrefix(pattern, "./")
		at := strings.Index(below, "/"+strings.Trim(filepath.ToSlash(pattern), "/")+"/")
		return at == 0 || at > 0 && !atRoot
	})
}
