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
	// the names of any callers that this function was inlined into: "Caller.(*T).M".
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
	if unescaped, err := url.PathUnescape(pkg); err == nil { // the linker writes yaml.v3 as yaml%2ev3
		pkg = unescaped
	}
	literal := literalSuffix.FindString(name)
	name = strings.TrimSuffix(name, literal)
	if name == "init" && len(literal) > 1 && '0' <= literal[1] && literal[1] <= '9' {
		literal = strings.TrimLeft(literal[1:], "0123456789") // init functions are numbered
	}
	if name == "glob." { // init's old name
		name = "init"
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
