package incremental

import (
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/codec"
)

// Notes chooses among the spare notes. A large package has so many that decoding them all would take
// several times as long as the rest of an update.
type Notes struct {
	All bool

	// Hot asks for those of Funcs, and of all that these lead to by calls that allocate. It is like All if
	// one of Funcs is missing, since any function may be it under a new name; and if code is marked hot,
	// since an edit can pass that on to any function.
	Hot   bool
	Funcs []string // as finding.Func names them, with or without a pointer
}

// decodeFindings returns the findings of each Decl in the files that the host wants.
func (u *Update) decodeFindings(notes Notes) map[*Decl][]finding.Finding {
	found, unread := map[*Decl][]finding.Finding{}, map[string][]*Decl{}
	var queue []string // of functions whose notes are wanted
	read := func(d *Decl, encoded []byte) {
		if encoded == nil {
			return
		}
		var findings []finding.Finding
		codec.MustDecode(encoded, &findings)
		if found[d] == nil {
			found[d] = findings
		} else {
			found[d] = append(found[d], findings...)
		}
		for i := range findings {
			if f := &findings[i]; leadsToHelper(f) {
				queue = append(queue, asReference.Replace(f.Alloc.Callee.Name))
			}
		}
	}
	isMarked := false
	for _, file := range u.files {
		if u.host.Wants(file.Name) {
			for _, d := range file.Decls {
				read(d, d.Findings)
				unread[d.Func] = append(unread[d.Func], d)
				isMarked = isMarked || slices.ContainsFunc(found[d], func(f finding.Finding) bool { return f.Heat.Level == finding.Hot })
			}
		}
	}
	isMissing := func(name string) bool { return unread[asReference.Replace(name)] == nil }
	switch {
	case notes.All, notes.Hot && isMarked, slices.ContainsFunc(notes.Funcs, isMissing):
		for name := range unread {
			queue = append(queue, name)
		}
	case notes.Hot:
		queue = append(queue, "") // functions that share a line
		for _, name := range notes.Funcs {
			queue = append(queue, asReference.Replace(name))
		}
	default:
		return found
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, d := range unread[queue[0]] {
			read(d, d.Spare)
		}
		delete(unread, queue[0])
	}
	return found
}

// leadsToHelper reports whether f is the note of a call within the package that the guard may follow.
func leadsToHelper(f *finding.Finding) bool {
	a := f.Alloc
	if a == nil || a.Callee.Package != f.Func.Package {
		return false
	}
	return a.Sites > 0 || a.Pool != finding.NoPool || a.Buffer.Owner != finding.NoBuffer
}
