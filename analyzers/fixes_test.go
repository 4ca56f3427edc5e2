package analyzers_test

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/types"
	"os"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/testing/checktest"
)

// An editor applies one fix and tidies nothing, whereas analysistest drops unused imports.
func TestEachFixCompilesAlone(t *testing.T) {
	// The standard packages are those that a fix may import.
	actions := checktest.Analyze(t, analyzers.All, checktest.Testdata(t), "./src/...",
		"bytes", "cmp", "encoding/hex", "io", "slices", "strconv", "strings", "unicode/utf8")
	loaded := importer{}
	for _, action := range actions {
		for pkg := range packages.Postorder([]*packages.Package{action.Package}) {
			loaded[pkg.PkgPath] = pkg.Types
		}
	}
	count := 0
	for _, action := range actions {
		for _, d := range action.Diagnostics {
			for _, fix := range d.SuggestedFixes {
				checkFix(t, action.Package, loaded, d, fix)
				count++
			}
		}
	}
	if count == 0 {
		t.Error("no fix was offered")
	}
	t.Logf("%d fixes", count)
}

func checkFix(t *testing.T, pkg *packages.Package, loaded importer, d analysis.Diagnostic, fix analysis.SuggestedFix) {
	file := pkg.Fset.File(fix.TextEdits[0].Pos)
	fixed := checktest.Apply(t, file, fix.TextEdits)
	syntax, err := parser.ParseFile(pkg.Fset, file.Name(), fixed, parser.ParseComments|parser.SkipObjectResolution)
	if err == nil {
		others := slices.DeleteFunc(slices.Clone(pkg.Syntax), func(f *ast.File) bool { return pkg.Fset.File(f.Pos()) == file })
		config := types.Config{Importer: loaded, Sizes: pkg.TypesSizes}
		_, err = config.Check(pkg.PkgPath, pkg.Fset, append(others, syntax), nil)
	}
	if err != nil {
		t.Errorf("%s: after %q: %v", pkg.Fset.Position(d.Pos), fix.Message, err)
	} else if original, _ := os.ReadFile(file.Name()); formatted(original) && !formatted(fixed) {
		t.Errorf("%s: after %q the file needs gofmt", pkg.Fset.Position(d.Pos), fix.Message)
	}
}

var alignment = regexp.MustCompile(` +`)

// formatted reports whether gofmt would change no more than the alignment of columns, which depends
// on the neighbouring lines and their fixes.
func formatted(text []byte) bool {
	want, err := format.Source(text)
	return err == nil && bytes.Equal(alignment.ReplaceAll(text, []byte(" ")), alignment.ReplaceAll(want, []byte(" ")))
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) {
	if pkg, ok := i[path]; ok {
		return pkg, nil
	}
	return nil, os.ErrNotExist
}
