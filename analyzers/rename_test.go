package analyzers_test

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/testing/testenv"
)

// TestNamesDecideNothing lints this module, and a copy in which every function, method, variable,
// field and folder has another name of the same length.
func TestNamesDecideNothing(t *testing.T) {
	pkgs, err := packages.Load(&packages.Config{
		Mode: packages.LoadSyntax | packages.NeedModule | packages.NeedEmbedFiles, Dir: testenv.Root(t),
	}, "./...")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the module does not load: ", err)
	}
	same := func(name string) string { return name }
	before, after := verdicts(t, copyModule(t, pkgs, same), same), verdicts(t, copyModule(t, pkgs, rotate), rotate)
	if len(before) < 500 {
		t.Fatalf("only %d findings", len(before))
	}
	for _, v := range slices.Sorted(maps.Keys(before)) {
		if after[v] != before[v] {
			t.Errorf("only before renaming: %s", v)
		}
	}
	for _, v := range slices.Sorted(maps.Keys(after)) {
		if before[v] == 0 {
			t.Errorf("only after renaming: %s", v)
		}
	}
}

// rotate is its own inverse. It keeps the names that the language or the go command fixes.
func rotate(name string) string {
	rotated := strings.Map(func(r rune) rune {
		for _, a := range "aA" {
			if a <= r && r < a+26 {
				return a + (r-a+13)%26
			}
		}
		return r
	}, name)
	for _, word := range []string{name, rotated} {
		if token.IsKeyword(word) || types.Universe.Lookup(word) != nil || slices.Contains([]string{"main", "init", "internal"}, word) {
			return name
		}
	}
	return rotated
}

func renamePath(path string, rename func(string) string) string {
	folders := strings.Split(filepath.ToSlash(path), "/")
	for i, folder := range folders {
		folders[i] = rename(folder)
	}
	return strings.Join(folders, "/")
}

// copyModule writes the built files of pkgs to a new folder, with their names changed.
func copyModule(t *testing.T, pkgs []*packages.Package, rename func(string) string) string {
	root, module, fixed := t.TempDir(), pkgs[0].Module, foreignMethods(pkgs)
	write := func(name string, content []byte) {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	read := func(name string) []byte {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		write(filepath.Join(root, name), read(filepath.Join(module.Dir, name)))
	}
	for _, pkg := range pkgs {
		dir := root + renamePath(strings.TrimPrefix(pkg.Dir, module.Dir), rename)
		for _, name := range pkg.EmbedFiles {
			write(dir+strings.TrimPrefix(name, pkg.Dir), read(name))
		}
		for _, file := range pkg.Syntax {
			lines := pkg.Fset.File(file.FileStart)
			text := read(lines.Name())
			for n := range ast.Preorder(file) {
				switch n := n.(type) {
				case *ast.ImportSpec:
					if rest, own := strings.CutPrefix(n.Path.Value, `"`+module.Path); own {
						copy(text[lines.Offset(n.Path.End())-len(rest):], renamePath(strings.TrimSuffix(rest, `"`), rename))
					}
				case *ast.Ident:
					if n != file.Name && isRenamed(pkg.TypesInfo, n, module.Path) && !fixed[n.Name] {
						copy(text[lines.Offset(n.Pos()):], rename(n.Name))
					}
				}
			}
			write(filepath.Join(dir, filepath.Base(lines.Name())), text)
		}
	}
	return root
}

func isRenamed(info *types.Info, id *ast.Ident, module string) bool {
	obj := info.ObjectOf(id)
	if obj == nil {
		return true // the symbol of a type switch
	}
	v, isVar := obj.(*types.Var)
	_, isFunc := obj.(*types.Func)
	return obj.Pkg() != nil && strings.HasPrefix(obj.Pkg().Path(), module) && (isFunc || isVar && !v.Embedded())
}

// foreignMethods returns the names that the interfaces of other modules fix.
func foreignMethods(pkgs []*packages.Package) map[string]bool {
	names := map[string]bool{"Error": true, "Unwrap": true}
	for _, pkg := range pkgs {
		for _, imported := range pkg.Types.Imports() {
			if strings.HasPrefix(imported.Path(), pkg.Module.Path) {
				continue
			}
			for _, name := range imported.Scope().Names() {
				if iface, ok := imported.Scope().Lookup(name).Type().Underlying().(*types.Interface); ok {
					for method := range iface.Methods() {
						names[method.Name()] = true
					}
				}
			}
		}
	}
	return names
}

// verdicts counts the findings of a module by all that is not a name, in the original's folders.
func verdicts(t *testing.T, root string, restore func(string) string) map[string]int {
	pkgs, err := driver.New(analyzers.Suite.Recorders).Run(t.Context(), driver.Request{Dir: root, Patterns: []string{"./..."}})
	if err != nil {
		t.Fatal(err)
	}
	s, err := new(settings.Resolver).For(root)
	if err != nil {
		t.Fatal(err)
	}
	g, err := gate.For(s)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			t.Fatal(pkg.Errors[0])
		}
		for _, v := range g.Judge(pkg.Findings) {
			dir, file := filepath.Split(strings.TrimPrefix(v.Span.File, root))
			at := finding.Span{File: renamePath(dir, restore) + file, Start: v.Span.Start}
			counts[fmt.Sprintf("%s %s: remedy %v, proven %v, clarity %d, fix %v, hidden %q",
				at, v.Rule, v.Remedy.Text != "", v.Remedy.Proven, v.Remedy.Clarity, v.Fix != nil, v.Hidden)]++
		}
	}
	return counts
}
