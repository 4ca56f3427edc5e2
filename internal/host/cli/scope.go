package cli

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/support/modtree"
)

// A scope is the code that a run looked at. Only there does the lack of a finding prove that a
// baseline entry is stale.
type scope struct {
	trees    []string                   // of patterns that end in "/...": folders and import paths
	files    map[string]map[string]bool // named on the command line, by folder
	packages map[string]bool
	modules  []modtree.Module
	seen     map[*settings.Settings]bool
	below    func() []modtree.Module // those that the trees hold, whether or not the run covers them
}

func newScope(patterns []string, packages []driver.Package) *scope {
	s := &scope{files: map[string]map[string]bool{}, packages: map[string]bool{}, seen: map[*settings.Settings]bool{}}
	for _, pattern := range patterns {
		if build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.Ext(pattern) == ".go" {
			pattern, _ = filepath.Abs(pattern) // the driver has had the working directory
		}
		if tree, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/..."); ok {
			s.trees = append(s.trees, tree)
		} else if dir := filepath.Dir(pattern); filepath.Ext(pattern) == ".go" {
			if s.files[dir] == nil {
				s.files[dir] = map[string]bool{}
			}
			s.files[dir][pattern] = true
		}
	}
	for _, pkg := range packages {
		s.packages[baseline.PackageKey(pkg.Path)] = true
	}
	s.below = sync.OnceValue(func() (modules []modtree.Module) {
		for _, tree := range s.trees {
			if dir := filepath.FromSlash(tree); filepath.IsAbs(dir) {
				modules = append(modules, modtree.Below(dir)...)
			}
		}
		return modules
	})
	return s
}

func (s *scope) addModules(of *settings.Settings) {
	if !s.seen[of] {
		s.seen[of] = true
		s.modules = append(s.modules, of.Modules()...)
	}
}

// examined drops the entries for functions in files of pkg that the run left out: those for other
// platforms or build tags, tests under -test=false, and files that were not named.
func (s *scope) examined(pkg *driver.Package, entries []baseline.Entry) []baseline.Entry {
	if len(entries) == 0 {
		return nil
	}
	unseen := map[string]bool{}
	for _, name := range modtree.GoFiles(pkg.Dir) {
		named := s.files[pkg.Dir] == nil || s.files[pkg.Dir][name]
		if named && slices.ContainsFunc(pkg.Files, func(f driver.File) bool { return f.Name == name }) {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if file == nil || file.Name.Name != pkg.Name {
			continue
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				unseen[baseline.FuncKey(finding.FuncName(decl))] = true
			case *ast.GenDecl:
				if decl.Tok == token.TYPE || decl.Tok == token.VAR {
					unseen[baseline.FuncKey("")] = true
				}
			}
		}
	}
	return slices.DeleteFunc(entries, func(e baseline.Entry) bool { return unseen[e.Func] })
}

// deleted reports whether the run would have covered a package, had it still any files.
func (s *scope) deleted(pkgPath string) bool {
	if s.packages[pkgPath] {
		return false
	}
	dir, ok := s.folderOf(pkgPath)
	if !ok || !slices.ContainsFunc(s.trees, func(tree string) bool {
		return inTree(pkgPath, tree) || inTree(filepath.ToSlash(dir), tree)
	}) {
		return false
	}
	if tested, ok := strings.CutSuffix(dir, "_test"); ok &&
		slices.ContainsFunc(modtree.GoFiles(tested), is.TestFileName) {
		return false
	}
	return len(modtree.GoFiles(dir)) == 0
}

// folderOf returns where a package of the run's modules would be.
func (s *scope) folderOf(pkgPath string) (string, bool) {
	var owner modtree.Module
	for _, m := range slices.Concat(s.modules, s.below()) {
		if len(m.Path) > len(owner.Path) && (inTree(pkgPath, m.Path) || pkgPath == m.Path+"_test") {
			owner = m
		}
	}
	dir := owner.Dir + filepath.FromSlash(pkgPath[len(owner.Path):])
	for above := dir; owner.Path != "" && len(above) > len(owner.Dir); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, "go.mod")); err == nil {
			return "", false // a nested module, whose paths may be spelled in any way
		}
	}
	return dir, owner.Path != ""
}

func inTree(path, tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") }
