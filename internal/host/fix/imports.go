package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/perflint/perflint/internal/findings/finding"
)

// An importSpec has a name only if the source gives one.
type importSpec struct{ name, path string }

// qualifier guesses the name that code uses. A wrong guess finds no uses, and changes nothing.
func (i importSpec) qualifier() string { return cmp.Or(i.name, path.Base(i.path)) }

// importChanges are what the fixes of a file, taken singly, do to its imports.
type importChanges struct {
	edited         bool
	added, removed []importSpec
}

// note records the effect of one fix's edits to the imports of s.
func (c *importChanges) note(s source, list []finding.Edit) error {
	if len(list) == 0 {
		return nil
	}
	var own edits
	own.add(list, 0)
	text, err := own.apply(s.text[:s.bodyStart()], layout{})
	if err != nil {
		return err
	}
	header, err := parse(list[0].File, text)
	if err != nil {
		return err
	}
	before, after := s.imports(), header.imports()
	c.edited = true
	c.added = append(c.added, without(after, before, c.added)...)
	c.removed = append(c.removed, without(before, after, c.removed)...)
	return nil
}

// settle returns the text of after with every import that a fix added, and without those whose
// last uses the fixes took away between them.
func (c *importChanges) settle(before, after source, l layout) ([]byte, error) {
	usedBefore, usedAfter := before.qualifiers(), after.qualifiers()
	wanted := slices.DeleteFunc(slices.Concat(before.imports(), c.added), func(i importSpec) bool {
		return !usedAfter[i.qualifier()] && (usedBefore[i.qualifier()] && !slices.Contains(c.added, i) || slices.Contains(c.removed, i))
	})
	missing, unwanted := without(wanted, after.imports()), without(after.imports(), wanted)
	if len(missing)+len(unwanted) == 0 {
		return after.text, nil
	}
	return after.changeImports(missing, unwanted, before.groupsImports(), l)
}

// changeImports reprints the import declarations of s, and nothing else. A lone import keeps its
// parentheses only if grouped is set.
func (s source) changeImports(add, remove []importSpec, grouped bool, l layout) ([]byte, error) {
	const clause = "package p"
	start, end := s.offset(s.syntax.Name.End()), s.importsEnd()
	header, err := parse("", slices.Concat([]byte(clause), s.text[start:end]))
	if err != nil {
		return nil, err
	}
	for _, i := range add {
		astutil.AddNamedImport(header.fset, header.syntax, i.name, i.path)
	}
	for _, i := range remove {
		astutil.DeleteNamedImport(header.fset, header.syntax, i.name, i.path)
	}
	if file := header.syntax; !grouped && len(file.Imports) == 1 && len(file.Comments) == 0 {
		file.Decls[0].(*ast.GenDecl).Lparen = token.NoPos
	}
	var printed strings.Builder
	if err := format.Node(&printed, header.fset, header.syntax); err != nil {
		return nil, err
	}
	imports := strings.TrimSuffix(strings.TrimPrefix(printed.String(), clause), "\n")
	return slices.Concat(s.text[:start], []byte(l.lineEnds(imports)), s.text[end:]), nil
}

var declaration = regexp.MustCompile(`(?m)^\s*(const|func|type|var)\b`)

// editsImports reports whether edit is about imports alone.
func (s source) editsImports(edit finding.Edit) bool {
	return s.offset(s.syntax.Name.End()) <= edit.Start && edit.End <= s.bodyStart() &&
		!declaration.MatchString(edit.New)
}

// importDecls returns the import declarations, which come first.
func (s source) importDecls() []ast.Decl {
	for i, decl := range s.syntax.Decls {
		if decl, ok := decl.(*ast.GenDecl); !ok || decl.Tok != token.IMPORT {
			return s.syntax.Decls[:i]
		}
	}
	return s.syntax.Decls
}

func (s source) groupsImports() bool {
	return slices.ContainsFunc(s.importDecls(), func(decl ast.Decl) bool { return decl.(*ast.GenDecl).Lparen.IsValid() })
}

// bodyStart returns the offset of the first declaration that is no import.
func (s source) bodyStart() int {
	if n := len(s.importDecls()); n < len(s.syntax.Decls) {
		return s.offset(s.syntax.Decls[n].Pos())
	}
	return len(s.text)
}

// importsEnd returns the offset after the last import, or the package clause, and its line comment.
func (s source) importsEnd() int {
	end := s.offset(s.syntax.Name.End())
	if decls := s.importDecls(); len(decls) > 0 {
		end = s.offset(decls[len(decls)-1].End())
	}
	rest, _, _ := bytes.Cut(s.text[end:], []byte("\n"))
	if bytes.HasPrefix(bytes.TrimSpace(rest), []byte("//")) {
		end += len(bytes.TrimSuffix(rest, []byte("\r")))
	}
	return end
}

func (s source) imports() []importSpec {
	specs := make([]importSpec, len(s.syntax.Imports))
	for i, spec := range s.syntax.Imports {
		specs[i].path, _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
		if spec.Name != nil {
			specs[i].name = spec.Name.Name
		}
	}
	return specs
}

// qualifiers returns each x of an x.y in s that s does not declare.
func (s source) qualifiers() map[string]bool {
	names := map[string]bool{}
	for node := range ast.Preorder(s.syntax) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok && id.Obj == nil {
				names[id.Name] = true
			}
		}
	}
	return names
}

// without returns the specs that are in none of the other lists.
func without(specs []importSpec, others ...[]importSpec) []importSpec {
	excluded := slices.Concat(others...)
	return slices.DeleteFunc(slices.Clone(specs), func(i importSpec) bool { return slices.Contains(excluded, i) })
}
