package driver

import (
	"bytes"
	"go/ast"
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
