package heat

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
)

// callers is what the callers of a function say of it.
type callers struct {
	heat finding.Heat
	loop token.Pos // of the loops that call it on every iteration, the one that does least
	work float64   // of that iteration
}

func (m *Map) callersOf(decl ast.Decl) callers {
	if known, ok := m.callers.Load(decl); ok {
		return known.(callers)
	}
	result := callers{heat: coldlyCalled}
	key, _ := m.identify(decl)
	uses := m.uses
	if decl != nil {
		uses = uses.For(decl.Pos())
	}
	if caller, ok := m.hotCallees()[key]; ok {
		result.heat = hot("called from hot code in " + caller)
	} else if isWarm(uses, key, map[string]bool{}) {
		result.heat = warm
	}
	for _, note := range uses.Notes(calledInLoop + key) {
		work, _ := strconv.ParseFloat(note.Value, 64) // as noteUse wrote it
		if !result.loop.IsValid() || work < result.work {
			result.loop, result.work = note.Pos, work
		}
	}
	m.callers.Store(decl, result)
	return result
}

// isWarm reports whether any but cold code may call the function with the given key.
func isWarm(uses *survey.Table, key string, visited map[string]bool) bool {
	if visited[key] {
		return false
	}
	visited[key] = true
	name, isMethod := key[strings.LastIndexByte(key, '.')+1:], strings.HasPrefix(key, "(")
	switch {
	case token.IsExported(name), uses.Has(usedWarmly + key):
		return true
	case !uses.Has(mentioned + key), isMethod && uses.Has(inInterface+name):
		return true // its callers are out of sight
	}
	return slices.ContainsFunc(uses.Values(calledBy+key), func(caller string) bool { return isWarm(uses, caller, visited) })
}

// findHotCallees follows the calls of marked code, nearest first.
func (m *Map) findHotCallees() map[string]string {
	callees := map[string]string{}
	for calls := m.uses.Values(calledHotly); len(calls) > 0; calls = calls[1:] {
		callee, caller, _ := strings.Cut(calls[0], "\t")
		if _, known := callees[callee]; !known {
			callees[callee] = caller
			calls = append(calls, m.uses.Values(callsOf+callee)...)
		}
	}
	return callees
}
