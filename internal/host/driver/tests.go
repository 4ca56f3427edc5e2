package driver

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
)

// Test code is cold. Unless a run can show cold findings, a test file matters only for its
// directives, and for its benchmarks, whose loops heat the functions that they call.

func hasBenchmark(source []byte) bool {
	return slices.ContainsFunc([]string{"func Benchmark", "testing.B", "testing.PB"}, func(sign string) bool {
		return bytes.Contains(source, []byte(sign))
	})
}

// skipsTests reports whether n is analysed without the bodies of most of its test functions.
func (n *node) skipsTests() bool { return n.root && n.ForTest != "" && !n.extras.Tests }

// isIdle reports whether a function of a test file matters only if another one uses it. External
// tests may use an exported one, and any method can be called through an interface.
func isIdle(text []byte, fn *ast.FuncDecl) bool {
	runByGoTest := slices.ContainsFunc([]string{"Test", "Example", "Fuzz"}, func(prefix string) bool {
		return strings.HasPrefix(fn.Name.Name, prefix)
	})
	if fn.Recv != nil || fn.Name.IsExported() && !runByGoTest {
		return false
	}
	return !hasBenchmark(text)
}

// hasIdleTests reports whether n has test files, none of which matters.
func (r *run) hasIdleTests(n *node) bool {
	if n.ForTest == "" || n.extras.Tests || n.Error != nil {
		return false
	}
	external := n.ForTest != n.path()
	return !slices.ContainsFunc(n.goFiles(), func(name string) bool {
		file := r.sources.file(name)
		return file.HasDirective || file.HasBenchmark && !external
	})
}

// plainOf returns n without its test files, or nil if no findings are wanted of the rest.
func (r *run) plainOf(n *node) *node {
	if !slices.ContainsFunc(n.goFiles(), func(name string) bool { return !is.TestFileName(name) && r.wantsFile(n, name) }) {
		return nil
	}
	return r.byID[n.path()]
}

// leaveTests lets plain, which may be nil, give the findings of n.
func (n *node) leaveTests(plain *node) {
	if n.idle, n.standIn = true, plain; plain != nil {
		plain.settingsKey, plain.extras = n.settingsKey, n.extras
	}
}

func (r *run) wantsFile(n *node, name string) bool {
	return r.query.files == nil || r.query.files[name] || n.extras.OtherFiles
}

// shareSummaries spares the analysis of a package whose variant with test files is analysed anyway.
// Tests seldom change a fact about other files, so the variant's summary serves if it leaves them out.
func (r *run) shareSummaries() {
	for _, n := range r.nodes {
		// External tests see the test files, and a request without them should share the same record.
		hasExternal := n.imported || n.extras.Tests && r.byID[variant(n.path()+"_test", n.path())] != nil
		n.hidesTests = n.root && n.ForTest == n.path() && !hasExternal
	}
	for _, n := range r.nodes {
		// The tests of two packages may import each other's package.
		if plain := r.byID[n.path()]; n.hidesTests && plain != nil && plain.imported && !n.awaits(plain, map[*node]bool{}) {
			plain.withTests, n.imported = n, true
		}
	}
}

// awaits reports whether n can be ready only after other.
func (n *node) awaits(other *node, seen map[*node]bool) bool {
	if n == nil || !n.mutable || seen[n] {
		return false
	}
	seen[n] = true
	leadsThere := func(next *node) bool { return next.awaits(other, seen) }
	return n == other || leadsThere(n.twin) || leadsThere(n.withTests) || slices.ContainsFunc(n.imports, leadsThere)
}

// borrowSummary gives n the summary of its variant, unless that has errors or facts that n need not have.
func (r *run) borrowSummary(n *node) {
	if _, ok := await([]*node{n.withTests}); !ok {
		return
	}
	data, digest, isSound := r.store.get(n.withTests.key) // only a sound one is saved
	if !isSound {
		return
	}
	if s := decodeSummary(data, digest); s != nil && !s.TestsHideNames {
		n.fresh = s
		r.save(n, n.key, data)
		n.offer(digest)
	}
}

// testsHideNames reports whether a test file declares a name that means something else without it:
// one that is predeclared, or that a struct would get from an embedded field.
func testsHideNames(fset *token.FileSet, pkg *types.Package) bool {
	inTest := func(obj types.Object) bool { return obj.Pkg() == pkg && is.TestFile(fset, obj.Pos()) }
	var named []*types.Named
	var added []*types.Func // to those types, by tests
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		if inTest(obj) {
			if types.Universe.Lookup(name) != nil {
				return true
			}
		} else if t, ok := obj.Type().(*types.Named); ok && t.Obj() == obj {
			named = append(named, t)
			for method := range t.Methods() {
				if inTest(method) {
					added = append(added, method)
				}
			}
		}
	}
	return slices.ContainsFunc(added, func(method *types.Func) bool {
		return slices.ContainsFunc(named, func(t *types.Named) bool { return hidesPromoted(method, t) })
	})
}

// hidesPromoted reports whether t has method in place of a namesake in one of its embedded fields.
func hidesPromoted(method *types.Func, t *types.Named) bool {
	selected := func(from types.Type) types.Object {
		obj, _, _ := types.LookupFieldOrMethod(from, true, method.Pkg(), method.Name())
		return obj
	}
	isOther := func(obj types.Object) bool { return obj != nil && obj.Pos() != method.Pos() }
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || isOther(selected(t)) {
		return false
	}
	for field := range fields.Fields() {
		if field.Embedded() && isOther(selected(field.Type())) {
			return true
		}
	}
	return false
}
