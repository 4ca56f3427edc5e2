package driver

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/perflint/perflint/internal/code/is"
)

// keyOf covers all that the analysis of n can see, but for settings.
func (r *run) keyOf(n *node, imports []Hash) Hash {
	names := slices.Concat(n.GoFiles, n.CgoFiles, n.otherFiles())
	var contents []Hash
	if n.mutable {
		for _, name := range n.allFiles() {
			contents = append(contents, r.sources.file(name).content)
		}
	}
	key := keyOf(r.config, n.path(), n.moduleKey(), n.Dir, names, contents, imports, n.skipsTests(), n.hidesTests)
	if n.mutable {
		key = keyOf(key, r.otherBuilds(n))
	}
	if n.runsCgo() {
		key = keyOf(key, r.cgoConfig())
	}
	return key
}

func (n *node) moduleKey() []string {
	m := cmp.Or(n.Module, new(listedModule))
	return []string{m.Path, m.Version, m.GoVersion, m.Dir, m.GoMod, strconv.FormatBool(m.Main)}
}

func (r *run) findingsKey(n *node) Hash {
	unwanted := slices.DeleteFunc(n.goFiles(), func(name string) bool { return r.wantsFile(n, name) })
	return keyOf("findings", n.key, r.suite.names, n.settingsKey, n.extras, r.notesOf(n), r.testsBeside(n), unwanted)
}

// otherBuilds covers the Go files that share a folder with n but are neither tests nor part of this
// build of it. A fix must suit them too.
func (r *run) otherBuilds(n *node) Hash {
	own := slices.Sorted(slices.Values(n.GoFiles))
	return r.beside(n, func(name string) bool {
		_, isOwn := slices.BinarySearch(own, name)
		return !isOwn && !is.TestFileName(name)
	})
}

// testsBeside likewise covers the tests.
func (r *run) testsBeside(n *node) Hash { return r.beside(n, is.TestFileName) }

func (r *run) beside(n *node, wanted func(name string) bool) Hash {
	if r.tool.frozen(n.Dir) {
		return Hash{}
	}
	var contents []Hash
	for _, name := range r.sources.folder(n.Dir).files {
		if filepath.Ext(name) == ".go" && wanted(name) {
			contents = append(contents, r.sources.file(filepath.Join(n.Dir, name)).content)
		}
	}
	return keyOf(contents)
}
