package eager

import (
	"go/ast"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// timer reports a timer that is made for one select, which does not need it if another case is ready.
func (c *checker) timer(stmt *ast.SelectStmt) {
	var made ast.Expr
	alternatives := 0
	for _, clause := range stmt.Body.List {
		comm := clause.(*ast.CommClause).Comm
		if comm == nil {
			return // it does not wait
		}
		if timer := c.timerOf(comm); timer != nil {
			made = timer
		} else if !c.Paths.At(clause.(*ast.CommClause).Colon).Cold {
			alternatives++
		}
	}
	if made == nil || alternatives == 0 || c.Paths.At(made.Pos()).Within != c.Paths.At(stmt.Pos()).Within {
		return
	}
	c.Record(check.Cost{
		Rule: ruleTimer, Node: made, Price: finding.Price{Nanos: 150, Allocs: 3},
		What: model.Text(made) + " allocates a timer and a channel", Why: "it is called before the select knows that it must wait",
		Remedy: finding.Conditional("if another case is usually ready, try those first in a select with a default"),
	})
}

// timerOf returns the call that makes the timer which comm waits for, or nil. The calls check has a
// better remedy for time.After in a loop.
func (c *checker) timerOf(comm ast.Stmt) ast.Expr {
	stmt, ok := comm.(*ast.ExprStmt)
	if !ok {
		return nil
	}
	channel := ast.Unparen(stmt.X).(*ast.UnaryExpr).X
	if typed.CalleeIn(c.TypesInfo, channel, "time") == "After" && c.Paths.At(comm.Pos()).Loop == nil {
		return channel
	}
	if field, ok := channel.(*ast.SelectorExpr); ok && is.Named(c.TypesInfo.TypeOf(field.X), "time", "Timer") {
		if origin := c.Values.Origin(field.X); typed.CalleeIn(c.TypesInfo, origin, "time") == "NewTimer" {
			return origin
		}
	}
	return nil
}
