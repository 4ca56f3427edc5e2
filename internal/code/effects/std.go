package effects

import (
	"go/types"
	"strings"
	"sync"

	"github.com/perflint/perflint/internal/code/typed"
)

// A behaviour is all that a known standard function does to the program's memory. It waits for
// nothing, and calls only the func values and the methods of the interfaces that it is given.
type behaviour uint8

const (
	onlyReads      behaviour = iota
	makesString              // it only reads, and its result is a string that nothing can change
	writesArgument           // it writes to what its first argument refers to
	writesReceiver           // it writes to its receiver, and to the bytes that the receiver holds
)

const (
	textReaders = `Clone Compare Contains ContainsAny ContainsFunc ContainsRune Count Cut CutPrefix CutSuffix EqualFold
		Fields FieldsFunc HasPrefix HasSuffix Index IndexAny IndexByte IndexFunc IndexRune Join LastIndex LastIndexAny
		LastIndexByte LastIndexFunc Map NewReader Repeat Replace ReplaceAll Split SplitAfter SplitAfterN SplitN ToLower
		ToTitle ToUpper ToValidUTF8 Trim TrimFunc TrimLeft TrimLeftFunc TrimPrefix TrimRight TrimRightFunc TrimSpace TrimSuffix`
	textWriters = "Grow Reset Write WriteByte WriteRune WriteString"
)

var byteOrder = map[behaviour]string{
	onlyReads:      "Uint16 Uint32 Uint64",
	writesArgument: "AppendUint16 AppendUint32 AppendUint64 PutUint16 PutUint32 PutUint64",
}

// standard lists the known functions of each package, and the known methods of each type.
var standard = map[string]map[behaviour]string{
	"bytes":         {onlyReads: textReaders + " Equal Runes"},
	"bytes.Buffer":  {onlyReads: "Available AvailableBuffer Bytes Cap Len", makesString: "String", writesReceiver: textWriters + " Truncate"},
	"cmp":           {onlyReads: "Compare Less Or"},
	"crypto/md5":    {onlyReads: "Sum"},
	"crypto/sha1":   {onlyReads: "Sum"},
	"crypto/sha256": {onlyReads: "Sum224 Sum256"},
	"crypto/sha512": {onlyReads: "Sum384 Sum512"},
	"crypto/subtle": {onlyReads: "ConstantTimeCompare"},
	"encoding/base64.Encoding": {
		onlyReads: "DecodeString DecodedLen EncodedLen", makesString: "EncodeToString", writesArgument: "AppendEncode Decode Encode",
	},
	"encoding/binary":              {onlyReads: "Uvarint Varint", writesArgument: "AppendUvarint AppendVarint PutUvarint PutVarint"},
	"encoding/binary.bigEndian":    byteOrder,
	"encoding/binary.littleEndian": byteOrder,
	"encoding/hex": {
		onlyReads: "DecodeString DecodedLen EncodedLen", makesString: "EncodeToString", writesArgument: "AppendEncode Decode Encode",
	},
	"encoding/json": {onlyReads: "Marshal Valid"},
	"errors":        {onlyReads: "Is New Unwrap"},
	"fmt":           {onlyReads: "Errorf Fprint Fprintf Fprintln", makesString: "Sprint Sprintf Sprintln", writesArgument: "Append Appendf Appendln"},
	"hash/crc32":    {onlyReads: "ChecksumIEEE"},
	"html":          {onlyReads: "EscapeString UnescapeString"},
	"maps":          {onlyReads: "Clone Equal", writesArgument: "Copy DeleteFunc"},
	"math": {onlyReads: `Abs Acos Asin Atan Atan2 Cbrt Ceil Copysign Cos Exp Exp2 Float32bits Float32frombits Float64bits
		Float64frombits Floor Hypot Inf IsInf IsNaN Log Log10 Log1p Log2 Max Min Mod Modf NaN Pow Pow10 Round Signbit Sin Sqrt Tan Tanh Trunc`},
	"math/bits": {onlyReads: `Add64 LeadingZeros LeadingZeros32 LeadingZeros64 Len Len32 Len64 Mul64 OnesCount OnesCount32 OnesCount64
		Reverse32 Reverse64 RotateLeft32 RotateLeft64 TrailingZeros TrailingZeros32 TrailingZeros64`},
	"net/url":        {onlyReads: "PathEscape PathUnescape QueryEscape QueryUnescape"},
	"net/url.URL":    {onlyReads: "EscapedPath Hostname Port Query RequestURI String"},
	"net/url.Values": {onlyReads: "Get Has"},
	"path":           {onlyReads: "Base Clean Dir Ext IsAbs Join Match Split"},
	"path/filepath":  {onlyReads: "Base Clean Dir Ext FromSlash IsAbs Join Split ToSlash"},
	"regexp":         {onlyReads: "Compile MatchString MustCompile QuoteMeta"},
	"regexp.Regexp": {onlyReads: `Find FindAll FindAllIndex FindAllString FindAllStringIndex FindAllStringSubmatch FindIndex FindString
		FindStringIndex FindStringSubmatch FindStringSubmatchIndex FindSubmatch FindSubmatchIndex Match MatchString ReplaceAll
		ReplaceAllLiteralString ReplaceAllString Split String`},
	"slices": {
		onlyReads:      "BinarySearch BinarySearchFunc Clone Compare Contains ContainsFunc Equal EqualFunc Index IndexFunc IsSorted Max Min",
		writesArgument: "Compact Delete DeleteFunc Grow Insert Reverse Sort SortFunc SortStableFunc",
	},
	"sort": {onlyReads: "Search SearchInts SearchStrings", writesArgument: "Float64s Ints Strings"},
	"strconv": {
		onlyReads:      "Atoi ParseBool ParseFloat ParseInt ParseUint Unquote",
		makesString:    "FormatBool FormatFloat FormatInt FormatUint Itoa Quote QuoteRune",
		writesArgument: "AppendBool AppendFloat AppendInt AppendQuote AppendQuoteRune AppendUint",
	},
	"strings":          {onlyReads: textReaders + " NewReplacer"},
	"strings.Builder":  {onlyReads: "Cap Len", makesString: "String", writesReceiver: textWriters},
	"strings.Replacer": {onlyReads: "Replace"},
	"time":             {onlyReads: "Date Now Parse ParseDuration Since Unix UnixMicro UnixMilli Until"},
	"time.Duration":    {onlyReads: "Abs Hours Microseconds Milliseconds Minutes Nanoseconds Round Seconds Truncate", makesString: "String"},
	"time.Time": {
		onlyReads: `Add AddDate After Before Clock Compare Date Day Equal Hour In IsZero Local Minute Month Nanosecond Round Second Sub
			Truncate UTC Unix UnixMicro UnixMilli UnixNano Weekday Year YearDay`,
		makesString: "Format String", writesArgument: "AppendFormat",
	},
	"unicode": {onlyReads: `In Is IsControl IsDigit IsGraphic IsLetter IsLower IsMark IsNumber IsPrint IsPunct IsSpace IsSymbol IsTitle
		IsUpper SimpleFold ToLower ToTitle ToUpper`},
	"unicode/utf16": {onlyReads: "Decode DecodeRune Encode EncodeRune IsSurrogate"},
	"unicode/utf8": {
		onlyReads: `DecodeLastRune DecodeLastRuneInString DecodeRune DecodeRuneInString FullRune FullRuneInString RuneCount
			RuneCountInString RuneLen RuneStart Valid ValidRune ValidString`,
		writesArgument: "AppendRune EncodeRune",
	},
}

// knowledge returns the behaviour of fn, if it is listed.
func knowledge(fn *types.Func) (behaviour, bool) {
	if fn == nil || fn.Pkg() == nil {
		return 0, false
	}
	owner := fn.Pkg().Path()
	if receiver := fn.Signature().Recv(); receiver != nil {
		name := typed.Name(receiver.Type())
		if name == nil {
			return 0, false
		}
		owner += "." + name.Name()
	}
	b, known := behaviours()[member{owner, fn.Name()}]
	return b, known
}

type member struct{ owner, name string }

var behaviours = sync.OnceValue(func() map[member]behaviour {
	all := map[member]behaviour{}
	for owner, lists := range standard {
		for b, names := range lists {
			for name := range strings.FieldsSeq(names) {
				all[member{owner, name}] = b
			}
		}
	}
	return all
})
