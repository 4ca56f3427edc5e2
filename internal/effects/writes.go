package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// A Region is memory that a rewrite needs unchanged.
type Region []place

// Reads returns the memory on which the value of the pure expression e depends. For a slice, map
// or pointer, that does not include what it refers to.
func (x *Index) Reads(e ast.Expr) Region {
	var region Region
	var visit func(e ast.Expr, loaded bool)
	visit = func(e ast.Expr, loaded bool) {
		e = ast.Unparen(e)
		if tv := x.info.Types[e]; tv.Value != nil || tv.IsType() || is[*ast.FuncLit](e) {
			return
		}
		if p, ok := x.placeOf(e); ok && loaded {
			region = append(region, p)
		}
		switch e := e.(type) {
		case *ast.SelectorExpr:
			if selection := x.info.Selections[e]; selection != nil {
				visit(e.X, selection.Kind() != types.FieldVal || followsPointer(selection))
				region = append(region, embeddedPointers(selection)...)
			}
			return
		case *ast.IndexExpr:
			visit(e.X, !is[*types.Array](x.Core(e.X)))
			visit(e.Index, true)
			return
		case *ast.CallExpr:
			for _, arg := range e.Args {
				// The length of a map and the bytes of a string conversion lie behind the operand.
				if x.Builtin(e) == "" || is[*types.Map](x.Core(arg)) || x.Core(arg) == nil {
					region = append(region, x.Elements(arg)...)
				}
			}
		}
		ast.Inspect(e, func(n ast.Node) bool {
			if operand, ok := n.(ast.Expr); ok && operand != e {
				visit(operand, true)
			}
			return n == e
		})
	}
	visit(e, true)
	return region
}

// embeddedPointers returns the embedded fields that a selection loads on its way.
func embeddedPointers(selection *types.Selection) Region {
	var region Region
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if pointer, ok := core(t).(*types.Pointer); ok {
			t = pointer.Elem()
		}
		field := core(t).(*types.Struct).Field(i)
		if is[*types.Pointer](core(field.Type())) {
			region = append(region, place{typ: field.Type(), field: field, within: t})
		}
		t = field.Type()
	}
	return region
}

// Elements returns the memory that the slice, map or pointer e refers to, or the array e itself.
func (x *Index) Elements(e ast.Expr) Region {
	if is[*types.Array](x.Core(e)) {
		return x.Storage(e)
	}
	if p, ok := x.behind(e); ok {
		return Region{p}
	}
	return nil
}

// Storage returns the memory that e denotes, without the variables that lead to it.
func (x *Index) Storage(e ast.Expr) Region {
	if p, ok := x.placeOf(e); ok {
		return Region{p}
	}
	return nil
}

// MayChange reports whether running n can change the value of the pure expression e.
func (x *Index) MayChange(n ast.Node, e ast.Expr) bool { return len(x.Writers(n, x.Reads(e))) > 0 }

// Writers returns the operations in n that can write to region: assignments, calls, and channel
// operations, after which the writes of other goroutines show. The body of a func literal counts
// where the literal is called.
func (x *Index) Writers(n ast.Node, region Region) []ast.Node {
	if len(region) == 0 {
		return nil
	}
	exposed := slices.ContainsFunc(region, func(p place) bool { return x.exposed(p, n) })
	var writers []ast.Node
	x.mu.Lock()
	defer x.mu.Unlock()
	x.operations(n, func(op ast.Node, s summary) {
		if s.anything && exposed || slices.ContainsFunc(s.places, func(written place) bool {
			return slices.ContainsFunc(region, func(p place) bool { return x.overlap(written, p, n) })
		}) {
			writers = append(writers, op)
		}
	})
	return writers
}

// A summary is the memory that an operation or a function can write.
type summary struct {
	places   []place
	anything bool // that is exposed
}

// operations reports what each operation in n writes.
func (x *Index) operations(n ast.Node, report func(ast.Node, summary)) {
	ast.Inspect(n, func(n ast.Node) bool {
		var s summary
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.AssignStmt:
			s = x.assigns(n.Lhs...)
		case *ast.IncDecStmt:
			s = x.assigns(n.X)
		case *ast.RangeStmt:
			s = x.assigns(n.Key, n.Value)
			t := x.Core(n.X)
			s.anything = t == nil || is[*types.Chan](t) || is[*types.Signature](t)
		case *ast.SendStmt:
			s.anything = true
		case *ast.UnaryExpr:
			s.anything = n.Op == token.ARROW
		case *ast.CallExpr:
			s = x.callWrites(n)
		}
		if s.anything || len(s.places) > 0 {
			report(n, s)
		}
		return true
	})
}

func (x *Index) assigns(targets ...ast.Expr) summary {
	var s summary
	for _, target := range targets {
		if target != nil {
			s.places = append(s.places, x.Storage(target)...)
		}
	}
	return s
}

func (x *Index) callWrites(call *ast.CallExpr) summary {
	if tv := x.info.Types[call.Fun]; tv.IsType() || tv.IsBuiltin() {
		switch x.Builtin(call) {
		case "append", "copy", "clear", "delete":
			return summary{places: x.Elements(call.Args[0])}
		case "close":
			return summary{anything: true}
		}
		return summary{}
	}
	fn := x.callee(call)
	if fn == nil {
		return summary{anything: true}
	}
	if fn.Pkg() == x.pkg {
		return *x.summarize(fn.Origin())
	}
	return x.libraryWrites(fn, call)
}

func (x *Index) callee(call *ast.CallExpr) *types.Func { return typeutil.StaticCallee(x.info, call) }

// maxPlaces bounds a summary, and with it the work at each call.
const maxPlaces = 32

// summarize returns the memory outside its own frame that a function of the package can write.
func (x *Index) summarize(fn *types.Func) *summary {
	if s := x.callees[fn]; s != nil {
		return s
	}
	x.callees[fn] = &summary{anything: true} // the answer for recursion and for assembly
	decl, ok := x.Decl(fn)
	if !ok {
		return x.callees[fn]
	}
	body, result := Body(decl).Node(), new(summary)
	x.operations(body, func(op ast.Node, s summary) {
		result.anything = result.anything || s.anything || len(result.places) > maxPlaces
		for _, p := range s.places {
			if result.anything || p.root != nil && !Global(p.root) || p.owner != nil && x.owns(p.owner, op) {
				continue
			}
			if p.owner = nil; !slices.Contains(result.places, p) {
				result.places = append(result.places, p)
			}
		}
	})
	x.callees[fn] = result
	return result
}

// Decl returns the declaration of fn, if it is in the package and has a body.
func (x *Index) Decl(fn *types.Func) (inspector.Cursor, bool) {
	def, ok := x.Def(fn.Origin())
	if !ok {
		return def, false
	}
	decl, ok := def.Parent().Node().(*ast.FuncDecl)
	return def.Parent(), ok && decl.Body != nil
}
