package incremental

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A Source is a Go file as it is now.
type Source struct {
	Name    string
	Hash    [sha256.Size]byte
	Size    int
	Content func() []byte // reads it at most once, and is safe for concurrent use
}

// Redirects reports whether a file may have //line directives. They make positions depend on more
// than the lines above.
func Redirects(content []byte) bool {
	for _, start := range []string{"\n//line ", "/*line "} {
		if bytes.Contains(content, []byte(start)) {
			return true
		}
	}
	return bytes.HasPrefix(content, []byte("//line "))
}

// split divides a file, which was parsed with its comments, into Decls without results.
func split(source Source, syntax *ast.File) *File {
	f := &File{Name: source.Name, Hash: source.Hash, Imports: importsOf(syntax)}
	f.ImportsTesting = !isTest(source) && slices.ContainsFunc(f.Imports, func(i Import) bool { return i.Path == "testing" })
	content := source.Content()
	offset := func(pos token.Pos) int { return int(pos - syntax.FileStart) }
	// nextLine goes on past a comment that spans lines, so that each Decl can be parsed alone.
	nextLine := func(pos token.Pos) int {
		end := offset(pos)
		i := sort.Search(len(syntax.Comments), func(i int) bool { return syntax.Comments[i].Pos() >= pos })
		for _, group := range syntax.Comments[i:] {
			for _, c := range group.List {
				if offset(c.Pos()) >= lineEnd(content, end) {
					return lineEnd(content, end)
				}
				if end = offset(c.Pos()); c.Text[1] == '*' { // c.End overlooks carriage returns
					end += len("/*") + bytes.Index(content[end+len("/*"):], []byte("*/"))
				}
			}
		}
		return lineEnd(content, end)
	}
	last, seen := &Decl{Line: 1}, map[string]int{}
	add := func(end int, decls []ast.Decl) {
		d := &Decl{Start: last.End, End: end, Line: last.Line + bytes.Count(content[last.Start:last.End], []byte("\n"))}
		if fn := loneFunc(decls); fn != nil {
			d.Func, d.Open, d.Close = funcName(fn), offset(fn.Body.Lbrace), offset(fn.Body.Rbrace)
			d.Linked = bytes.Contains(content[d.Start:d.End], []byte("//go:linkname"))
			d.Head = hash(append(pragmas(content[d.Start:offset(fn.Pos())]), content[offset(fn.Pos()):d.Open])...)
		} else if len(decls) == 1 && d.Start > 0 && is.A[*ast.GenDecl](decls[0]) && !isImport(decls[0]) {
			start := offset(decls[0].Pos())
			above := content[d.Start:start]
			d.Head = hash(slices.Concat(pragmas(above), suppression.FindAll(above, -1), [][]byte{content[start:d.End]})...)
		}
		d.HasDirective = mayHaveDirective(content[d.Start:d.End])
		name := d.Func
		if len(decls) == 1 && d.Start > 0 && isImport(decls[0]) && !d.HasDirective && !pragma.Match(content[d.Start:d.End]) {
			d.OnlyImports, name = true, "import" // so that one more leaves the other IDs alone
		}
		d.ID = fmt.Sprintf("%s:%s#%d", filepath.Base(f.Name), name, seen[name])
		seen[name]++
		if d.Text = hash(content[d.Start:d.End]); d.isFunc() {
			d.Text = hash([]byte(d.Text), []byte(last.ID))
		}
		f.Decls, last = append(f.Decls, d), d
		if d.Start == 0 || len(decls) > 0 && isImport(decls[0]) {
			f.Preamble = len(f.Decls)
		}
	}
	end, first := nextLine(syntax.Name.End()), 0
	for i, decl := range syntax.Decls {
		if offset(decl.Pos()) >= end {
			add(end, syntax.Decls[first:i])
			first = i
		}
		end = nextLine(decl.End())
	}
	if len(f.Decls) == 0 {
		first = len(syntax.Decls) // a function on the line of the package clause is not alone there
	}
	add(end, syntax.Decls[first:])
	if rest := content[end:]; mayHaveDirective(rest) || pragma.Match(rest) { // other comments there mean nothing
		add(len(content), nil)
	}
	return f
}

// lineEnd returns the offset after the line that holds an offset.
func lineEnd(content []byte, offset int) int {
	if i := bytes.IndexByte(content[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(content)
}

func isImport(decl ast.Decl) bool {
	group, ok := decl.(*ast.GenDecl)
	return ok && group.Tok == token.IMPORT
}

func loneFunc(decls []ast.Decl) *ast.FuncDecl {
	if len(decls) != 1 {
		return nil
	}
	if fn, ok := decls[0].(*ast.FuncDecl); ok && fn.Body != nil {
		return fn
	}
	return nil
}

var asReference = strings.NewReplacer("(*", "", ").", " ", ".", " ")

func funcName(fn *ast.FuncDecl) string { return asReference.Replace(finding.FuncName(fn)) }

// pragma matches the comments that speak to the toolchain.
var pragma = regexp.MustCompile(`//(go:|export ).*`)

// suppression matches the comments that can hide findings. On a type they hide those at its uses.
var suppression = regexp.MustCompile(`(perflint|nolint).*`)

func mayHaveDirective(text []byte) bool {
	return bytes.Contains(text, []byte("perflint")) || bytes.Contains(text, []byte("nolint"))
}

func pragmas(text []byte) [][]byte { return pragma.FindAll(text, -1) }

// declAt returns the syntax of a Decl that is one function.
func declAt(syntax *ast.File, d *Decl) *ast.FuncDecl {
	i := sort.Search(len(syntax.Decls), func(i int) bool { return int(syntax.Decls[i].End()-syntax.FileStart) > d.Start })
	return syntax.Decls[i].(*ast.FuncDecl)
}

// words returns the identifiers in n.
func words(n ast.Node) (names []string) {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok {
			names = append(names, id.Name)
		}
	}
	return names
}

// at returns the Decl that holds an offset. What follows the last belongs to it.
func (f *File) at(offset int) *Decl {
	return f.Decls[sort.Search(len(f.Decls)-1, func(i int) bool { return f.Decls[i].End > offset })]
}

// onLine returns the Decl that holds a line.
func (f *File) onLine(line int) *Decl {
	return f.Decls[sort.Search(len(f.Decls)-1, func(i int) bool { return f.Decls[i+1].Line > line })]
}
