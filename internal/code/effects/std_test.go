package effects

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/perflint/perflint/internal/code/is"
)

// Each listed function exists, and writes to a slice or map that it is given exactly if the table says so.
func TestTableAgainstSource(t *testing.T) {
	var paths []string
	for owner := range standard {
		path, _, _ := strings.Cut(owner, ".")
		paths = append(paths, path)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, paths...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the standard library:", err)
	}
	program, _ := ssautil.AllPackages(loaded, 0)
	tracer := tracer{}
	for m, listed := range behaviours() {
		path, receiver, isMethod := strings.Cut(m.owner, ".")
		pkg := program.ImportedPackage(path).Pkg
		obj := pkg.Scope().Lookup(m.name)
		if isMethod {
			obj, _, _ = types.LookupFieldOrMethod(pkg.Scope().Lookup(receiver).Type(), true, pkg, m.name)
		}
		fn, ok := obj.(*types.Func)
		if !ok {
			t.Errorf("%v does not exist", m)
			continue
		}
		code := program.FuncValue(fn)
		code.Pkg.Build()
		for i, param := range code.Params[len(code.Params)-fn.Signature().Params().Len():] {
			isContainer := is.A[*types.Slice](core(param.Type())) || is.A[*types.Map](core(param.Type()))
			if want := i == 0 && listed == writesArgument; isContainer && tracer.follow(param).written != want {
				t.Errorf("%v: the table says %v of a write to %s", m, want, param.Name())
			}
		}
	}
}

// A fate is what a function does with the memory that a value refers to.
type fate struct{ written, returned bool }

type tracer map[ssa.Value]fate

func (tr tracer) follow(v ssa.Value) (result fate) {
	if known, ok := tr[v]; ok {
		return known
	}
	tr[v] = fate{}
	add := func(f fate) { result = fate{result.written || f.written, result.returned || f.returned} }
	for _, use := range *v.Referrers() {
		switch use := use.(type) {
		case *ssa.Store:
			add(fate{written: use.Addr == v})
		case *ssa.MapUpdate:
			add(fate{written: use.Map == v})
		case *ssa.Return:
			add(fate{returned: true})
		case *ssa.Slice:
			if limit, ok := use.Max.(*ssa.Const); !ok || limit.Int64() != 0 {
				add(tr.follow(use))
			}
		case *ssa.IndexAddr, *ssa.FieldAddr, *ssa.Phi, *ssa.ChangeType, *ssa.Extract:
			add(tr.follow(use.(ssa.Value)))
		case *ssa.Call:
			inCallee := tr.passed(use, v)
			if add(fate{written: inCallee.written}); inCallee.returned {
				add(tr.follow(use))
			}
		}
	}
	tr[v] = result
	return result
}

func (tr tracer) passed(call *ssa.Call, v ssa.Value) fate {
	i := slices.Index(call.Call.Args, v)
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		return fate{written: i == 0 && slices.Contains([]string{"append", "clear", "copy", "delete"}, builtin.Name())}
	}
	callee := call.Call.StaticCallee()
	if callee == nil || i < 0 {
		return fate{}
	}
	if callee.Origin() != nil {
		callee = callee.Origin()
	}
	if callee.Pkg != nil {
		callee.Pkg.Build()
	}
	if callee.Blocks == nil {
		return fate{} // assembly
	}
	return tr.follow(callee.Params[i])
}
