package vet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/fix"
)

// fixer returns an analyzer that applies one round of fixes. Unitchecker's own -fix drops all of a
// package's fixes if two overlap, lets their new names collide, and reformats whole files.
func fixer(u *unit, diff bool) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     "fixer",
		Doc:      "apply the fixes of all checks",
		Requires: []*analysis.Analyzer{analyzers.Suite.Gate},
		Run: func(pass *analysis.Pass) (any, error) {
			plan, err := fix.Prepare(func(overlay map[string][]byte) ([]driver.Package, error) {
				if len(overlay) == 0 {
					return u.selected(pass)
				}
				return []driver.Package{{Errors: u.typeErrors(pass, overlay)}}, nil
			}, func(string) bool { return !u.foreign() || inGOROOT(u.Dir) })
			if err != nil {
				return nil, err
			}
			for _, problem := range plan.Problems {
				log.Print(problem) // failing would make the go command drop the other fixes
			}
			switch {
			case diff:
				return nil, plan.WriteDiff(os.Stdout)
			case u.FixArchive == "":
				return nil, errors.Join(plan.Write()...)
			}
			return nil, writeArchive(u.FixArchive, plan.Changes)
		},
	}
}

// selected returns the package of pass with the findings that the gate selects.
func (u *unit) selected(pass *analysis.Pass) ([]driver.Package, error) {
	var pkg driver.Package
	for _, v := range pass.ResultOf[analyzers.Suite.Gate].(*check.Selection).Verdicts {
		if v.Hidden == gate.Shown {
			pkg.Findings = append(pkg.Findings, v.Finding)
		}
	}
	for _, name := range u.GoFiles {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		pkg.Files = append(pkg.Files, driver.File{Name: name, Hash: driver.Sum(text)})
	}
	return []driver.Package{pkg}, nil
}

// typeErrors checks the package with some files replaced. The go command gives us no types for an
// import that a fix adds, so the uses of that one go unchecked.
func (u *unit) typeErrors(pass *analysis.Pass, overlay map[string][]byte) (errs []driver.Error) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range u.GoFiles {
		var text any // nil makes the parser read the file
		if replaced, ok := overlay[name]; ok {
			text = replaced
		}
		file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
		if err != nil {
			return []driver.Error{{Message: err.Error()}}
		}
		files = append(files, file)
	}
	config := types.Config{
		Importer: importer{u, pass.Pkg}, Sizes: pass.TypesSizes, GoVersion: u.GoVersion,
		Error: func(err error) {
			if message := err.(types.Error).Msg; !strings.HasPrefix(message, "could not import") {
				errs = append(errs, driver.Error{Message: message})
			}
		},
	}
	_, _ = config.Check(u.ImportPath, fset, files, nil) // config.Error has seen all errors
	return errs
}

// An importer knows the direct imports of a package.
type importer struct {
	unit *unit
	pkg  *types.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	for _, imported := range i.pkg.Imports() {
		if imported.Path() == cmp.Or(i.unit.ImportMap[path], path) {
			return imported, nil
		}
	}
	return nil, fmt.Errorf("no types for %s", path)
}

// writeArchive hands the changes to the go command, which writes them when all packages are done.
func writeArchive(name string, changes []fix.Change) error {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, c := range changes {
		w, err := archive.Create(c.Name)
		if err == nil {
			_, err = w.Write(c.New)
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(name, content.Bytes(), 0o666)
}
