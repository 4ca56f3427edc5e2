package model

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/model/flow"
)

// A Reason says why something is on the heap.
type Reason struct {
	flow.Step        // the step that does it
	Text      string // "it is passed to io.Writer.Write"
	Captured  bool   // on the way, a closure captures it
	Path      []analysis.RelatedInformation
}

// Explain traces the escape of a cell.
func (f *Function) Explain(cell flow.ID) Reason {
	var r Reason
	for _, step := range f.Graph.Trace(cell) {
		if step.Node == nil || step.Move == flow.Enclosed {
			continue
		}
		r.Captured = r.Captured || step.Move == flow.Captured
		r.Step = step
		related := analysis.RelatedInformation{Pos: step.Node.Pos(), End: Head(step.Node).End(), Message: f.model.describe(step)}
		if !slices.Contains(r.Path, related) {
			r.Path = append(r.Path, related)
		}
	}
	switch {
	case r.Node == nil:
	case r.Captured && r.Move != flow.Captured:
		r.Text = "it is captured by a closure that is " + f.model.describe(r.Step)
	default:
		r.Text = "it is " + f.model.describe(r.Step)
	}
	return r
}

// describe completes "it is ...".
func (m *Model) describe(s flow.Step) string {
	switch s.Move {
	case flow.Assigned:
		return "assigned to " + Text(s.Node)
	case flow.Returned:
		return "returned"
	case flow.Captured:
		return "captured by a closure"
	case flow.Passed, flow.PassedIndirect, flow.PassedToIO:
		if _, call := s.Node.(*ast.CallExpr); !call && m.isMethodValue(s.Node) {
			return "bound to the method value " + Text(s.Node)
		}
		return "passed to " + m.CalleeName(s.Node)
	case flow.StoredGlobal:
		if _, ok := s.Node.(ast.Expr); !ok {
			return "stored in a package variable"
		}
		return "stored in the package variable " + Text(s.Node)
	case flow.StoredIndirect:
		return "stored in " + Text(s.Node)
	case flow.StoredInMap:
		return "stored in a map"
	case flow.Appended:
		return "stored in a slice by " + m.CalleeName(s.Node)
	case flow.Sent:
		return "sent on a channel"
	case flow.Panicked:
		return "passed to panic"
	case flow.Started:
		if _, call := s.Node.(*ast.CallExpr); call {
			return "passed to " + m.CalleeName(s.Node)
		}
		return "used by a go statement"
	case flow.Deferred:
		return "deferred in a loop"
	case flow.TooLarge:
		return "too large for the stack"
	case flow.OutlivesLoop:
		return "kept" + holder(s.Node) + " after its iteration"
	}
	return "kept" + holder(s.Node) + " beyond the func literal"
}

func (m *Model) isMethodValue(n ast.Node) bool {
	selector, _ := n.(*ast.SelectorExpr)
	return m.pass.TypesInfo.Selections[selector] != nil && m.index.nodes[n].site != nil
}

func holder(n ast.Node) string {
	switch n.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
		return " in " + Text(n)
	}
	return ""
}

// Head returns a node without its body, if it has one.
func Head(n ast.Node) analysis.Range {
	switch n := n.(type) {
	case *ast.FuncLit:
		return n.Type
	case *ast.RangeStmt:
		return Span{n.Pos(), n.X.End()}
	case *ast.GoStmt:
		return Span{n.Go, n.Go + token.Pos(len("go"))}
	case *ast.DeferStmt:
		return Span{n.Defer, n.Defer + token.Pos(len("defer"))}
	}
	return n
}

// A Span is a range of source that no single node covers.
type Span struct{ From, To token.Pos }

func (s Span) Pos() token.Pos { return s.From }
func (s Span) End() token.Pos { return s.To }
