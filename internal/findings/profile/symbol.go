package profile

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A symbol is a function's name in a profile, taken apart.
type symbol struct {
	pkg string // import path, or "main"

	// name is as in finding.Func. For a literal it names the function around it, and comes after
	// the names of any callers that Go 1.26 inlined this function into: "Caller.(*T).M".
	name string

	literal string // ".func1.2" or "-range1" for a function literal or loop body
}

// literalSuffix matches what the compiler appends for literals, loop bodies and wrappers.
var literalSuffix = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?\d+|-range\d+)+$`)

func parseSymbol(s string) symbol {
	s = withoutTypeArguments(s)
	slash := strings.LastIndexByte(s, '/') + 1
	last, name, _ := strings.Cut(s[slash:], ".")
	pkg := s[:slash] + last
	// The linker writes yaml.v3 as yaml%2ev3, and Go 1.27 escapes that again for an inlined literal.
	if unescaped, err := url.PathUnescape(strings.ReplaceAll(pkg, "%25", "%")); err == nil {
		pkg = unescaped
	}
	literal := literalSuffix.FindString(name)
	name = strings.TrimSuffix(name, literal)
	switch unnumbered := strings.TrimLeft(literal, ".0123456789"); {
	case name == "init" && len(literal) > len(unnumbered)+1: // the source's init functions are numbered
		literal = literal[1+strings.IndexAny(literal[1:]+".", ".-"):]
	case name == "init" || name == "glob.":
		name = globalName
	}
	return symbol{pkg, name, literal}
}

func withoutTypeArguments(s string) string {
	from, to := strings.IndexByte(s, '['), strings.LastIndexByte(s, ']')
	if from < 0 || to < from {
		return s
	}
	kept, depth := []byte(s[:from]), 0
	for _, c := range []byte(s[from:to]) {
		switch {
		case c == '[':
			depth++
		case c == ']':
			depth--
		case depth == 0:
			kept = append(kept, c)
		}
	}
	return string(kept) + s[to+1:]
}

// typeArguments returns those in a function's name, if they are there and short enough to read.
func typeArguments(s string) string {
	from, to := strings.IndexByte(s, '['), strings.LastIndexByte(s, ']')
	if from < 0 || to < from {
		return ""
	}
	list := strings.ReplaceAll(s[from:to+1], "go.shape.", "")
	// All pointers share the shape *uint8, and that of a struct spells out its fields.
	if strings.ContainsAny(list, "{.*") {
		return ""
	}
	return list
}

// key returns the last identifier of a function's name, which inlining leaves alone.
func key(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// isRuntime reports whether pkg does the work that the compiler's own calls ask for.
func isRuntime(pkg string) bool {
	return pkg == "runtime" || strings.HasPrefix(pkg, "internal/runtime/") || strings.HasPrefix(pkg, "runtime/internal/")
}

// stdRoots are the first elements of the standard library's import paths. A module's path need
// not have a dot, so the lack of one proves nothing.
var stdRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug
	embed encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime
	net os path plugin reflect regexp runtime slices sort strconv strings structs sync syscall text
	time unicode unique unsafe uuid weak`)

func isStd(pkg string) bool {
	root, _, _ := strings.Cut(pkg, "/")
	return slices.Contains(stdRoots, root)
}

// relativeTo names s for a reader of package pkg.
func (s symbol) relativeTo(pkg string) string {
	if s.pkg == pkg || s.pkg == "main" {
		return s.name
	}
	return path.Base(s.pkg) + "." + s.name
}
