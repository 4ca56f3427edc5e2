package convert

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A row is reported only if one of the conversions that it spells out copies.
var table = idiom.NewTable(slices.Concat(
	// These return nothing that points into their arguments.
	each("Compare Contains Count Index",
		opaque("strings.F(string(b), string(c))", "bytes.F(b, c)"),
		opaque("strings.F(string(b), sep)", "bytes.F(b, []byte(sep))")),
	each("HasPrefix HasSuffix",
		twin("strings.F(string(b), string(c))", "bytes.F(b, c)"),
		twin("strings.F(string(b), sep)", "bytes.F(b, []byte(sep))")),
	// Compare is left out, because that of package strings lets its operands escape.
	each("Contains Count EqualFold HasPrefix HasSuffix Index LastIndex",
		twin("bytes.F([]byte(s), []byte(t))", "strings.F(string(s), string(t))")),
	// The compiler can see that these write to no argument, so []byte(s) is free.
	each("HasPrefix HasSuffix",
		twin("strings.F(string(b), s)", "bytes.F(b, []byte(s))"),
		twin("strings.F(s, string(b))", "bytes.F([]byte(s), b)")),
	each("IndexByte LastIndexByte",
		opaque("strings.F(string(b), x)", "bytes.F(b, x)"),
		twin("bytes.F([]byte(s), x)", "strings.F(string(s), x)")),
	// Either twin can be the slower for a set that is not ASCII.
	each("ContainsAny IndexAny LastIndexAny",
		opaque("strings.F(string(b), ascii)", "bytes.F(b, ascii)"),
		unless(fewBytes, twin("bytes.F([]byte(s), ascii)", "strings.F(string(s), ascii)"))),
	// Package bytes takes twice as long to look for U+FFFD.
	each("ContainsRune IndexRune",
		opaque("strings.F(string(b), char)", "bytes.F(b, char)"),
		twin("bytes.F([]byte(s), x)", "strings.F(string(s), x)")),
	// These of package bytes take longer for each byte, which can outweigh the copy.
	[]idiom.Row{
		twin("strings.EqualFold(string(b), ascii)", "bytes.EqualFold(b, []byte(ascii))"),
		twin("strings.EqualFold(ascii, string(b))", "bytes.EqualFold([]byte(ascii), b)"),
		unless(notASCII, twin("strings.EqualFold(string(b), string(c))", "bytes.EqualFold(b, c)")),
		unless(notASCII, twin("strings.EqualFold(string(b), s)", "bytes.EqualFold(b, []byte(s))")),
		unless(notASCII, twin("strings.EqualFold(s, string(b))", "bytes.EqualFold([]byte(s), b)")),
		unless(farFromEnd, twin("strings.LastIndex(string(b), string(c))", "bytes.LastIndex(b, c)")),
		unless(farFromEnd, twin("strings.LastIndex(string(b), sep)", "bytes.LastIndex(b, []byte(sep))")),
	},
	// RuneCount is left out, because it copies text that is not ASCII.
	each("DecodeRune DecodeLastRune FullRune",
		twin("utf8.FInString(string(b))", "utf8.F(b)")),
	[]idiom.Row{
		twin("utf8.ValidString(string(b))", "utf8.Valid(b)"),
		kept("re.Match([]byte(s))", "re.MatchString(string(s))"),
		kept("re.MatchString(string(b))", "re.Match(b)"),
		kept("re.FindIndex([]byte(s))", "re.FindStringIndex(string(s))"),
		kept("re.FindStringIndex(string(b))", "re.FindIndex(b)"),
		kept("re.FindSubmatchIndex([]byte(s))", "re.FindStringSubmatchIndex(string(s))"),
		kept("re.FindStringSubmatchIndex(string(b))", "re.FindSubmatchIndex(b)"),
		kept("re.FindAllIndex([]byte(s), n)", "re.FindAllStringIndex(string(s), n)"),
		kept("re.FindAllStringIndex(string(b), n)", "re.FindAllIndex(b, n)"),
		twin("append(dst, string(b)...)", "append(dst, b...)"),
		twin("copy(dst, string(b))", "copy(dst, b)"),
		twin("string(b)[x]", "b[x]"),

		twin("sb.WriteString(string(b))", "sb.Write(b)"),
		opaque("file.WriteString(string(b))", "file.Write(b)"),
		twin("file.Write([]byte(s))", "file.WriteString(string(s))"),
		{Rule: twinRule, From: "buf.WriteString(string(b))", To: "buf.Write(b)", Clarity: finding.AsClear, Unless: ownBytes, Excluded: isForeign},
		{Rule: twinRule, From: "sw.Write([]byte(s))", To: "sw.WriteString(string(s))", Unless: twinsDiffer},
		{Rule: twinRule, From: "sw.WriteString(string(b))", To: "sw.Write(b)", When: isOffStack, Unless: twinsDiffer},
		{Rule: twinRule, From: "w.Write([]byte(s))", To: "io.WriteString(w, string(s))", Unless: "the writer has no WriteString, or treats the two differently"},
		{Rule: twinRule, From: "io.WriteString(x, string(b))", To: "x.Write(b)", When: isOffStack, Unless: twinsDiffer},

		{Rule: twinRule, From: "bytes.NewReader([]byte(s))", To: "strings.NewReader(string(s))", When: isOnlyRead, Unless: sharesBuffer, Excluded: isDecoded},
		{Rule: twinRule, From: "bytes.NewBuffer([]byte(s))", To: "strings.NewReader(string(s))", When: isOnlyRead, Unless: sharesBuffer, Excluded: isDecoded},
		{Rule: twinRule, From: "strings.NewReader(string(b))", To: "bytes.NewReader(b)", When: isOnlyRead, Unless: changes},
		{Rule: twinRule, From: "bytes.NewBufferString(string(b))", To: "bytes.NewReader(b)", When: isOnlyRead, Unless: changes},
	},

	each("Atoi ParseBool", parser("strconv.F(string(b))")),
	each("ParseInt ParseUint", parser("strconv.F(string(b), x, y)")),
	each("ParseFloat", parser("strconv.F(string(b), x)")),

	// ToLower and ToUpper are left out, because those of package strings are slower on mixed case.
	each("TrimSpace",
		sharing("string(bytes.F([]byte(s)))", "strings.F(string(s))")),
	each("Trim TrimLeft TrimRight",
		sharing("string(bytes.F([]byte(s), x))", "strings.F(string(s), x)")),
	each("TrimPrefix TrimSuffix",
		sharing("string(bytes.F([]byte(s), []byte(t)))", "strings.F(string(s), string(t))")),
	each("ToLower ToUpper",
		idiom.Row{Rule: roundTripRule, From: "[]byte(strings.F(string(b)))", To: "bytes.F(b)", When: escapes, Unless: growsMore}),
	[]idiom.Row{
		allocating("[]byte(string(b))", "append([]byte{}, b...)"),
		unless(idiom.SmallNumber, allocating("[]byte(strconv.Itoa(x))", "strconv.AppendInt(nil, int64(x), 10)")),
		unless(idiom.SmallNumber, allocating("[]byte(strconv.FormatInt(x, 10))", "strconv.AppendInt(nil, x, 10)")),
		unless(idiom.SmallNumber, allocating("[]byte(strconv.FormatUint(x, 10))", "strconv.AppendUint(nil, x, 10)")),
		allocating("[]byte(strconv.FormatInt(x, base))", "strconv.AppendInt(nil, x, base)"),
		allocating("[]byte(strconv.FormatUint(x, base))", "strconv.AppendUint(nil, x, base)"),
		since("go1.22", allocating("[]byte(hex.EncodeToString(x))", "hex.AppendEncode([]byte{}, x)")),
		since("go1.22", allocating("[]byte(enc.EncodeToString(x))", "enc.AppendEncode([]byte{}, x)")),
		roundTrip("strings.TrimSpace(string(b)) == lit", "string(bytes.TrimSpace(b)) == lit"),
		roundTrip("strings.TrimSpace(string(b)) != lit", "string(bytes.TrimSpace(b)) != lit"),
		{Rule: roundTripRule, From: "string(re.Find([]byte(s)))", To: "re.FindString(string(s))", Clarity: finding.AsClear, When: isCopied, Unless: mustCopy + " or " + onCallerStack, Excluded: isSharedOnHeap},
		{Rule: roundTripRule, From: "string(re.ReplaceAll([]byte(s), []byte(t)))", To: "re.ReplaceAllString(string(s), string(t))", Clarity: finding.AsClear, When: isOffStack, Unless: onCallerStack, Excluded: isOnHeap},
		// A copy that is kept is a deliberate clone.
		{Rule: roundTripRule, From: "string([]byte(s))", To: "string(s)", Clarity: finding.AsClear, When: isUsedUp},
		{Rule: roundTripRule, From: "[]byte(strings.TrimSpace(string(b)))", To: "bytes.TrimSpace(b)", Unless: mustCopy + " or " + nilMatters},
		{Rule: roundTripRule, From: "[]byte(strings.ReplaceAll(string(b), lit, s))", To: "bytes.ReplaceAll(b, []byte(lit), []byte(s))", When: escapes, Unless: nilMatters},
		{Rule: roundTripRule, From: "[]byte(re.ReplaceAllString(string(b), lit))", To: "re.ReplaceAll(b, []byte(lit))", When: isOffStack, Unless: nilMatters},
	},
)...)

const (
	changes       = "the bytes change while it is read or " + typeMatters
	farFromEnd    = "the text is long and the match often far from its end"
	fewBytes      = "the text usually has at most 8 bytes"
	notASCII      = "the texts are often not ASCII"
	growsMore     = "the result is appended to or the text is often not UTF-8"
	onCallerStack = "the text is often on a stack, from where it would escape"
	sharesBuffer  = "the string shares a buffer that is reused or " + typeMatters
	mustCopy      = "the result must be a copy"
	nilMatters    = "an empty result must not be nil"
	ownBytes      = "the bytes are the buffer's own"
	twinsDiffer   = "the writer treats the two differently"
	typeMatters   = "the callee looks at the reader's type"
)

func twin(from, to string) idiom.Row {
	return idiom.Row{Rule: twinRule, From: from, To: to, Clarity: finding.AsClear}
}

// opaque returns the row of a twin that the compiler cannot see to leave its bytes alone. A []byte(s) that
// reaches it is then a copy, which pays only if it takes the place of the one that goes.
func opaque(from, to string) idiom.Row {
	row := twin(from, to)
	row.Unless, row.Excluded = "the bytes are converted from a string and seldom get here", func(p *check.Pass, m *idiom.Match) bool {
		isShared := func(hole string) bool { return mayShareString(p, m.Holes[hole].Expr) }
		return p.Paths.At(m.At.Node().Pos()).Always || !isShared("b") && !isShared("c")
	}
	return row
}

// mayShareString reports whether e, which may be nil, is part of a parameter or of a conversion from a string.
func mayShareString(p *check.Pass, e ast.Expr) bool {
	if e == nil {
		return false
	}
	e = p.Values.Origin(e)
	if piece, ok := e.(*ast.SliceExpr); ok {
		return mayShareString(p, piece.X)
	}
	operand, converts := typed.Converted(p.TypesInfo, e)
	v := p.Effects.Var(e)
	return converts && is.Basic(p.TypesInfo.TypeOf(operand), types.IsString) || v != nil && v.Kind() == types.ParamVar
}

// kept returns the row of a twin that lets its text escape.
func kept(from, to string) idiom.Row {
	row := twin(from, to)
	row.When, row.Unless, row.Excluded = isOffStack, onCallerStack, isOnHeap
	return row
}

// parser returns the row of a function that has no twin, but keeps nothing of its string.
func parser(from string) idiom.Row {
	to := strings.Replace(from, "string(b)", "unsafe.String(unsafe.SliceData(b), len(b))", 1)
	return idiom.Row{Rule: twinRule, From: from, To: to, Since: "go1.20", Unless: "package unsafe is ruled out"}
}

func roundTrip(from, to string) idiom.Row {
	return idiom.Row{Rule: roundTripRule, From: from, To: to, Clarity: finding.AsClear}
}

// sharing returns the row of a round trip whose replacement may return a piece of s.
func sharing(from, to string) idiom.Row {
	row := roundTrip(from, to)
	row.Unless, row.When = mustCopy, isCopied
	row.Excluded = func(p *check.Pass, m *idiom.Match) bool {
		return p.Effects.UsedUp(m.At) || !p.Effects.MayShareBuffer(m.Holes["s"].Expr) && isOnHeap(p, m)
	}
	return row
}

// allocating returns the row of a round trip whose replacement always uses the heap.
func allocating(from, to string) idiom.Row {
	row := roundTrip(from, to)
	row.When = escapes
	return row
}

func unless(condition string, row idiom.Row) idiom.Row {
	row.Unless = condition
	return row
}

func since(release string, row idiom.Row) idiom.Row {
	row.Since = release
	return row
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

// isForeign reports whether the bytes cannot be the buffer's own. A write may slide the buffer's
// content over those before it reads them.
func isForeign(p *check.Pass, m *idiom.Match) bool {
	buf, b := m.Holes["buf"].Expr, m.Holes["b"].Expr
	if p.Effects.Unshared(b, m.At.Node()) {
		return true
	}
	v := p.Effects.Var(buf)
	if v == nil || v.Kind() != types.LocalVar {
		return false
	}
	// Only a read moves the start of the content, and so lets it slide.
	value, declared := p.Effects.Initializer(v)
	return declared && value == nil && !slices.ContainsFunc(p.Effects.Uses(v), func(use effects.Use) bool {
		method, _ := use.Ident.Parent().Node().(*ast.SelectorExpr)
		return method == nil || !slices.Contains(neverConsume, method.Sel.Name)
	})
}

var neverConsume = strings.Fields("Bytes Cap Grow Len Reset String Write WriteByte WriteRune WriteString")

// texts returns the strings and the bytes in the holes of m.
func texts(m *idiom.Match) (all []ast.Expr) {
	for _, name := range []string{"b", "s", "t"} {
		if e := m.Holes[name].Expr; e != nil {
			all = append(all, e)
		}
	}
	return all
}

// isOffStack leaves out a text that is seen to be on the stack.
func isOffStack(p *check.Pass, m *idiom.Match) bool {
	return !slices.ContainsFunc(texts(m), func(e ast.Expr) bool { return idiom.OnStack(p, e) })
}

// isOnHeap reports whether the texts can escape at no cost.
func isOnHeap(p *check.Pass, m *idiom.Match) bool {
	return !slices.ContainsFunc(texts(m), func(e ast.Expr) bool { return !idiom.OnHeap(p, e) })
}

func isSharedOnHeap(p *check.Pass, m *idiom.Match) bool {
	return isOnHeap(p, m) && p.Effects.CanShare(m.At, m.Holes["s"].Expr)
}

func escapes(p *check.Pass, m *idiom.Match) bool {
	return p.Model.AlwaysEscapes(m.At.Node().(ast.Expr))
}

func isUsedUp(p *check.Pass, m *idiom.Match) bool { return isCopied(p, m) && p.Effects.UsedUp(m.At) }

// isCopied leaves out a string(b) in a comparison, a concatenation or a lookup, which is free.
func isCopied(p *check.Pass, m *idiom.Match) bool {
	return !is.A[*ast.BinaryExpr](m.At.Parent().Node()) && m.At.ParentEdgeKind() != edge.IndexExpr_Index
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

// decoders are the functions that read a strings.Reader just as they do a bytes.Reader or a bytes.Buffer.
var decoders = []string{
	"bufio.NewScanner", "encoding/base64.NewDecoder", "encoding/csv.NewReader", "encoding/json.NewDecoder", "encoding/xml.NewDecoder",
}

// isDecoded reports whether a decoder reads the string, which then escapes, while its text is still the same.
func isDecoded(p *check.Pass, m *idiom.Match) bool {
	decoder := m.At.Parent()
	fn := typed.Callee(p.TypesInfo, decoder.Node())
	if fn == nil || !slices.Contains(decoders, fn.FullName()) || !isOnHeap(p, m) {
		return false
	}
	method := decoder.Parent()
	isUsedAtOnce := is.A[*ast.SelectorExpr](method.Node()) && method.ParentEdgeKind() == edge.CallExpr_Fun && !is.Postponed(method.Parent())
	return isUsedAtOnce || !p.Effects.MayShareBuffer(m.Holes["s"].Expr)
}
