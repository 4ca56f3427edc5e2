package model

import (
	"go/ast"
	"go/types"
)

// function returns fn, if this package declares it.
func (m *Model) function(fn *types.Func) *Function {
	f := m.declared[fn]
	if f == nil && m.survey.Loader != nil && fn.Pkg() == m.pass.Pkg {
		if loaded := m.paths.Load(fn); loaded != nil {
			f = m.declareFunc(fn, loaded.Decl.(*ast.FuncDecl), loaded.File, int(fn.Pos()))
			f.loaded = loaded
		}
	}
	return f
}

// callee is function, unless callers are to know fn without its body.
func (m *Model) callee(fn *types.Func) *Function {
	if isHousekeeping(fn) {
		return nil
	}
	return m.function(fn)
}

// unload keeps of a loaded function that is solved only what its callers need.
func (f *Function) unload() {
	if f.loaded == nil {
		return
	}
	if f.Graph != nil {
		f.Graph.Recycle()
	}
	f.loaded.Recycle()
	f.loaded, f.Syntax, f.file, f.Graph, f.body, f.first = nil, nil, nil, nil, nil, nil
}
