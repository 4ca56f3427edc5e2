package driver

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A node is a package in the import graph of a run.
type node struct {
	*listed
	imports     []*node
	twin        *node          // for a package rebuilt against another's test files: its plain self
	withTests   *node          // the variant with its own test files, if that can give its summary
	hidesTests  bool           // its summary leaves out its test files
	root        bool           // its findings are wanted
	imported    bool           // its summary is wanted
	mutable     bool           // its files must be read to know what they hold
	settingsKey string         // of a root
	extras      finding.Extras // likewise
	idle        bool           // it is asked for, but its test files hold nothing to show
	standIn     *node          // if so, the package without them, unless that is not asked for either
	linked      bool           // so are all its dependencies

	// These are set once publish has closed ready.
	ready   chan struct{}
	publish func()
	usable  bool // there is a summary
	key     Hash // of all that the summary depends on
	digest  Hash // of the summary
	fresh   *summary

	visited chan struct{} // is closed when visit returns

	// These are set when the run ends.
	files    []File // if they were parsed
	findings []finding.Finding
	errors   []Error
	analysed bool // every check has run

	findingsKey Hash // under Request.Defer
	deferred    bool // the findings were left in the cache
}

// plan links the packages of the run's query.
func (r *run) plan(packages []*listed) error {
	for _, p := range packages {
		r.byID[p.ImportPath] = &node{listed: p}
	}
	for _, p := range packages {
		if r.wanted(p) {
			if err := r.addRoot(r.byID[p.ImportPath]); err != nil {
				return err
			}
		}
	}
	r.shareSummaries()
	return nil
}

// wanted reports whether the findings of p are asked for. As for go vet, a package with its test
// files stands for the package without them.
func (r *run) wanted(p *listed) bool {
	tested, isTestMain := strings.CutSuffix(p.ImportPath, ".test")
	switch {
	case p.DepOnly, r.byID[variant(p.ImportPath, p.ImportPath)] != nil:
		return false
	case p.ImportPath == "unsafe", p.Error == nil && len(p.GoFiles) == 0 && !p.usesCgo():
		return false
	case isTestMain && r.tests && r.byID[tested] != nil && r.byID[tested].Dir == p.Dir:
		return false
	case r.query.files != nil:
		return slices.ContainsFunc(p.inDir(p.GoFiles, p.CgoFiles, p.InvalidGoFiles), func(name string) bool { return r.query.files[name] })
	}
	return true
}

// variant returns the ID of the package at path, as it is built for the tests of another.
func variant(path, forTest string) string { return path + " [" + forTest + ".test]" }

// resolve returns the package at path among the dependencies of n.
func (r *run) resolve(n *node, path string) *node {
	if n.ForTest == "" {
		return r.byID[path]
	}
	return cmp.Or(r.byID[variant(path, n.ForTest)], r.byID[path])
}

func (r *run) addRoot(n *node) (err error) {
	if n.Error == nil {
		if n.settingsKey, n.extras, err = r.settingsOf(n.Dir); err != nil {
			return err
		}
	}
	r.roots = append(r.roots, n)
	if r.hasIdleTests(n) {
		n.leaveTests(r.plainOf(n))
		if n = n.standIn; n == nil {
			return nil
		}
	}
	r.link(n)
	n.root, n.mutable = true, true
	return nil
}

// settingsOf returns what decides the findings that checks record in a folder.
func (r *run) settingsOf(dir string) (key string, extras finding.Extras, err error) {
	s, err := r.settings.For(dir)
	if err != nil {
		return "", extras, err
	}
	return s.AnalysisKey(), s.Extras().Or(r.extras), nil
}

// link adds n and its dependencies to the run, imports first.
func (r *run) link(n *node) {
	if n.ready != nil {
		return
	}
	n.ready, n.visited = make(chan struct{}), make(chan struct{})
	n.publish = sync.OnceFunc(func() { close(n.ready) })
	n.mutable = !r.tool.frozen(n.Dir) || r.sources.unsaved[n.Dir] != nil
	if n.Error != nil {
		n.errors = []Error{n.Error.in(r.tool.dir)}
	}
	r.linking = append(r.linking, n)
	for _, id := range n.importIDs() {
		if imported := r.byID[id]; imported != nil && id != "unsafe" {
			r.linkImport(n, imported)
		}
	}
	r.linking = r.linking[:len(r.linking)-1]
	if plain := r.byID[n.path()]; plain != nil && n.DepOnly && n.ForTest != "" && n.ForTest != n.path() {
		n.twin, plain.imported = plain, true
		r.link(plain)
	}
	n.linked = true
	r.nodes = append(r.nodes, n)
}

// linkImport adds an edge, unless it would close a cycle.
func (r *run) linkImport(n, imported *node) {
	if imported.ready == nil || imported.linked {
		r.link(imported)
		imported.imported = true
		n.imports = append(n.imports, imported)
		return
	}
	cycle := r.linking[slices.Index(r.linking, imported):]
	var paths []string
	for _, member := range cycle {
		paths = append(paths, member.path())
		if member.Error != nil && strings.Contains(member.Error.Err, "import cycle") {
			member.errors = nil
		}
	}
	first := slices.Index(paths, slices.Min(paths)) // so that test variants word it alike
	paths = slices.Concat(paths[first:], paths[:first+1])
	n.errors = append(n.errors, Error{Message: "import cycle not allowed: " + strings.Join(paths, " imports ")})
}

// importIDs includes what the files that cgo generates import.
func (n *node) importIDs() []string {
	if !n.usesCgo() || n.ImportPath == "runtime/cgo" {
		return n.Imports
	}
	return slices.Concat(n.Imports, []string{"runtime/cgo", "syscall"})
}
