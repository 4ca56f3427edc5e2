package model

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// QualifiedName names a function as other packages write it: "io.Copy", "bytes.Buffer.Write".
func QualifiedName(fn *types.Func) string {
	name := fn.Name()
	if recv := fn.Signature().Recv(); recv != nil {
		base, _ := typed.Pointee(recv.Type())
		named, ok := types.Unalias(base).(*types.Named)
		if !ok {
			return name
		}
		name = named.Obj().Name() + "." + name
	}
	if fn.Pkg() == nil {
		return name
	}
	return fn.Pkg().Name() + "." + name
}

// Local drops the qualifier of this package from a qualified name.
func (m *Model) Local(name string) string { return strings.TrimPrefix(name, m.pass.Pkg.Name()+".") }

// TypeName writes t as this package does.
func (m *Model) TypeName(t types.Type) string {
	return shorten(types.TypeString(t, func(p *types.Package) string {
		if p == m.pass.Pkg {
			return ""
		}
		return p.Name()
	}))
}

// CalleeName names what the node of a flow.Call calls.
func (m *Model) CalleeName(node ast.Node) string {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return Text(node)
	}
	if fn := typed.Callee(m.pass.TypesInfo, call); fn != nil {
		return m.Local(QualifiedName(fn))
	}
	return Text(call.Fun)
}

// Text returns the source of an expression, shortened to suit a message.
func Text(node ast.Node) string {
	e, ok := node.(ast.Expr)
	if _, literal := node.(*ast.FuncLit); !ok || literal {
		return "a func literal"
	}
	if literal, ok := e.(*ast.CompositeLit); ok && literal.Type == nil { // an element of another literal
		return "{...}"
	}
	return shorten(strings.ReplaceAll(types.ExprString(e), "…", "..."))
}

func shorten(text string) string {
	const most = 48
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}

// unqualified drops the import path from the types.Func.Id of an unexported method.
func unqualified(id string) string { return id[strings.LastIndexByte(id, '.')+1:] }

// Label names what a site allocates, for readers who do not see its source.
func (m *Model) Label(site *flow.Site) string {
	if site.Label != "" || site.Source == nil {
		return site.Label
	}
	node := site.Source.Node
	switch site.Kind {
	case flow.Variable:
		return "the variable " + site.Source.Var.Name()
	case flow.Closure:
		return "a closure"
	case flow.MethodValue:
		return "the method value " + Text(node)
	case flow.RangeBody:
		return "the closure of a range-over-func loop"
	case flow.Wrapper:
		return "the closure of a go or defer statement"
	case flow.Box:
		return "a box for " + Text(node)
	case flow.Variadic:
		return "the argument slice of " + m.CalleeName(node)
	case flow.Goroutine:
		return "a goroutine"
	case flow.Postponed:
		return "the record of a deferred call"
	case flow.Recovery:
		return "what a recovered panic needs"
	case flow.Insertion:
		return "room in the map " + Text(node.(*ast.IndexExpr).X)
	case flow.Growth:
		return "room to append to " + Text(node.(*ast.CallExpr).Args[0])
	}
	if assign, ok := node.(*ast.AssignStmt); ok {
		return "a longer " + Text(assign.Lhs[0])
	}
	return Text(node)
}

// Chain words a chain of calls: "hash -> lib.Mix".
func (m *Model) Chain(names []string) string {
	local := make([]string, len(names))
	for i, name := range names {
		local[i] = m.Local(name)
	}
	return strings.Join(slices.Compact(local), " -> ")
}

// LabelOf names what a allocates, or the unknown code that it calls.
func (f *Function) LabelOf(a Allocation) string {
	if a.Site != nil {
		return f.model.Label(a.Site)
	}
	return a.Label
}
