package calls

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

var (
	oneAlloc  = finding.Price{Nanos: 20, Allocs: 1}
	sortPrice = finding.Price{Nanos: 100, Allocs: 2}
)

var table = idiom.NewTable(slices.Concat(
	rows(idiom.Row{Rule: sortRule, What: "sort.Sort boxes the slice and compares through an interface", Since: "go1.21", Clarity: finding.AsClear, Price: sortPrice},
		"sort.Sort(sort.StringSlice(list))", "slices.Sort(list)",
		"sort.Sort(sort.IntSlice(list))", "slices.Sort(list)"),
	rows(idiom.Row{Rule: splitRule, What: "Split allocates a slice only to be counted", Clarity: finding.AsClear, Price: oneAlloc},
		"len(strings.Split(x, sep))", "strings.Count(x, sep) + 1",
		"len(bytes.Split(x, []byte(sep)))", "bytes.Count(x, []byte(sep)) + 1"),
	rows(idiom.Row{Rule: sumRule, What: "Sum(nil) allocates a digest only to be copied", Clarity: finding.AsClear, When: isOffStack, Unless: dstEscapes, Excluded: isOnHeap, Price: oneAlloc},
		"append(dst, h.Sum(nil)...)", "h.Sum(dst)"),

	// FormatFloat is left out: it is inlined, and then its string stays on the stack.
	appendRows("strconv.Itoa(int(narrow))", "strconv.AppendInt(_, int64(narrow), 10)", 20, atOnce),
	appendRows("strconv.Itoa(x)", "strconv.AppendInt(_, int64(x), 10)", 20, atOnce),
	appendRows("strconv.FormatInt(x, 10)", "strconv.AppendInt(_, x, 10)", 20, atOnce),
	appendRows("strconv.FormatInt(x, base)", "strconv.AppendInt(_, x, base)", widestInteger, atOnce),
	appendRows("strconv.FormatUint(x, 10)", "strconv.AppendUint(_, x, 10)", 20, atOnce),
	appendRows("strconv.FormatUint(x, base)", "strconv.AppendUint(_, x, base)", widestInteger, atOnce),
	appendRows("strconv.QuoteRune(x)", "strconv.AppendQuoteRune(_, x)", 12, piecemeal),
	appendRows("tm.Format(layout)", "tm.AppendFormat(_, layout)", 64, piecemeal),
	rows(idiom.Row{Rule: appendRule, What: "strconv.Quote builds a string only to be copied", Unless: growsExactly, Price: oneAlloc},
		"append(dst, strconv.Quote(x)...)", "strconv.AppendQuote(dst, x)"),
	rows(idiom.Row{Rule: appendRule, What: "EncodeToString builds a string only to be copied", Since: "go1.22", Unless: "the slices overlap", Price: oneAlloc},
		"append(dst, hex.EncodeToString(x)...)", "hex.AppendEncode(dst, x)",
		"append(dst, enc.EncodeToString(x)...)", "enc.AppendEncode(dst, x)"),

	rows(idiom.Row{Rule: testRule, What: "the match is located and allocated only to be tested", Clarity: finding.AsClear, Price: oneAlloc},
		"re.FindStringIndex(x) != nil", "re.MatchString(x)",
		"re.FindStringIndex(x) == nil", "!re.MatchString(x)",
		"re.FindStringSubmatch(x) != nil", "re.MatchString(x)",
		"re.FindStringSubmatch(x) == nil", "!re.MatchString(x)",
		"re.FindSubmatch(x) != nil", "re.Match(x)",
		"re.FindSubmatch(x) == nil", "!re.Match(x)",
		"len(re.FindStringSubmatch(x)) > 0", "re.MatchString(x)"),
	rows(idiom.Row{Rule: testRule, What: "Count reads on after the first match", Unless: "it mostly scans a long text for one byte in vain", Excluded: seeksSeveralBytes, Price: finding.Price{Nanos: 10}},
		"strings.Count(x, y) > 0", "strings.Contains(x, y)",
		"strings.Count(x, y) != 0", "strings.Contains(x, y)"),
	rows(idiom.Row{Rule: testRule, What: "String copies the buffer only to be measured", Clarity: finding.AsClear, When: isNoPointer, Price: oneAlloc},
		"len(buf.String())", "buf.Len()"),
	rows(idiom.Row{Rule: appendRule, What: "String copies the buffer only to be copied again", Clarity: finding.AsClear, When: isNoPointer, Price: oneAlloc},
		"sb.WriteString(buf.String())", "sb.Write(buf.Bytes())",
		"append(dst, buf.String()...)", "append(dst, buf.Bytes()...)"),
	rows(idiom.Row{Rule: testRule, What: mapsCase, Clarity: finding.AsClear, Unless: foldingMatters, Excluded: foldsPlainly, Price: oneAlloc},
		"strings.ToLower(x) == strings.ToLower(y)", "strings.EqualFold(x, y)",
		"strings.ToLower(x) != strings.ToLower(y)", "!strings.EqualFold(x, y)",
		"strings.ToUpper(x) == strings.ToUpper(y)", "strings.EqualFold(x, y)",
		"strings.ToUpper(x) != strings.ToUpper(y)", "!strings.EqualFold(x, y)",
		"strings.ToLower(x) == lower", "strings.EqualFold(x, lower)",
		"strings.ToLower(x) != lower", "!strings.EqualFold(x, lower)",
		"strings.ToUpper(x) == upper", "strings.EqualFold(x, upper)",
		"strings.ToUpper(x) != upper", "!strings.EqualFold(x, upper)"),
	rows(idiom.Row{Rule: testRule, What: mapsCase, Unless: foldingMatters, Excluded: foldsPlainly, When: isASCII, Price: oneAlloc},
		"strings.HasPrefix(strings.ToLower(x), lower)", "len(x) >= len(lower) && strings.EqualFold(x[:len(lower)], lower)",
		"strings.HasPrefix(strings.ToUpper(x), upper)", "len(x) >= len(upper) && strings.EqualFold(x[:len(upper)], upper)",
		"strings.HasSuffix(strings.ToLower(x), lower)", "len(x) >= len(lower) && strings.EqualFold(x[len(x)-len(lower):], lower)"),
	rows(idiom.Row{Rule: testRule, What: "reflect.DeepEqual compares by reflection", Since: "go1.21", When: haveOneType, Unless: "nil must differ from empty", Price: sortPrice},
		"reflect.DeepEqual(list, x)", "slices.Equal(list, x)"),
)...)

// rows returns a copy of like for each pair of From and To.
func rows(like idiom.Row, pairs ...string) (all []idiom.Row) {
	for pair := range slices.Chunk(pairs, 2) {
		like.From, like.To = pair[0], pair[1]
		all = append(all, like)
	}
	return all
}

const (
	growsExactly   = "the slice is often full, since it then grows by no more than this text"
	dstEscapes     = "the slice is often on a stack, from where it would escape"
	mapsCase       = "the case of a whole string is mapped only to be compared"
	foldingMatters = "Unicode's folding of letters such as ſ matters"
)

// isASCII reports whether a match compares a variable text with a constant of ASCII characters.
func isASCII(p *check.Pass, m *idiom.Match) bool {
	text := constantOf(p, m)
	return text != "" && is.ASCII(text) && p.TypesInfo.Types[m.Holes["x"].Expr].Value == nil
}

// foldsPlainly reports whether only ASCII letters map to those of the constant, or fold with them.
// The exceptions are İ and ı for i, the Kelvin sign for k, and ſ for s.
func foldsPlainly(p *check.Pass, m *idiom.Match) bool {
	special := "iksIKS"
	if isWhole := is.A[*ast.BinaryExpr](m.At.Node()); isWhole {
		special = "isIK" // K maps to k and ſ to S, so there the two agree
	} else if m.Holes["lower"].Expr != nil {
		special = "ik" // nothing maps to s, and a piece with ſ in it has too few letters
	}
	return isASCII(p, m) && !strings.ContainsAny(constantOf(p, m), special)
}

func constantOf(p *check.Pass, m *idiom.Match) string {
	text, _ := typed.String(p.TypesInfo, cmp.Or(m.Holes["lower"].Expr, m.Holes["upper"].Expr))
	return text
}

// widestInteger is the length of the least int64 in base 2.
const widestInteger = 65

// A growth says how an Append function adds its text.
type growth bool

const (
	atOnce    growth = false // by one append
	piecemeal growth = true  // by several, each of which may reallocate or write to spare capacity
)

// appendRows returns the rows for a function that has an Append form, whose slice is written _.
// Its text, which is never empty, usually fits scratch bytes.
func appendRows(format, appendForm string, scratch int, g growth) []idiom.Row {
	onto := func(slice string) string { return strings.Replace(appendForm, "_", slice, 1) }
	onStack := onto(fmt.Sprintf("make([]byte, 0, %d)", scratch))
	name, _, _ := strings.Cut(strings.TrimPrefix(format, "tm."), "(")
	row := idiom.Row{Rule: appendRule, What: name + " builds a string only to be copied", Price: oneAlloc}
	appended, buffered := row, row
	appended.From, appended.To = "append(dst, "+format+"...)", "append(dst, "+onStack+"...)"
	if g == atOnce {
		appended.To, appended.Clarity = onto("dst"), finding.AsClear
		appended.Unless, appended.Excluded = "the slice usually fits the 32 bytes of stack that it then loses", hasNoStackStart
	}
	if strings.HasSuffix(appendForm, ", 10)") {
		row.Unless = idiom.SmallNumber
		appended.Unless, appended.Excluded = row.Unless+", or "+appended.Unless, nil
	}
	buffered.Since, buffered.Unless = "go1.18", "the writer is often nearly full, when that allocates"
	return slices.Concat(
		[]idiom.Row{appended},
		rows(buffered, "bw.WriteString("+format+")", "bw.Write("+onto("bw.AvailableBuffer()")+")"),
		rows(row, "buf.WriteString("+format+")", "buf.Write("+onStack+")", "sb.WriteString("+format+")", "sb.Write("+onStack+")"),
	)
}

// isOffStack leaves out a destination that would escape through the interface. A local one that starts
// without an array may get one on the stack, from the compiler or from another fix.
func isOffStack(p *check.Pass, m *idiom.Match) bool {
	dst := m.Holes["dst"].Expr
	if v := p.Effects.Var(dst); v != nil && v.Kind() == types.LocalVar {
		value, _ := p.Effects.Initializer(v)
		return value != nil && p.Model.Escapes(value) == model.Yes
	}
	return !idiom.OnStack(p, dst)
}

func isOnHeap(p *check.Pass, m *idiom.Match) bool { return idiom.OnHeap(p, m.Holes["dst"].Expr) }

func hasNoStackStart(p *check.Pass, m *idiom.Match) bool {
	return !idiom.MayStartOnStack(p, m.Holes["dst"].Expr)
}

// seeksSeveralBytes leaves out a single byte, which Count finds to be absent faster than Contains does.
func seeksSeveralBytes(p *check.Pass, m *idiom.Match) bool {
	text, _ := typed.String(p.TypesInfo, m.Holes["y"].Expr)
	return len(text) > 1
}

// isNoPointer leaves out pointers, because String works on a nil buffer.
func isNoPointer(p *check.Pass, m *idiom.Match) bool {
	return !is.A[*types.Pointer](p.Effects.Core(m.Holes["buf"].Expr))
}

func haveOneType(p *check.Pass, m *idiom.Match) bool {
	return types.Identical(p.TypesInfo.TypeOf(m.Holes["list"].Expr), p.TypesInfo.TypeOf(m.Holes["x"].Expr))
}
