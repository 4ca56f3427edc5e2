package idiom

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// holes says what each name in a pattern stands for.
var holes = map[string]func(types.TypeAndValue) bool{
	"x": anything, "y": anything, "z": anything, "n": anything,

	"s": stringKind, "t": stringKind,
	"b": bytesKind, "c": bytesKind,
	"dst": func(e types.TypeAndValue) bool { return is.Bytes(e.Type) },

	"lit":   text(func(string) bool { return true }),
	"sep":   text(func(s string) bool { return s != "" }),
	"lower": text(func(s string) bool { return s != "" && s == strings.ToLower(s) }),
	"ascii": text(is.ASCII),
	"upper": text(func(s string) bool { return s != "" && s == strings.ToUpper(s) }),

	"layout": text(func(s string) bool { return s != "" && len(s) <= 40 }),

	"base":   func(e types.TypeAndValue) bool { return e.Value != nil },
	"char":   func(e types.TypeAndValue) bool { return e.Value != nil && !isRuneError(e.Value) },
	"narrow": narrow,
	"list":   list,

	"buf":  named("bytes", "Buffer"),
	"sb":   named("strings", "Builder"),
	"bw":   named("bufio", "Writer"),
	"file": named("os", "File"),
	"re":   named("regexp", "Regexp"),
	"tm":   named("time", "Time"),
	"enc":  named("encoding/base64", "Encoding"),
	"h":    func(e types.TypeAndValue) bool { return isHash(e.Type) },
	"sw":   twinWriter,
	"w":    anyWriter,
}

func anything(types.TypeAndValue) bool     { return true }
func stringKind(e types.TypeAndValue) bool { return is.Basic(e.Type, types.IsString) }
func bytesKind(e types.TypeAndValue) bool  { return is.Bytes(e.Type.Underlying()) }

func isRuneError(value constant.Value) bool {
	return constant.Compare(value, token.EQL, constant.MakeInt64(utf8.RuneError))
}

func text(holds func(string) bool) func(types.TypeAndValue) bool {
	return func(e types.TypeAndValue) bool {
		return e.Value != nil && e.Value.Kind() == constant.String && holds(constant.StringVal(e.Value))
	}
}

func named(path, name string) func(types.TypeAndValue) bool {
	return func(e types.TypeAndValue) bool { return is.Named(e.Type, path, name) }
}

// narrow is an integer that fits an int on every target.
func narrow(e types.TypeAndValue) bool {
	basic, ok := e.Type.Underlying().(*types.Basic)
	return ok && slices.Contains([]types.BasicKind{types.Int, types.Int8, types.Int16, types.Int32, types.Uint8, types.Uint16}, basic.Kind())
}

// list is a slice of integers or strings.
func list(e types.TypeAndValue) bool {
	slice, ok := e.Type.Underlying().(*types.Slice)
	return ok && is.Basic(slice.Elem(), types.IsInteger|types.IsString)
}

// twinWriter has Write and WriteString, but what lies behind it may tell them apart.
func twinWriter(e types.TypeAndValue) bool {
	hasBoth := typed.HasMember(e.Type, "Write") && typed.HasMember(e.Type, "WriteString")
	return hasBoth && (types.IsInterface(e.Type) || is.Named(e.Type, "bufio", "Writer"))
}

// anyWriter is an interface that often holds a type with WriteString.
func anyWriter(e types.TypeAndValue) bool {
	return is.Named(e.Type, "io", "Writer") || is.Named(e.Type, "net/http", "ResponseWriter")
}

// isHash reports whether t is one of the interfaces of package hash.
func isHash(t types.Type) bool {
	return is.Named(t, "hash", "Hash") || is.Named(t, "hash", "Hash32") || is.Named(t, "hash", "Hash64")
}
