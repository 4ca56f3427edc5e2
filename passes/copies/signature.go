package copies

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// signature reports the large receiver and parameters of a function. There is no fix, because
// callers may be in files that this build does not see.
func (c *checker) signature(function inspector.Cursor) {
	decl := function.Node().(*ast.FuncDecl)
	fn, ok := c.TypesInfo.Defs[decl.Name].(*types.Func)
	if !ok || decl.Body == nil {
		return
	}
	if decl.Recv != nil {
		c.parameters(fn, decl, decl.Recv)
	}
	c.parameters(fn, decl, decl.Type.Params)
}

// parameters makes one finding of those in list, since a signature changes as a whole.
func (c *checker) parameters(fn *types.Func, decl *ast.FuncDecl, list *ast.FieldList) {
	var first *ast.Ident
	var names []string
	var size int64
	pointer := ""
	for _, field := range list.List {
		for _, name := range field.Names {
			if r, ok := c.replicaOf(name); ok && c.couldBePointer(r, fn, decl) {
				first, names, size = cmp.Or(first, name), append(names, name.Name), size+r.size
				pointer = "*" + types.ExprString(field.Type)
			}
		}
	}
	if first == nil {
		return
	}
	cost := cost(ruleParam, first, first.Name, size)
	cost.Why, cost.Advice = "it is passed by value, though only read", "take a "+pointer
	if list == decl.Recv {
		cost.Rule, cost.Why, cost.Advice = ruleReceiver, fn.Name()+" has a value receiver", "declare it on "+pointer
	} else if len(names) > 1 {
		cost.What = fmt.Sprintf("%s (%d B in all) are copied", check.List(names), size)
		cost.Why, cost.Advice = "they are passed by value, though only read", "take pointers"
		if size/int64(len(names)) < wasteSize {
			cost.Worth = finding.Cost
		}
	}
	if cost.Worth == finding.Cost && c.hasLoop(fn) {
		cost.Worth = finding.Modest // working through the value takes far longer than copying it
	}
	cost.Runs = decl.Body.Pos()
	cost.Price.Nanos *= 2 // the caller goes through a temporary
	c.Record(cost)
}

func (c *checker) couldBePointer(r replica, fn *types.Func, decl *ast.FuncDecl) bool {
	keeps := func(use effects.Use) bool { return c.moves(r, use) && c.calleeOf(use.Part) == nil }
	return !slices.ContainsFunc(r.reads, keeps) &&
		(!c.Model.Inlinable(fn) || c.survives(r, decl.Body)) &&
		!c.prescribed(fn, decl) &&
		c.Effects.Overtaken(r.reads, effects.Pointees(r.Type()), decl.Body) < effects.Seen
}

// prescribed reports whether an interface, a func type or other code may fix the signature of fn.
func (c *checker) prescribed(fn *types.Func, decl *ast.FuncDecl) bool {
	if decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, func(comment *ast.Comment) bool {
		return strings.HasPrefix(comment.Text, "//export ") || strings.HasPrefix(comment.Text, "//go:linkname ")
	}) {
		return true
	}
	for _, use := range c.Effects.Uses(fn) {
		callee := use.Part
		for callee.ParentEdgeKind() == edge.IndexExpr_X || callee.ParentEdgeKind() == edge.IndexListExpr_X {
			callee = callee.Parent()
		}
		// A goroutine or a deferred call needs the value as it was, and a pointer would escape.
		if callee.ParentEdgeKind() != edge.CallExpr_Fun || is.Postponed(callee.Parent()) {
			return true
		}
	}
	if c.contracts == nil {
		c.contracts = findContracts(c.Pkg, c.TypesInfo)
	}
	return c.contracts.bind(fn)
}

// contracts are the interface methods and func types that a package can see.
type contracts struct {
	methods map[string][]*types.Signature
	funcs   []*types.Signature
}

func findContracts(pkg *types.Package, info *types.Info) *contracts {
	c := &contracts{methods: map[string][]*types.Signature{}}
	for e, tv := range info.Types {
		if is.A[*ast.InterfaceType](e) {
			c.add(tv.Type)
		}
	}
	// Only direct imports: every host loads those completely.
	for _, pkg := range append([]*types.Package{pkg}, pkg.Imports()...) {
		for _, name := range pkg.Scope().Names() {
			if typeName, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok {
				c.add(typeName.Type())
			}
		}
	}
	return c
}

func (c *contracts) add(t types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Signature:
		c.funcs = append(c.funcs, t)
	case *types.Interface:
		for method := range t.Methods() {
			c.methods[method.Name()] = append(c.methods[method.Name()], method.Signature())
		}
	}
}

// conventional are the methods that libraries look for in values of any type. A value loses them
// silently when their receiver becomes a pointer.
var conventional = []string{
	"Error", "Format", "GoString", "String", "Is", "As", "Unwrap", "LogValue", "Value", "IsZero", "Equal", "GobEncode",
	"AppendText", "AppendBinary", "Read", "Write", "WriteTo", "Close", "ServeHTTP",
}

func (c *contracts) bind(fn *types.Func) bool {
	signature := fn.Signature()
	if signature.Recv() != nil {
		// The arity is enough: a generic interface has other types until it is instantiated.
		return slices.Contains(conventional, fn.Name()) || strings.HasPrefix(fn.Name(), "Marshal") ||
			slices.ContainsFunc(c.methods[fn.Name()], func(s *types.Signature) bool {
				return s.Params().Len() == signature.Params().Len() && s.Results().Len() == signature.Results().Len()
			})
	}
	return fn.Exported() && slices.ContainsFunc(c.funcs, func(s *types.Signature) bool { return types.Identical(s, signature) })
}

func (c *checker) hasLoop(fn *types.Func) bool {
	decl, _ := c.Effects.Decl(fn)
	for range decl.Preorder((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		return true
	}
	return false
}
