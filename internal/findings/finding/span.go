package finding

import (
	"fmt"
	"go/token"
)

// A Span is a range of source, as //line directives present it.
type Span struct {
	File       string // absolute
	Start, End Position
}

// A Position counts lines and byte columns from 1.
type Position struct{ Line, Column int }

// SpanOf returns the span from pos to end.
func SpanOf(fset *token.FileSet, pos, end token.Pos) Span {
	return Between(fset.Position(pos), fset.Position(end))
}

// Between returns the span between two positions of a file.
func Between(from, to token.Position) Span {
	return Span{from.Filename, Position{from.Line, from.Column}, Position{to.Line, to.Column}}
}

func (s Span) String() string { return fmt.Sprintf("%s:%d:%d", s.File, s.Start.Line, s.Start.Column) }
