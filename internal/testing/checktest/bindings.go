package checktest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/perflint/perflint/internal/code/typed"
)

// rebound returns the identifiers that edits leave in place, but make refer to another object, field
// or method. It checks with go/types what package rewrite checks by scopes alone.
func rebound(t *testing.T, pkg *packages.Package, edits []analysis.TextEdit) (changed []*ast.Ident) {
	t.Helper()
	old, oldFile := typed.FileAt(pkg.Syntax, edits[0].Pos), pkg.Fset.File(edits[0].Pos)
	fixed, err := parser.ParseFile(pkg.Fset, oldFile.Name(), Apply(t, oldFile, edits), parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	files := slices.Clone(pkg.Syntax)
	files[slices.Index(files, old)] = fixed
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	// A package that the fix imports is not loaded, and so what is selected from it stays unresolved.
	config := types.Config{Importer: loaded{pkg}, Error: func(error) {}}
	config.Check(pkg.PkgPath, pkg.Fset, files, info)

	// moved returns where the text at pos is after the fix, or NoPos if the fix replaces it.
	moved := func(pos token.Pos) token.Pos {
		if pkg.Fset.File(pos) != oldFile {
			return pos
		}
		now := fixed.FileStart + pos - old.FileStart
		for _, e := range edits {
			if end := max(e.Pos, e.End); end <= pos {
				now += token.Pos(len(e.NewText)) - (end - e.Pos)
			} else if e.Pos <= pos {
				return token.NoPos
			}
		}
		return now
	}
	now := map[token.Pos]types.Object{}
	for id, obj := range info.Uses {
		now[id.Pos()] = obj
	}
	for id, before := range pkg.TypesInfo.Uses {
		after, declared := now[moved(id.Pos())], moved(before.Pos())
		if after == nil || after.Pos() == declared || before.Pos().IsValid() && !declared.IsValid() {
			continue
		}
		// A copy, v := v, is meant to take over.
		copied := now[after.Pos()+token.Pos(len(after.Name()+" := "))]
		if copied == nil || copied.Pos() != declared {
			changed = append(changed, id)
		}
	}
	return changed
}

// loaded imports the packages that one has loaded.
type loaded struct{ *packages.Package }

func (l loaded) Import(path string) (*types.Package, error) {
	if imported := l.Imports[path]; imported != nil {
		return imported.Types, nil
	}
	return nil, types.Error{Fset: l.Fset, Msg: path + " is not loaded"}
}
