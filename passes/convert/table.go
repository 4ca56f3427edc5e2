package convert

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A row is reported only if one of the conversions that it spells out copies.
var table = idiom.NewTable(slices.Concat(
	// These return nothing that points into their arguments.
	each("Compare Contains Count EqualFold HasPrefix HasSuffix Index LastIndex",
		twin("strings.F(string(b), string(c))", "bytes.F(b, c)"),
		twin("strings.F(string(b), lit)", "bytes.F(b, []byte(lit))"),
		twin("bytes.F([]byte(s), []byte(t))", "strings.F(string(s), string(t))")),
	// The compiler can see that these write to no argument, so []byte(s) is free.
	each("EqualFold HasPrefix HasSuffix",
		twin("strings.F(string(b), s)", "bytes.F(b, []byte(s))"),
		twin("strings.F(s, string(b))", "bytes.F([]byte(s), b)")),
	each("ContainsAny ContainsRune IndexAny IndexByte IndexRune LastIndexAny LastIndexByte",
		twin("strings.F(string(b), x)", "bytes.F(b, x)"),
		twin("bytes.F([]byte(s), x)", "strings.F(string(s), x)")),
	each("DecodeRune DecodeLastRune FullRune RuneCount",
		twin("utf8.FInString(string(b))", "utf8.F(b)")),
	[]idiom.Row{
		twin("utf8.ValidString(string(b))", "utf8.Valid(b)"),
		twin("re.Match([]byte(s))", "re.MatchString(string(s))"),
		twin("re.MatchString(string(b))", "re.Match(b)"),
		twin("re.FindIndex([]byte(s))", "re.FindStringIndex(string(s))"),
		twin("re.FindStringIndex(string(b))", "re.FindIndex(b)"),
		twin("re.FindSubmatchIndex([]byte(s))", "re.FindStringSubmatchIndex(string(s))"),
		twin("re.FindStringSubmatchIndex(string(b))", "re.FindSubmatchIndex(b)"),
		twin("re.FindAllIndex([]byte(s), n)", "re.FindAllStringIndex(string(s), n)"),
		twin("re.FindAllStringIndex(string(b), n)", "re.FindAllIndex(b, n)"),
		twin("append(dst, string(b)...)", "append(dst, b...)"),
		twin("copy(dst, string(b))", "copy(dst, b)"),
		twin("string(b)[x]", "b[x]"),

		twin("sb.WriteString(string(b))", "sb.Write(b)"),
		twin("file.WriteString(string(b))", "file.Write(b)"),
		twin("file.Write([]byte(s))", "file.WriteString(string(s))"),
		{Rule: twinRule, From: "buf.WriteString(string(b))", To: "buf.Write(b)", Worth: finding.Waste, When: isForeign},
		{Rule: twinRule, From: "sw.Write([]byte(s))", To: "sw.WriteString(string(s))", Worth: finding.Waste, Inexact: true},
		{Rule: twinRule, From: "sw.WriteString(string(b))", To: "sw.Write(b)", Worth: finding.Waste, Inexact: true},
		{Rule: twinRule, From: "io.WriteString(x, string(b))", To: "x.Write(b)", Worth: finding.Waste, Inexact: true},

		// The dynamic type of the reader changes.
		{Rule: twinRule, From: "bytes.NewReader([]byte(s))", To: "strings.NewReader(string(s))", When: isOnlyRead, Inexact: true},
		{Rule: twinRule, From: "bytes.NewBuffer([]byte(s))", To: "strings.NewReader(string(s))", When: isOnlyRead, Inexact: true},
		{Rule: twinRule, From: "strings.NewReader(string(b))", To: "bytes.NewReader(b)", When: isOnlyRead, Unless: changes},
		{Rule: twinRule, From: "bytes.NewBufferString(string(b))", To: "bytes.NewReader(b)", When: isOnlyRead, Unless: changes},
	},

	each("ToLower ToUpper TrimSpace",
		roundTrip("string(bytes.F([]byte(s)))", "strings.F(string(s))")),
	each("Trim TrimLeft TrimRight",
		roundTrip("string(bytes.F([]byte(s), x))", "strings.F(string(s), x)")),
	each("TrimPrefix TrimSuffix",
		roundTrip("string(bytes.F([]byte(s), []byte(t)))", "strings.F(string(s), string(t))")),
	each("ToLower ToUpper",
		roundTrip("[]byte(strings.F(string(b)))", "bytes.F(b)")),
	[]idiom.Row{
		roundTrip("[]byte(string(b))", "append([]byte{}, b...)"),
		roundTrip("string(re.Find([]byte(s)))", "re.FindString(string(s))"),
		roundTrip("string(re.ReplaceAll([]byte(s), []byte(t)))", "re.ReplaceAllString(string(s), string(t))"),
		{Rule: roundTripRule, From: "string([]byte(s))", To: "string(s)", Worth: finding.Waste, When: isNoClone},
		{Rule: roundTripRule, From: "[]byte(strings.TrimSpace(string(b)))", To: "bytes.TrimSpace(b)", Unless: "the result must be a copy"},
		{Rule: roundTripRule, From: "[]byte(strings.ReplaceAll(string(b), lit, s))", To: "bytes.ReplaceAll(b, []byte(lit), []byte(s))", Unless: nilMatters},
		{Rule: roundTripRule, From: "[]byte(re.ReplaceAllString(string(b), lit))", To: "re.ReplaceAll(b, []byte(lit))", Unless: nilMatters},
	},
)...)

const (
	changes    = "the bytes change while it is read"
	nilMatters = "an empty result must not be nil"
)

func twin(from, to string) idiom.Row {
	return idiom.Row{Rule: twinRule, From: from, To: to, Worth: finding.Waste}
}

func roundTrip(from, to string) idiom.Row {
	return idiom.Row{Rule: roundTripRule, From: from, To: to, Worth: finding.Waste}
}

// each repeats rows for every function in names, which takes the place of F.
func each(names string, rows ...idiom.Row) (all []idiom.Row) {
	for name := range strings.FieldsSeq(names) {
		for _, row := range rows {
			row.From, row.To = strings.Replace(row.From, ".F", "."+name, 1), strings.Replace(row.To, ".F", "."+name, 1)
			all = append(all, row)
		}
	}
	return all
}

// isForeign reports whether the bytes cannot be the buffer's own.
func isForeign(p *check.Pass, m *idiom.Match) bool {
	return !idiom.HasLent(p, m.At, m.Holes["buf"].Expr)
}

// isNoClone reports whether the copy is short-lived. One that is kept may be meant to free the
// larger string that it came from.
func isNoClone(p *check.Pass, m *idiom.Match) bool {
	return m.At.ParentEdgeKind() == edge.CallExpr_Args && typed.Callee(p.TypesInfo, m.At.Parent().Node()) != nil &&
		p.Model.Escapes(m.At.Node().(ast.Expr)) == model.No
}

// isOnlyRead reports whether the match is the argument for a parameter of type io.Reader.
func isOnlyRead(p *check.Pass, m *idiom.Match) bool {
	kind, i := m.At.ParentEdge()
	if kind != edge.CallExpr_Args {
		return false
	}
	signature, ok := p.TypesInfo.TypeOf(m.At.Parent().Node().(*ast.CallExpr).Fun).(*types.Signature)
	return ok && i < signature.Params().Len() && is.Named(signature.Params().At(i).Type(), "io", "Reader")
}
