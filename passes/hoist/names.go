package hoist

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"unicode"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// nameFor returns candidates for the name of a variable that holds e, such as "hostLower".
func (c *checker) nameFor(e ast.Expr) []string {
	subject, kind := "", c.kindOf(e)
	operands := []ast.Expr{e}
	if call, ok := e.(*ast.CallExpr); ok {
		operands = call.Args
	}
	for _, operand := range operands {
		// The last part of a path says most, and the first of anything else.
		if word := c.subjectOf(operand); subject == "" || word != "" && kind == "Path" {
			subject = word
		}
	}
	if bare := rewrite.Unexported(kind); subject == "" && !token.IsKeyword(bare) && types.Universe.Lookup(bare) == nil {
		return []string{bare, bare + "Value"}
	}
	return []string{cmp.Or(subject, "the") + kind}
}

// subjectOf returns the first name or word in e, or "".
func (c *checker) subjectOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return rewrite.Unexported(e.Name)
	case *ast.SelectorExpr:
		return rewrite.Unexported(e.Sel.Name)
	case *ast.BinaryExpr:
		return cmp.Or(c.subjectOf(e.X), c.subjectOf(e.Y))
	}
	text, _ := typed.String(c.TypesInfo, e)
	text, _, _ = strings.Cut(text, "%")
	return firstWord(text)
}

// kindOf returns a word for what e computes.
func (c *checker) kindOf(e ast.Expr) string {
	fn := typed.Callee(c.TypesInfo, e)
	switch {
	case fn == nil && is.Basic(c.TypesInfo.TypeOf(e), types.IsString):
		return "Text"
	case fn == nil:
		return "Bytes"
	case is.From("path", fn), is.From("path/filepath", fn):
		return "Path"
	}
	return cmp.Or(kindsByFunction[fn.Name()], exported(fn.Name()))
}

var kindsByFunction = map[string]string{
	"ToLower": "Lower", "ToUpper": "Upper", "Join": "Text", "Split": "Parts", "Sprintf": "Text", "Sprint": "Text", "Format": "Text",
	"String": "Text", "Repeat": "Run", "Itoa": "Text", "FormatInt": "Text", "FormatUint": "Text", "Quote": "Quoted",
	"EncodeToString": "Encoded", "Replace": "Replaced", "ReplaceAll": "Replaced",
}

func exported(name string) string {
	runes := []rune(name)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

func firstWord(text string) string {
	isNoLetter := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }
	for word := range strings.FieldsFuncSeq(text, isNoLetter) {
		const longest = 16
		return strings.ToLower(word[:min(len(word), longest)])
	}
	return signs[text]
}

var signs = map[string]string{
	"\x00": "zero", "\n": "newline", "\r\n": "crlf", "\t": "tab", " ": "space", ",": "comma", ":": "colon", ";": "semicolon",
	".": "dot", "/": "slash", "-": "dash", "=": "equals", `"`: "quote", "[": "openBracket", "]": "closeBracket", "{": "openBrace", "}": "closeBrace",
}
