package driver

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// runsCgo reports whether n is analysed in the form that cgo gives it.
//
// For net and os/user that costs as much as a fifth of a whole cold run, and importers gain
// nothing, as no C type is part of the library's API. So the library's cgo packages are checked
// as written, unless they are asked for, and the declarations that touch C are left out.
func (n *node) runsCgo() bool {
	return n.usesCgo() && (n.root || !n.Standard || strings.HasPrefix(n.path(), "cmd/"))
}

// runCgo returns the Go files that cgo generates for n. They are in the go command's cache.
func (r *run) runCgo(n *node) ([]string, error) {
	patterns := []string{n.path()}
	if n.path() == "command-line-arguments" {
		patterns = n.goFiles()
	}
	// With -trimpath, the cache could answer with files that lead back to another checkout.
	out, _, err := r.tool.list(r.ctx, []string{"-find", "-trimpath=false", "-compiled", "-json=GoFiles,CompiledGoFiles"}, patterns)
	if err != nil {
		return nil, fmt.Errorf("running cgo on %s: %w", n.path(), err)
	}
	var p struct{ GoFiles, CompiledGoFiles []string }
	if err := json.Unmarshal(out, &p); err != nil {
		return nil, fmt.Errorf("reading the output of go list: %w", err)
	}
	return slices.DeleteFunc(p.CompiledGoFiles, func(name string) bool { return slices.Contains(p.GoFiles, name) }), nil
}

// DropUsesOfC removes the declarations that touch C, whether or not cgo has rewritten the files.
func DropUsesOfC(files []*ast.File, info *types.Info) { dropDecls(files, usesOfC(info)) }

func usesOfC(info *types.Info) (positions []token.Pos) {
	for _, names := range []map[*ast.Ident]types.Object{info.Defs, info.Uses} {
		for name, obj := range names {
			if touchesC(obj) {
				positions = append(positions, name.Pos())
			}
		}
	}
	return positions
}

// cgoName matches what cgo makes of C.name.
var cgoName = regexp.MustCompile(`^_C(type|2?func|[ifs]const|var|fpvar|macro)_`)

func touchesC(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.PkgName:
		return obj.Imported().Path() == "C"
	case *types.Var, *types.Const, *types.TypeName, *types.Func:
		return cgoName.MatchString(obj.Name()) || fromC(obj.Type())
	}
	return false
}

// fromC reports whether t is made of a type of C, which is invalid if cgo did not run.
func fromC(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case interface{ Elem() types.Type }:
		return fromC(t.Elem())
	case *types.Signature:
		return fromC(t.Params()) || fromC(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			if fromC(v.Type()) {
				return true
			}
		}
		return false
	case *types.Named:
		if cgoName.MatchString(t.Obj().Name()) {
			return true
		}
	}
	return t.Underlying() == types.Typ[types.Invalid]
}
