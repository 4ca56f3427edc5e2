package format

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// worth says where a call deserves a reader's time, given whether its replacement is as clear.
func (k *checker) worth(call fmtCall, clear bool) finding.Worth {
	place := k.Paths.At(call.Node().Pos())
	prose, named := isProse(call.pieces), k.constantsIn(call.format)
	incidental := describes(call.Cursor) || k.isDwarfed(call)
	switch {
	case k.feedsBuilder(call):
		return finding.Minor
	case slices.ContainsFunc(named, types.Object.Exported), // the name says more than its text
		place.Loop == nil && (incidental || place.Forks > 0 || prose && !place.Always),
		place.Loop != nil && prose && place.Forks > 0, // most likely a complaint
		place.Loop != nil && (prose || !place.Unconditional()) && k.Heat.Incidental(call.Node().Pos()),
		place.Loop == nil && len(call.pieces) == 1 && call.pieces[0].operand == nil:
		return finding.Modest
	case clear && call.boxed > 0 && (place.Always || place.Loop != nil) && !prose && len(named) == 0:
		return finding.Waste
	}
	return finding.Cost
}

// isProse reports whether the text is a sentence or a line for a person, not a key or a name.
func isProse(pieces []piece) bool {
	spaces := 0
	for _, p := range pieces {
		spaces += strings.Count(p.text, " ") + 2*strings.Count(p.text, "\n")
	}
	return spaces >= 2
}

// describes reports whether c is in a function that describes a value to a person.
func describes(c inspector.Cursor) bool {
	fn, _ := effects.Func(c)
	if !fn.Valid() {
		return false
	}
	decl, ok := fn.Node().(*ast.FuncDecl)
	if !ok {
		return false
	}
	name := strings.ToLower(decl.Name.Name)
	return name == "string" || name == "gostring" || name == "error" || name == "errors" || strings.HasPrefix(name, "dump") || strings.HasPrefix(name, "debug")
}

// isDwarfed reports whether an operand is text that another call builds, which costs as much again.
func (k *checker) isDwarfed(call fmtCall) bool {
	return slices.ContainsFunc(call.pieces, func(p piece) bool {
		if p.conversion != verbatim || k.Effects.Pure(p.operand) {
			return false
		}
		fn := typed.Callee(k.TypesInfo, p.operand)
		return fn == nil || !k.Model.Inlinable(fn)
	})
}

// feedsBuilder reports whether the call is added to a string that format/concat turns into a
// builder. That finding stands for the line, and the call is reported once it is a write.
func (k *checker) feedsBuilder(call fmtCall) bool {
	c := call.Cursor
	for c.ParentEdgeKind() == edge.BinaryExpr_X || c.ParentEdgeKind() == edge.BinaryExpr_Y {
		c = c.Parent()
	}
	assign, ok := c.Parent().Node().(*ast.AssignStmt)
	return ok && len(k.added(assign)) > 0 && k.built[k.Effects.Var(assign.Lhs[0])]
}

// readsAsWell reports whether a concatenation is as clear as the format was: a lone operand, or a
// few strings and at most one int.
func readsAsWell(pieces []piece) bool {
	if len(pieces) == 1 {
		return pieces[0].conversion != float32Text && pieces[0].conversion != float64Text
	}
	operands, numbers := 0, 0
	for _, p := range pieces {
		switch p.conversion {
		case nil:
		case verbatim:
			operands++
		case smallDecimal:
			operands, numbers = operands+1, numbers+1
		default:
			return false
		}
	}
	return operands <= 3 && numbers <= 1
}
