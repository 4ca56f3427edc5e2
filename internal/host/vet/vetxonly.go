package vet

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/support/modtree"
)

// Before Go 1.27, a run for a dependency's facts has the cache key of a run for its findings, so
// a later go vet of that package would replay silence. There are four kinds of dependency:
//
//   - One with tests of its own is vetted together with them, under another key. Its facts may be
//     cached for as long as it has tests, so our version line lists such packages.
//   - One outside the workspace must be cached, or every go vet would analyse std again. A request
//     for its findings gets another version line.
//   - One that is rebuilt against the test files of an import is never vetted like that. A mark in
//     the facts of that import makes sure that its key differs.
//   - Any other stays out of the cache.

// keyLacksVetxOnly reports whether the go command that runs us has that fault.
func keyLacksVetxOnly() bool {
	return version.Compare(driver.Language(os.Getenv("GOVERSION")), "go1.27") < 0
}

// wouldHideFindings reports whether u is a dependency of the last kind.
func (u *unit) wouldHideFindings() bool {
	return u.VetxOnly && keyLacksVetxOnly() && !u.foreign() && !isTested(u.Dir) && !u.seesTests()
}

// builtWithTests marks the facts of a package that has test files in it, or imports one that has.
type builtWithTests struct{}

func (*builtWithTests) AFact() {}

// seesTests reports whether u is to get that mark.
func (u *unit) seesTests() bool {
	if !keyLacksVetxOnly() {
		return false
	}
	if slices.ContainsFunc(u.GoFiles, is.TestFileName) {
		return true
	}
	for path, name := range u.PackageVetx {
		if !u.Standard[path] {
			if facts, _ := os.ReadFile(name); bytes.Contains(facts, []byte(reflect.TypeFor[*builtWithTests]().String())) {
				return true
			}
		}
	}
	return false
}

// testMarker returns the analyzer that gives u the mark, if it is due.
func (u *unit) testMarker() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "testmarker", Doc: "mark the facts of a package that is built with tests", FactTypes: []analysis.Fact{new(builtWithTests)},
		Run: func(pass *analysis.Pass) (any, error) {
			if !u.foreign() && u.seesTests() {
				pass.ExportPackageFact(new(builtWithTests))
			}
			return nil, nil
		},
	}
}

// isTested reports whether the package in dir has internal tests, whatever the build tags.
func isTested(dir string) bool {
	entries, _ := os.ReadDir(dir) // assuming that there are none costs only time
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !is.TestFileName(entry.Name()) {
			return false
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil || strings.HasSuffix(file.Name.Name, "_test") || slices.ContainsFunc(file.Comments, isConstraint) {
			return false
		}
		built, _ := build.Default.MatchFile(dir, entry.Name())
		return built
	})
}

func isConstraint(group *ast.CommentGroup) bool {
	return slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
		return constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text)
	})
}

// testedPackages returns the modules of the workspace, and their packages that have internal tests.
func testedPackages(modules []modtree.Module) (paths []string) {
	for _, m := range modules {
		paths = append(paths, m.Path) // which another workspace may require
		_ = fs.WalkDir(os.DirFS(m.Dir), ".", func(dir string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.IsDir():
			case dir != "." && (entry.Name()[0] == '.' || dir == "vendor" || entry.Name() == "node_modules"):
				return fs.SkipDir
			case isTested(filepath.Join(m.Dir, dir)):
				paths = append(paths, m.Path+"/"+dir)
			}
			return nil
		})
	}
	slices.Sort(paths)
	return paths
}
