package profile

import (
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/modtree"
)

// globalName stands for the code outside functions: initialisers, and the literals in them.
const globalName = "(global)"

// A region is some lines of today's source.
type region struct {
	fn          finding.Func // named globalName outside functions
	file        string
	first, last int
	literal     bool // a function literal starts here, and its body is not meant
}

// beside returns the region of a span in the same package as at.
func (at region) beside(span finding.Span) region {
	other := region{fn: at.fn, file: span.File, first: span.Start.Line, last: span.End.Line}
	if span.File != at.file || other.first < at.fn.Line || other.first > at.fn.EndLine {
		other.fn = finding.Func{Package: at.fn.Package, Name: globalName}
		if d := sourceOf(span.File).around(other.first); d != nil {
			other.fn.Name, other.fn.Line = d.name, d.first
		}
	}
	return other
}

// lines yields the lines of the profiles that stand for a region.
func (s *Set) lines(at region) iter.Seq[*line] {
	return func(yield func(*line) bool) {
		for fn, shift := range s.functions(at) {
			start := fn.start + shift
			startsInside := start > at.first || start == at.first && at.literal
			if fn.literal != "" && startsInside {
				continue // it runs at another time than the expression that it is written in
			}
			for number := at.first; number <= at.last; number++ {
				if l := fn.lines[number-shift]; l != nil && !yield(l) {
					return
				}
			}
		}
	}
}

// functions yields the function around a region and the literals in it, with how far each has moved.
func (s *Set) functions(at region) iter.Seq2[*function, int] {
	return func(yield func(*function, int) bool) {
		for _, f := range s.files {
			for _, fn := range f.funcs[key(at.fn.Name)] {
				if s.isPartOf(fn, at) && !yield(fn, f.shift(fn, at)) {
					return
				}
			}
		}
	}
}

// isPartOf reports whether fn is the function around at, or a literal within it.
func (s *Set) isPartOf(fn *function, at region) bool {
	sameName := path.Base(fn.file) == filepath.Base(at.file)
	switch {
	case fn.name != at.fn.Name:
		// A literal that was created in an inlined call is named after the caller, whose package
		// it takes too. Only its file is its own.
		if fn.literal == "" || !strings.HasSuffix(fn.name, "."+at.fn.Name) {
			return false
		}
		sameFile := sameName && s.builtIn(fn, filepath.Dir(at.file))
		return sameFile && sourceOf(at.file).named(fn.name) == nil
	case (fn.name == globalName || fn.name == "init") && !sameName:
		return false // each file has its own
	case fn.pkg == "main":
		return s.builtIn(fn, filepath.Dir(at.file)) && sourceOf(at.file).pkgName == "main"
	}
	return fn.pkg == at.fn.Package
}

// shift returns how far the lines of fn have moved since it was profiled.
func (f *file) shift(fn *function, at region) int {
	switch {
	case fn.start == 0, fn.name == globalName && fn.literal == "":
		return 0
	case fn.literal == "":
		return at.fn.Line - fn.start
	}
	for _, outer := range f.funcs[key(at.fn.Name)] {
		if outer.isDeclared(at.fn.Name, fn.file) && outer.name != globalName {
			return at.fn.Line - outer.start
		}
	}
	return f.literalLine(fn, at) - fn.start
}

// literalLine returns today's first line of a literal whose outer function has no samples.
func (f *file) literalLine(fn *function, at region) int {
	src := sourceOf(at.file)
	outer := src.named(at.fn.Name)
	if outer == nil {
		return fn.start
	}
	unsaved := at.fn.Line - outer.first // an editor's text may differ from the file
	if literal := outer.numbered(fn.literal); literal != nil && fn.name == at.fn.Name && fn.name != globalName {
		return literal.first + unsaved
	}
	starts := outer.all
	if strings.HasPrefix(fn.literal[max(strings.LastIndexAny(fn.literal, ".-"), 0):], "-range") {
		starts = outer.loops
	}
	guess := fn.start + f.drift(fn, src)
	if len(starts) == 0 {
		return guess
	}
	return slices.MinFunc(starts, func(a, b int) int { return distance(a, guess) - distance(b, guess) }) + unsaved
}

// drift returns how far the nearest function in the same file as fn has moved.
func (f *file) drift(fn *function, src *source) int {
	drift, nearest := 0, 1<<30
	for _, d := range src.decls {
		for _, other := range f.funcs[key(d.name)] {
			sameFunc := other.isDeclared(d.name, fn.file) && d.name != "init"
			if gap := distance(other.start, fn.start); sameFunc && gap < nearest {
				drift, nearest = d.first-other.start, gap
			}
		}
	}
	return drift
}

// isDeclared reports whether fn is the function that a file declares under a name, and no literal in it.
func (fn *function) isDeclared(name, file string) bool {
	return fn.literal == "" && fn.name == name && fn.file == file
}

func distance(a, b int) int { return max(a-b, b-a) }

// dirOf returns the folder that has the source of fn today, or "" if no module has.
func (s *Set) dirOf(fn *function) string {
	if fn.pkg == "main" || fn.literal != "" {
		for _, m := range s.modules {
			// The name of a library's file may fit one of the module's by chance.
			dir := dirOfFile(m, fn.file)
			if dir != "" && (fn.pkg == "main" || holdsInlined(dir, fn)) {
				return dir
			}
		}
	}
	dir, shortest := "", len(fn.pkg)+2
	for _, m := range s.modules {
		below, ok := strings.CutPrefix(fn.pkg+"/", m.Path+"/")
		if m.Path == "std" {
			below, ok = fn.pkg+"/", fn.std
		}
		if ok && len(below) < shortest {
			dir, shortest = filepath.Join(m.Dir, filepath.FromSlash(below)), len(below)
		}
	}
	return dir
}

// holdsInlined reports whether dir has the source of a literal that is named after a caller.
func holdsInlined(dir string, fn *function) bool {
	d := sourceOf(filepath.Join(dir, path.Base(fn.file))).declaration(fn)
	return d != nil && d.name != "" && d.name != fn.name
}

// builtIn reports whether the file of fn, as the build named it, is one of those in dir.
func (s *Set) builtIn(fn *function, dir string) bool {
	if path.Dir(fn.file) == "." { // go build -trimpath main.go
		return true
	}
	return slices.ContainsFunc(s.modules, func(m modtree.Module) bool { return dirOfFile(m, fn.file) == dir })
}

// dirOfFile returns the folder of m that holds a file of some build, or "". The build may have had
// m anywhere, so the longest end of the name that exists in m decides.
func dirOfFile(m modtree.Module, name string) string {
	absolute := path.IsAbs(name) || strings.Contains(name, ":/")
	for start := 0; ; {
		root, _, _ := strings.Cut(name[:start], "@")
		root = strings.TrimSuffix(root, "/")
		// Only -trimpath gives relative names, and it starts them with the module's path.
		mayBeRoot := absolute || root == "" || root == m.Path
		vendored := strings.HasPrefix(name[start:], "vendor/")
		if rest := filepath.FromSlash(name[start:]); mayBeRoot && !vendored && filepath.IsLocal(rest) {
			if _, err := os.Stat(filepath.Join(m.Dir, rest)); err == nil {
				return filepath.Dir(filepath.Join(m.Dir, rest))
			}
		}
		next := strings.IndexByte(name[start:], '/')
		if next < 0 {
			return ""
		}
		start += next + 1
	}
}
