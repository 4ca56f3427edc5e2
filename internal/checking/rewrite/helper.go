package rewrite

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/code/effects"
)

// A helper is a function, a variable, or a type followed by its one method, that the fixes of one file share.
type helper struct {
	name        string
	declaration edit // the zero edit if the package has it already
}

type helperKey struct {
	file *file
	base string
}

// Helper returns the name of a helper that the fix uses, and declares it unless the package has it
// already. In its declaration, which spell returns, %[1]s stands for the name, which starts with base.
//
// All fixes of a file make the same edit, which hosts apply once. Those of another file declare
// their own, since each fix may be applied without the others.
func (f *Fix) Helper(base string, spell func() string) string {
	added, kept := slices.Clone(f.added), maps.Clone(f.kept)
	format := spell()
	f.src.survey.Claim(f.at.Node().Pos(), base)
	key := helperKey{f.file, base}
	h, known := f.src.helpers[key]
	if !known {
		if h.name = f.declaredHelper(base, format); h.name == "" {
			h.name = f.FreshGlobal(base)
			h.declaration = f.declaration(fmt.Sprintf(format, h.name))
		}
		f.src.helpers[key] = h
	}
	if obj := f.lookup(h.name); obj != nil && obj.Parent() != f.src.pass.Pkg.Scope() {
		f.Refuse()
	}
	if f.globals = append(f.globals, h.name); h.declaration.pos != token.NoPos {
		if !slices.Contains(f.edits, h.declaration) { // the fix may call it in several places
			f.edits = append(f.edits, h.declaration)
		}
	} else {
		f.added, f.kept = added, kept // only the declaration needed those imports
	}
	return h.name
}

// declaredHelper returns the name under which an earlier fix has declared the helper for the file, or "".
func (f *Fix) declaredHelper(base, format string) string {
	for name, n := base, 2; f.src.globals()[name] > 0; name, n = base+strconv.Itoa(n), n+1 {
		fn := functionOf(f.src.pass.Pkg.Scope().Lookup(name))
		if fn == nil {
			continue
		}
		f.src.survey.Depend(f.at.Node().Pos(), fn) // nothing here names it yet
		decl := f.src.survey.Body(fn)
		if decl == nil || !strings.HasSuffix(fmt.Sprintf(format, name), "\n"+f.src.Text(decl)) {
			continue
		}
		if home := f.src.file(decl.Pos()); home == f.file || !effects.Constrained(f.src.pass.Fset, home.File) {
			return name
		}
	}
	return ""
}

// functionOf returns obj if it is a function, its method if it is a type with just one, or else nil.
func functionOf(obj types.Object) *types.Func {
	if name, ok := obj.(*types.TypeName); ok {
		if named, ok := name.Type().(*types.Named); ok && named.NumMethods() == 1 {
			return named.Method(0)
		}
	}
	fn, _ := obj.(*types.Func)
	return fn
}
