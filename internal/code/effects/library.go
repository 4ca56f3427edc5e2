package effects

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// calculators are the standard packages that keep no pointer into the program and wait for nothing.
// Their functions can write only through their arguments, or by calling them.
var calculators = []string{
	"bytes", "cmp", "encoding/base64", "encoding/binary", "encoding/hex", "errors", "fmt", "hash/crc32", "maps",
	"math", "math/bits", "math/cmplx", "path", "regexp", "slices", "sort", "strconv", "strings", "unicode",
	"unicode/utf16", "unicode/utf8",
}

// The functions of these packages, though not their methods, also reach the program only through
// their arguments. They take longer than a calculator's.
var selfContained = []string{
	"crypto/md5", "crypto/sha1", "crypto/sha256", "crypto/sha512", "encoding/json", "html", "math/rand", "math/rand/v2",
	"net/url", "path/filepath",
}

// readers are the beginnings of the names of the calculators' functions that write through no argument.
var readers = []string{
	"BinarySearch", "Checksum", "Clone", "Compare", "Contains", "Count", "Cut", "DecodeLastRune", "DecodeRune",
	"EncodeToString", "Equal", "Fields", "Find", "Has", "Index", "Join", "LastIndex", "Len", "Match", "Max", "Min",
	"RuneCount", "Split", "String", "Trim", "Uint", "Valid", "Write",
}

// Calculates reports whether fn is a standard function that does no more than compute with its arguments.
func Calculates(fn *types.Func) bool {
	return fn.Pkg() != nil && slices.Contains(calculators, fn.Pkg().Path()) && !strings.Contains(strings.ToLower(fn.Name()), "scan")
}

func isReader(fn *types.Func) bool {
	return Calculates(fn) && slices.ContainsFunc(readers, func(prefix string) bool { return strings.HasPrefix(fn.Name(), prefix) })
}

// libraryWrites returns what a call of a function or method of another package can write.
func (x *Index) libraryWrites(fn *types.Func, call *ast.CallExpr) summary {
	switch {
	case fn.Pkg() == nil: // error.Error
		return summary{others: Remote}
	case fn.Pkg().Path() == "time" && tellsTime(fn):
		return summary{}
	case fn.Pkg().Path() == "sync", fn.Pkg().Path() == "sync/atomic":
		return x.unknownWrites(call, Invited)
	case !Calculates(fn) && (fn.Signature().Recv() != nil || !slices.Contains(selfContained, fn.Pkg().Path())):
		s := x.unknownWrites(call, Remote)
		if receiver := fn.Signature().Recv(); receiver != nil && hasPointerReceiver(fn) {
			s.places = append(s.places, Pointees(core(receiver.Type()).(*types.Pointer).Elem())...)
		}
		return s
	}
	var s summary
	if receiver := fn.Signature().Recv(); receiver != nil {
		s = writesThrough(receiver.Type())
	}
	for _, arg := range call.Args {
		t := x.info.TypeOf(arg)
		if !isReader(fn) && !(fn.Pkg().Path() == "fmt" && arg != call.Args[0]) {
			s.places = append(s.places, x.referent(arg)...)
		}
		if slice, ok := types.Unalias(t).(*types.Slice); ok && (plain(slice.Elem()) || fn.Pkg().Path() == "slices") {
			continue // there are no methods that fn would call
		}
		if own, visible := x.methodWrites(t); visible && is.A[*types.Basic](t.Underlying()) {
			s.add(own)
		} else if !plain(t) {
			s.add(own)
			s.add(writesThrough(t))
		}
	}
	return s
}

// methodWrites returns what another package can write by calling the methods of a value of type t.
// It fails unless this package declares t.
func (x *Index) methodWrites(t types.Type) (s summary, visible bool) {
	t, indirect := typed.Pointee(t)
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() != x.pkg {
		return s, false
	}
	for method := range named.Origin().Methods() {
		if method.Exported() && (indirect || !hasPointerReceiver(method)) {
			s.add(x.summarize(method))
		}
		if len(s.places) > maxPlaces {
			return summary{others: Invited}, true
		}
	}
	return s, true
}

// tellsTime reports whether fn, of package time, only reads the clock or computes with times and durations.
func tellsTime(fn *types.Func) bool {
	if fn.Signature().Recv() == nil {
		return slices.Contains([]string{"Date", "Now", "Parse", "ParseDuration", "Since", "Unix", "UnixMicro", "UnixMilli", "Until"}, fn.Name())
	}
	return !hasPointerReceiver(fn) && !strings.HasPrefix(fn.Name(), "Append")
}

// plain reports whether t is a number, string or bool with no methods for a library to call.
func plain(t types.Type) bool {
	named, isNamed := types.Unalias(t).(*types.Named)
	return is.A[*types.Basic](t.Underlying()) && (!isNamed || named.NumMethods() == 0)
}

// writesThrough returns what a standard function can write given a value of type t.
func writesThrough(t types.Type) summary {
	t, _ = typed.Pointee(t)
	self := place{typ: t, within: t}
	switch types.TypeString(t, nil) {
	case "regexp.Regexp", "strings.Replacer", "encoding/base64.Encoding", "encoding/binary.bigEndian", "encoding/binary.littleEndian":
		return summary{}
	case "strings.Builder":
		return summary{places: []place{self}}
	case "bytes.Buffer":
		octet := types.Typ[types.Byte] // the program may have supplied the buffer's memory
		return summary{places: []place{self, {typ: octet, within: octet, element: true}}}
	}
	if is.A[*types.Signature](core(t)) {
		return summary{others: Invited}
	}
	return summary{others: Remote}
}
