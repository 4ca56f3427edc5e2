package profile

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/filecache"
)

// A source says where the functions of one Go file stand today.
type source struct {
	pkgName string
	content []byte
	decls   []*decl // functions, in order
	global  decl    // the literals outside them
}

// A decl is a function, or a literal within one.
type decl struct {
	name        string
	first, last int
	literals    []*decl // those directly inside, in the order in which the compiler numbers them
	all         []int   // the first lines of all literals inside
	loops       []int   // and of all range loops, whose bodies may be functions too
}

var sources = filecache.New(256<<20, parseSource)

// sourceOf returns an empty source for a file that cannot be read, so that nothing matches it.
func sourceOf(name string) *source {
	if s, err := sources.Load(name); err == nil {
		return s
	}
	return &source{}
}

func parseSource(name string, content []byte) (*source, error) {
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, name, content, parser.SkipObjectResolution) // a partial tree will do
	line := func(pos token.Pos) int { return fset.Position(pos).Line }
	s := &source{pkgName: file.Name.Name, content: content}
	for _, node := range file.Decls {
		top := &s.global
		if fn, ok := node.(*ast.FuncDecl); ok {
			top = &decl{name: finding.FuncName(fn), first: line(fn.Pos()), last: line(fn.End())}
			s.decls = append(s.decls, top)
		}
		top.collect(top, node, line)
	}
	return s, nil
}

// collect notes the literals and loops in body, which belongs to d, a part of top.
func (d *decl) collect(top *decl, body ast.Node, line func(token.Pos) int) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.RangeStmt:
			top.loops = append(top.loops, line(n.Pos()))
		case *ast.FuncLit:
			literal := &decl{first: line(n.Pos())}
			d.literals, top.all = append(d.literals, literal), append(top.all, literal.first)
			literal.collect(top, n.Body, line)
			return false
		}
		return true
	})
}

// named returns the function with a name, or nil.
func (s *source) named(name string) *decl {
	if name == globalName {
		return &s.global
	}
	if i := slices.IndexFunc(s.decls, func(d *decl) bool { return d.name == name }); i >= 0 {
		return s.decls[i]
	}
	return nil
}

// around returns the function that holds a line, or nil.
func (s *source) around(line int) *decl {
	i, _ := slices.BinarySearchFunc(s.decls, line, func(d *decl, line int) int { return d.last - line })
	if i < len(s.decls) && s.decls[i].first <= line {
		return s.decls[i]
	}
	return nil
}

// lineSpan returns the span of a line's text, without its indentation.
func (s *source) lineSpan(file string, number int) finding.Span {
	var text []byte
	if lines := bytes.SplitN(s.content, []byte("\n"), number+1); 0 < number && number <= len(lines) {
		text = bytes.TrimRight(lines[number-1], " \t\r")
	}
	indent := len(text) - len(bytes.TrimLeft(text, " \t"))
	return finding.Span{File: file, Start: finding.Position{Line: number, Column: indent + 1}, End: finding.Position{Line: number, Column: len(text) + 1}}
}

// numbered returns the literal that a suffix such as ".func2.1" denotes, or nil.
func (d *decl) numbered(suffix string) *decl {
	for number := range strings.SplitSeq(strings.TrimPrefix(suffix, ".func"), ".") {
		n, err := strconv.Atoi(number)
		if err != nil || n < 1 || n > len(d.literals) {
			return nil
		}
		d = d.literals[n-1]
	}
	return d
}
