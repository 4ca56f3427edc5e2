// Package model predicts what the compiler makes of a package.
package model

import (
	"go/ast"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// Analyzer provides a *Model.
var Analyzer = &analysis.Analyzer{
	Name:       "model",
	Doc:        "predict inlining, devirtualization, escape and boxing",
	ResultType: reflect.TypeFor[*Model](),
	Run:        func(*analysis.Pass) (any, error) { return new(Model), nil },
}

// An Answer is a prediction. Passes stay silent on Unknown.
type Answer uint8

const (
	No Answer = iota
	Unknown
	Yes
)

// A Model answers questions about one package. It is safe for concurrent use.
type Model struct{}

// Escapes reports whether the storage that e creates is on the heap. The expression is a slice or
// map literal, &T{...}, new, make, a func literal, a string conversion or a concatenation.
func (m *Model) Escapes(e ast.Expr) Answer { return Unknown }

// Outlives reports whether a pointer to the storage that e creates can survive the iteration, or
// else the call, that created it. Unlike Escapes, it disregards size.
func (m *Model) Outlives(e ast.Expr) Answer { return Unknown }

// VarEscapes reports whether the local variable or parameter v is moved to the heap.
func (m *Model) VarEscapes(v *types.Var) Answer { return Unknown }

// SharesBytes reports whether the compiler lets the conversion []byte(s) use the string's memory.
func (m *Model) SharesBytes(conversion ast.Expr) Answer { return Unknown }

// Retains reports whether fn lets the pointer in an argument reach the heap or a result.
// The receiver, if any, is parameter 0.
func (m *Model) Retains(fn *types.Func, param int) Answer { return Unknown }

// Inlinable reports whether calls of fn are inlined.
func (m *Model) Inlinable(fn *types.Func) bool { return false }

// Dead reports whether the compiler discards n, as it does under a constant false condition.
func (m *Model) Dead(n ast.Node) bool { return false }

// Sizeof returns the size of t on the target. It fails if that depends on a type parameter.
func (m *Model) Sizeof(t types.Type) (size int64, ok bool) { return 0, false }

// DropsRangeCopies reports whether the toolchain drops the copy of a range variable whose fields
// are all read before any store or call.
func (m *Model) DropsRangeCopies() bool { return false }
