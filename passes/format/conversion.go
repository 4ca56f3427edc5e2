package format

import (
	"go/constant"
	"go/types"
	"math"
	"strings"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A conversion turns an operand x into the text that a verb gives it.
type conversion struct {
	text     *rewrite.Template // as a string
	appended *rewrite.Template // onto the slice dst
	written  *rewrite.Template // to w; if nil, appended to a scratch slice and written from there
	scratch  int               // bytes that the text usually fits
	since    string            // the release that brought the function in appended
}

func direct(text, appended, written, since string) *conversion {
	c := buffered(text, appended, 0, since)
	c.written = rewrite.MustTemplate(written)
	return c
}

func buffered(text, appended string, scratch int, since string) *conversion {
	return &conversion{text: rewrite.MustTemplate(text), appended: rewrite.MustTemplate(appended), scratch: scratch, since: since}
}

var (
	verbatim      = direct("string(x)", "append(dst, x...)", "w.WriteString(string(x))", "go1")
	verbatimBytes = direct("string(x)", "append(dst, x...)", "w.Write(x)", "go1")
	character     = direct("string(rune(x))", "utf8.AppendRune(dst, rune(x))", "w.WriteRune(rune(x))", "go1.18")
	boolean       = direct("strconv.FormatBool(bool(x))", "strconv.AppendBool(dst, bool(x))", "w.WriteString(strconv.FormatBool(bool(x)))", "go1")

	smallDecimal    = buffered("strconv.Itoa(int(x))", "strconv.AppendInt(dst, int64(x), 10)", 20, "go1")
	signedDecimal   = buffered("strconv.FormatInt(int64(x), 10)", "strconv.AppendInt(dst, int64(x), 10)", 20, "go1")
	unsignedDecimal = buffered("strconv.FormatUint(uint64(x), 10)", "strconv.AppendUint(dst, uint64(x), 10)", 20, "go1")
	signedHex       = buffered("strconv.FormatInt(int64(x), 16)", "strconv.AppendInt(dst, int64(x), 16)", 20, "go1")
	unsignedHex     = buffered("strconv.FormatUint(uint64(x), 16)", "strconv.AppendUint(dst, uint64(x), 16)", 20, "go1")
	float32Text     = buffered("strconv.FormatFloat(float64(x), 'g', -1, 32)", "strconv.AppendFloat(dst, float64(x), 'g', -1, 32)", 24, "go1")
	float64Text     = buffered("strconv.FormatFloat(float64(x), 'g', -1, 64)", "strconv.AppendFloat(dst, float64(x), 'g', -1, 64)", 24, "go1")
	quoted          = buffered("strconv.Quote(string(x))", "strconv.AppendQuote(dst, string(x))", 64, "go1")
	quotedRune      = buffered("strconv.QuoteRune(rune(x))", "strconv.AppendQuoteRune(dst, rune(x))", 12, "go1")
	hexString       = buffered("hex.EncodeToString([]byte(x))", "hex.AppendEncode(dst, []byte(x))", 64, "go1.22")
	hexBytes        = buffered("hex.EncodeToString(x)", "hex.AppendEncode(dst, x)", 64, "go1.22")
	hexArray        = buffered("hex.EncodeToString(x[:])", "hex.AppendEncode(dst, x[:])", 64, "go1.22")
)

// conversionFor returns what verb does to an operand, or nil if that is off the fast path.
func conversionFor(verb byte, operand types.TypeAndValue) *conversion {
	if operand.Type == nil {
		return nil
	}
	c := byKind(verb, operand)
	if c == nil || printsItself(operand.Type, verb) {
		return nil
	}
	return c
}

func byKind(verb byte, operand types.TypeAndValue) *conversion {
	switch t := types.Default(operand.Type).Underlying().(type) {
	case *types.Slice:
		if is.Bytes(t) {
			return pick(verb, "sqx", verbatimBytes, quoted, hexBytes)
		}
	case *types.Array:
		if types.Identical(t.Elem(), types.Typ[types.Byte]) {
			return pick(verb, "x", hexArray)
		}
	case *types.Basic:
		switch {
		case t.Info()&types.IsString != 0:
			return pick(verb, "svqx", verbatim, verbatim, quoted, hexString)
		case t.Info()&types.IsBoolean != 0:
			return pick(verb, "tv", boolean, boolean)
		case t.Info()&types.IsInteger != 0:
			return forInteger(verb, t, operand.Value)
		case t.Kind() == types.Float32:
			return pick(verb, "v", float32Text)
		case t.Kind() == types.Float64:
			return pick(verb, "v", float64Text)
		}
	}
	return nil
}

func pick(verb byte, verbs string, conversions ...*conversion) *conversion {
	if i := strings.IndexByte(verbs, verb); i >= 0 {
		return conversions[i]
	}
	return nil
}

func forInteger(verb byte, t *types.Basic, value constant.Value) *conversion {
	decimal, hex, fitsRune := unsignedDecimal, unsignedHex, false
	switch t.Kind() {
	case types.Int8, types.Int16, types.Int32:
		decimal, hex, fitsRune = smallDecimal, signedHex, true
	case types.Uint8, types.Uint16:
		decimal, fitsRune = smallDecimal, true
	case types.Uint32:
		fitsRune = true // what wraps is negative, and so as invalid as it was
	case types.Int:
		decimal, hex = smallDecimal, signedHex
	case types.Int64:
		decimal, hex = signedDecimal, signedHex
	}
	if value != nil {
		n, exact := constant.Int64Val(constant.ToInt(value))
		fitsRune = exact && 0 <= n && n <= math.MaxInt32
	}
	if !fitsRune { // fmt prints U+FFFD for 1<<32 + 'A', which rune(x) makes an 'A'
		return pick(verb, "dvx", decimal, decimal, hex)
	}
	return pick(verb, "dvxcq", decimal, decimal, hex, character, quotedRune)
}

// printsItself reports whether fmt would call a method of t. It recovers from a panic there, which
// a direct call would not.
func printsItself(t types.Type, verb byte) bool {
	return typed.HasMember(t, "Format") || strings.IndexByte("vsxq", verb) >= 0 && (typed.HasMember(t, "Error") || typed.HasMember(t, "String"))
}
