package incremental

import (
	"errors"
	"go/ast"
	"go/token"
	"slices"
	"sync"

	"github.com/perflint/perflint/internal/code/is"
)

// A selection gathers the Decls of a round. It goes by names alone, and so errs towards more.
//
// A type brings all its methods, and their signatures would lead to half of a package. But unless
// some code selects a method, they serve only to tell which interfaces a type implements. So a
// shallow selection takes no more than the identity of the types there, which are then opaque.
type selection struct {
	*Round
	shallow bool
	imports set // the names that they declare

	taken   map[*Decl]bool
	opened  map[int]bool    // the files of which something was taken
	pending map[int][]*Decl // by file, what is taken but not parsed

	named    set             // the package-level names that are mentioned
	opaque   set             // those of types, if their identity would do
	selected set             // the names that follow a dot
	members  map[Member]bool // and whether more than its identity is needed

	onNamed, onSelected map[string][]func() // what waits for a name
	idle                map[*ast.ValueSpec]bool
}

// A Member is what a qualified identifier in a file may stand for.
type Member struct {
	File            *ast.File
	Qualifier, Name string
}

func newSelection(r *Round, shallow bool) *selection {
	s := &selection{
		Round: r, shallow: shallow, imports: set{},
		taken: map[*Decl]bool{}, opened: map[int]bool{}, pending: map[int][]*Decl{},
		named: set{}, opaque: set{}, selected: set{}, members: map[Member]bool{},
		onNamed: map[string][]func(){}, onSelected: map[string][]func(){}, idle: map[*ast.ValueSpec]bool{},
	}
	s.imports.add(r.next.ImportNames)
	return s
}

// Members returns what the syntax may use of its imports, and whether it needs more than its identity.
func (r *Round) Members() map[Member]bool { return r.selection.members }

// Selects reports whether the syntax may select a method of that name.
func (r *Round) Selects(method string) bool { return r.selection.selected[method] }

func (s *selection) parse() error {
	for i, f := range s.files {
		// One signature can show that all of a file supports tests.
		needsSignatures := f.ImportsTesting && slices.ContainsFunc(f.Decls, s.inFocus)
		for _, d := range f.Decls {
			if needsSignatures || s.lacksAPI() || s.view.has(d) {
				s.take(located{d, i})
			}
		}
	}
	for _, name := range s.redeclared {
		s.mention(name)
	}
	for len(s.pending) > 0 {
		if err := s.parsePending(); err != nil {
			return err
		}
	}
	for spec := range s.idle { // the others of its group were wanted
		end := spec.End() - 1
		spec.Type, spec.Values = &ast.StructType{Struct: end, Fields: &ast.FieldList{Opening: end, Closing: end}}, nil
	}
	return nil
}

// parsePending parses what is taken, and takes what that mentions.
func (s *selection) parsePending() error {
	wave, known, errs := s.pending, make([]int, len(s.files)), make([]error, len(s.files))
	s.pending = map[int][]*Decl{}
	var wg sync.WaitGroup
	for i, decls := range wave {
		known[i] = len(s.Syntax[i].Decls)
		wg.Go(func() { errs[i] = s.parseDecls(i, decls) })
	}
	wg.Wait()
	for i := range wave {
		for _, decl := range s.Syntax[i].Decls[known[i]:] {
			scanner{s, s.Syntax[i]}.decl(s.files[i].at(int(decl.Pos()-s.Syntax[i].FileStart)), decl)
		}
	}
	return errors.Join(errs...)
}

func (s *selection) take(d located) {
	if f := s.files[d.file]; !s.opened[d.file] {
		s.opened[d.file] = true
		for _, preamble := range f.Decls[:f.Preamble] {
			s.take(located{preamble, d.file})
		}
	}
	if !s.taken[d.Decl] {
		s.taken[d.Decl], s.pending[d.file] = true, append(s.pending[d.file], d.Decl)
	}
}

func (s *selection) mention(name string) {
	if declarers := s.declarers[name]; declarers != nil && name != "_" && !s.named[name] {
		s.named[name] = true
		for _, d := range declarers {
			s.take(d)
		}
		run(s.onNamed[name])
	}
}

func (s *selection) choose(name string) {
	if !s.selected[name] {
		s.selected[name] = true
		run(s.onSelected[name])
	}
}

func run(waiting []func()) {
	for _, f := range waiting {
		f()
	}
}

// A scanner tells a selection what the syntax of a file mentions.
type scanner struct {
	*selection
	file *ast.File
}

func (s scanner) decl(d *Decl, decl ast.Decl) {
	isHidden := !s.view.has(d)
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv != nil {
			s.walk(decl.Recv, false)
		}
		if decl.Recv != nil && isHidden && d.isFunc() {
			s.method(decl.Name.Name, decl.Type)
		} else if s.walk(decl.Type, false); decl.Body != nil {
			s.walk(decl.Body, false)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.typeSpec(spec, isHidden)
			case *ast.ValueSpec:
				if isVariable := decl.Tok == token.VAR; isVariable && s.shallow && !s.inFocus(d) {
					s.variables(spec, isHidden)
				} else {
					s.walk(spec, isVariable && isHidden)
				}
			}
		}
	}
}

func (s scanner) typeSpec(spec *ast.TypeSpec, isHidden bool) {
	literal, isInterface := spec.Type.(*ast.InterfaceType)
	if !isInterface || !isHidden || spec.TypeParams != nil {
		s.walk(spec, false)
		return
	}
	s.mention(spec.Name.Name)
	for _, field := range literal.Methods.List {
		if len(field.Names) == 1 {
			s.method(field.Names[0].Name, field.Type)
		} else {
			s.walk(field.Type, false)
		}
	}
}

// variables scans spec once any of its names is mentioned. A group may hold all the state of a program.
func (s scanner) variables(spec *ast.ValueSpec, isHidden bool) {
	s.idle[spec] = true
	scan := func() {
		if s.idle[spec] {
			delete(s.idle, spec)
			s.walk(spec, isHidden)
		}
	}
	for _, name := range spec.Names {
		if s.onNamed[name.Name] = append(s.onNamed[name.Name], scan); s.named[name.Name] {
			scan()
		}
	}
}

func (s scanner) method(name string, signature ast.Expr) {
	if !s.shallow || s.selected[name] {
		s.walk(signature, false)
		return
	}
	s.onSelected[name] = append(s.onSelected[name], func() { s.walk(signature, false) })
	s.identify(signature)
}

// identify takes what the identity of a type needs.
func (s scanner) identify(t ast.Expr) {
	ast.Inspect(t, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil, *ast.FuncType, *ast.FieldList, *ast.StarExpr, *ast.Ellipsis, *ast.MapType, *ast.ChanType:
			return true
		case *ast.ArrayType:
			if n.Len == nil {
				return true
			}
		case *ast.Field:
			s.identify(n.Type)
			return false
		case *ast.Ident:
			if slices.ContainsFunc(s.declarers[n.Name], func(d located) bool { return slices.Contains(d.Types, n.Name) }) {
				s.opaque[n.Name] = true
				return false
			}
		case *ast.SelectorExpr:
			s.member(n, false)
			return false
		}
		s.walk(n, false)
		return false
	})
}

// walk takes all that n may look up. Of an emptied variable, the type checker gets neither the
// bodies of func literals nor those elements of composite literals that no type depends on.
func (s scanner) walk(n ast.Node, isEmptied bool) {
	only := func(n ast.Expr) bool {
		if n != nil {
			s.walk(n, isEmptied)
		}
		return false
	}
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			s.mention(n.Name)
		case *ast.SelectorExpr:
			s.member(n, true)
			s.choose(n.Sel.Name)
			return only(n.X)
		case *ast.Field:
			return only(n.Type)
		case *ast.BlockStmt:
			return !isEmptied
		case *ast.CompositeLit:
			if array, _ := n.Type.(*ast.ArrayType); isEmptied && (array == nil || !is.A[*ast.Ellipsis](array.Len)) {
				return only(n.Type)
			}
		}
		return true
	})
}

func (s scanner) member(selector *ast.SelectorExpr, isWhole bool) {
	if qualifier, ok := selector.X.(*ast.Ident); ok && s.imports[qualifier.Name] {
		m := Member{s.file, qualifier.Name, selector.Sel.Name}
		s.members[m] = s.members[m] || isWhole
	}
}
