package format

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A conversion turns an operand x into the text that a verb gives it.
type conversion struct {
	text     *rewrite.Template // as a string
	appended *rewrite.Template // onto the slice dst
	written  *rewrite.Template // to w; nil if the text has to be built first
	scratch  int               // bytes of stack in which to build it; 0 if its length has no bound
	since    string            // the release that brought the function in appended
	repeats  bool              // x is evaluated twice
	pads     padded            // what the text fills to a width
	width    int               // of a padding
	clarity  finding.Clarity   // the best that the code can read
}

// padded tells what a padding measures.
type padded uint8

const (
	noPadding    padded = iota
	paddedString        // x is the operand
	paddedNumber        // x is the text that has been made of the operand
)

func convert(text, appended string, scratch int, since string) *conversion {
	return &conversion{text: rewrite.MustTemplate(text), appended: rewrite.MustTemplate(appended), scratch: scratch, since: since, clarity: finding.AsClear}
}

func (c *conversion) writtenAs(written string) *conversion {
	c.written = rewrite.MustTemplate(written)
	return c
}

// obscure marks a conversion that is hard to read.
func (c *conversion) obscure() *conversion {
	c.clarity = finding.Obscure
	return c
}

// textConversion returns the conversion whose string needs no building, or is built by the operand.
func textConversion(text, since string) *conversion {
	return convert(text, "append(dst, "+text+"...)", 0, since).writtenAs("w.WriteString(" + text + ")")
}

var (
	madeString    = textConversion("x", "go1")
	madeBytes     = convert("string(x)", "append(dst, x...)", 0, "go1").writtenAs("w.Write(x)")
	stringer      = textConversion("x.String()", "go1")
	verbatim      = convert("string(x)", "append(dst, x...)", 0, "go1").writtenAs("w.WriteString(string(x))")
	verbatimBytes = convert("string(x)", "append(dst, x...)", 0, "go1").writtenAs("w.Write(x)")
	character     = convert("string(rune(x))", "utf8.AppendRune(dst, rune(x))", 4, "go1.18").writtenAs("w.WriteRune(rune(x))")
	boolean       = convert("strconv.FormatBool(bool(x))", "strconv.AppendBool(dst, bool(x))", 5, "go1").writtenAs("w.WriteString(strconv.FormatBool(bool(x)))")

	// The WriteRune of a bytes.Buffer wants room for the longest rune, and so may grow it where fmt did not.
	encodedCharacter = convert("string(rune(x))", "utf8.AppendRune(dst, rune(x))", 4, "go1.18")

	smallDecimal    = convert("strconv.Itoa(int(x))", "strconv.AppendInt(dst, int64(x), 10)", 20, "go1")
	signedDecimal   = convert("strconv.FormatInt(int64(x), 10)", "strconv.AppendInt(dst, int64(x), 10)", 20, "go1")
	unsignedDecimal = convert("strconv.FormatUint(uint64(x), 10)", "strconv.AppendUint(dst, uint64(x), 10)", 20, "go1")
	signedHex       = convert("strconv.FormatInt(int64(x), 16)", "strconv.AppendInt(dst, int64(x), 16)", 20, "go1")
	unsignedHex     = convert("strconv.FormatUint(uint64(x), 16)", "strconv.AppendUint(dst, uint64(x), 16)", 20, "go1")
	float32Text     = convert("strconv.FormatFloat(float64(x), 'g', -1, 32)", "strconv.AppendFloat(dst, float64(x), 'g', -1, 32)", shortFloat, "go1")
	float64Text     = convert("strconv.FormatFloat(float64(x), 'g', -1, 64)", "strconv.AppendFloat(dst, float64(x), 'g', -1, 64)", shortFloat, "go1")
	hexBytes        = convert("hex.EncodeToString(x)", "hex.AppendEncode(dst, x)", 0, "go1.22")
	hexString       = convert("hex.EncodeToString([]byte(x))", "hex.AppendEncode(dst, []byte(x))", 0, "go1.22")

	// AppendQuote grows a full slice to an exact size, which would make a loop quadratic.
	quoted = convert("strconv.Quote(string(x))", "append(dst, strconv.Quote(string(x))...)", 0, "go1")
)

// upperByte is %02X of a byte.
var upperByte = func() *conversion {
	const digits = `"0123456789ABCDEF"[x>>4], "0123456789ABCDEF"[x&15]`
	c := convert("string([]byte{"+digits+"})", "append(dst, "+digits+")", 2, "go1").obscure()
	c.repeats = true
	return c
}()

// padding returns the conversion that gives the spaces or zeros which fill the text of c to the
// width of v, or nil if the length of that text is not at hand.
func padding(v verb, c *conversion, t types.Type) *conversion {
	length, kind := "utf8.RuneCountInString(string(x))", paddedString
	if is.Basic(t, types.IsInteger) && c.written == nil {
		length, kind = "len(x)", paddedNumber
	} else if c != verbatim || v.flag == "0" {
		return nil
	}
	filler := " "
	if v.flag == "0" {
		filler = "0"
	}
	pad := textConversion(fmt.Sprintf("%q[min(%s, %d):]", strings.Repeat(filler, v.width), length, v.width), "go1.21").obscure()
	pad.repeats, pad.pads, pad.width = kind == paddedString, kind, v.width
	return pad
}

// shortFloat is the most bytes that the shortest form of a float has.
const shortFloat = len("-2.2250738585072014e-308")

// floatRoom returns the most bytes that strconv makes of a float, or 0 if that is too much for the stack.
func floatRoom(letter byte, precision, bits int) int {
	const point, exponent = len("-0."), len("e-308")
	switch {
	case precision > maxScratch:
		return 0
	case letter != 'f' && precision < 0:
		return shortFloat
	case letter != 'f':
		return max(point+precision+exponent, shortFloat)
	case precision < 0:
		return point + 324 // the zeros and digits of the smallest
	case bits == 32:
		return point + 38 + precision
	}
	return point + 308 + precision
}

// forFloat returns what %e, %f or %g does to a float of the given type, or nil.
func forFloat(v verb, t types.Type) *conversion {
	if !is.Basic(t, types.IsFloat) {
		return nil
	}
	precision, err := strconv.Atoi(v.precision)
	if err != nil {
		if precision = 6; v.letter == 'g' {
			precision = -1
		}
	}
	bits := 64
	if is.Kind(t, types.Float32) {
		bits = 32
	}
	room := floatRoom(v.letter, precision, bits)
	if room == 0 {
		return nil
	}
	args := fmt.Sprintf("float64(x), '%c', %d, %d)", v.letter, precision, bits)
	return convert("strconv.FormatFloat("+args, "strconv.AppendFloat(dst, "+args, room, "go1").obscure()
}

// maxScratch bounds the digits that a fix puts on the stack for an array or a precision.
const maxScratch = 256

// conversionFor returns what v, but for its width, does to a value of type t, or nil if that is off the fast path.
func conversionFor(v verb, t types.Type) *conversion {
	switch {
	case strings.IndexByte("efg", v.letter) >= 0:
		return forFloat(v, types.Default(t))
	case v == verb{'X', "0", 2, ""} && is.Kind(t, types.Uint8):
		return upperByte
	case v.precision != "":
		return nil
	}
	verb := v.letter
	switch t := types.Default(t).Underlying().(type) {
	case *types.Slice:
		if is.Bytes(t) {
			return pick(verb, "sqx", verbatimBytes, quoted, hexBytes)
		}
	case *types.Array:
		if digits := 2 * int(t.Len()); types.Identical(t.Elem(), types.Typ[types.Byte]) && digits <= maxScratch {
			return pick(verb, "x", convert("hex.EncodeToString(x[:])", "hex.AppendEncode(dst, x[:])", digits, "go1.22"))
		}
	case *types.Basic:
		switch {
		case is.Basic(t, types.IsString):
			return pick(verb, "svqx", verbatim, verbatim, quoted, hexString)
		case is.Basic(t, types.IsBoolean):
			return pick(verb, "tv", boolean, boolean)
		case is.Basic(t, types.IsInteger):
			return forInteger(verb, t.Kind())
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

// forInteger leaves out %c for wide types: fmt prints U+FFFD for 1<<32 + 'A', which rune(x) makes an 'A'.
func forInteger(verb byte, kind types.BasicKind) *conversion {
	switch kind {
	case types.Int8, types.Int16, types.Int32:
		return pick(verb, "dvxc", smallDecimal, smallDecimal, signedHex, character)
	case types.Uint8, types.Uint16:
		return pick(verb, "dvxc", smallDecimal, smallDecimal, unsignedHex, character)
	case types.Int:
		return pick(verb, "dvx", smallDecimal, smallDecimal, signedHex)
	case types.Int64:
		return pick(verb, "dvx", signedDecimal, signedDecimal, signedHex)
	}
	return pick(verb, "dvx", unsignedDecimal, unsignedDecimal, unsignedHex)
}

// methodsFor returns the methods that fmt would call for verb, if the operand had them.
func methodsFor(verb byte) []string {
	if strings.IndexByte("vsxXq", verb) >= 0 {
		return []string{"Format", "Error", "String"}
	}
	return []string{"Format"}
}
