package fix

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// edits are the edits to one file, in the order of its text.
type edits []*ownedEdit

type ownedEdit struct {
	finding.Edit
	owners   []int // the fixes that make it, in ascending order
	from, to int   // where apply put its text
}

// touching returns the edits that overlap or border on edit.
func (es edits) touching(edit finding.Edit) edits {
	es = es[sort.Search(len(es), func(i int) bool { return es[i].End >= edit.Start }):]
	return es[:sort.Search(len(es), func(i int) bool { return es[i].Start > edit.End })]
}

// clash reports whether edit cannot be made along with es.
func (es edits) clash(edit finding.Edit) bool {
	near := es.touching(edit)
	return !slices.ContainsFunc(near, func(e *ownedEdit) bool { return e.Edit == edit }) &&
		slices.ContainsFunc(near, func(e *ownedEdit) bool { return !independent(e.Edit, edit) })
}

// independent reports whether two edits that touch mean the same together as apart. An insertion
// such as "*" or "[i]" does not: it is about the text next to it.
func independent(a, b finding.Edit) bool {
	if a.Start < a.End && b.Start < b.End {
		return a.End == b.Start || b.End == a.Start
	}
	startsLine := func(e finding.Edit) bool { return strings.HasPrefix(strings.TrimLeft(e.New, "\r"), "\n") }
	endsLine := func(e finding.Edit) bool { return strings.HasSuffix(strings.TrimRight(e.New, " \t"), "\n") }
	bothStart, bothEnd := startsLine(a) && startsLine(b), endsLine(a) && endsLine(b)
	samePlace := a.Start == b.Start && a.End == b.End
	return samePlace && (bothStart || bothEnd)
}

// add adds the edits of one fix. An edit that an earlier fix makes too is made once.
func (es *edits) add(list []finding.Edit, owner int) {
	for _, edit := range list {
		near := es.touching(edit)
		shared := func(e *ownedEdit) bool { return e.Edit == edit && !slices.Contains(e.owners, owner) }
		if i := slices.IndexFunc(near, shared); i >= 0 {
			near[i].owners = append(near[i].owners, owner)
			continue
		}
		i := sort.Search(len(*es), func(i int) bool {
			return cmp.Or(cmp.Compare((*es)[i].Start, edit.Start), cmp.Compare((*es)[i].End, edit.End)) > 0
		})
		*es = slices.Insert(*es, i, &ownedEdit{Edit: edit, owners: []int{owner}})
	}
}

func (es edits) apply(src []byte, l layout) ([]byte, error) {
	text, done := make([]byte, 0, len(src)), 0
	for _, e := range es {
		if e.Start < done || e.End < e.Start || e.End > len(src) {
			return nil, fmt.Errorf("%s: the edit of bytes %d to %d does not fit the file", e.File, e.Start, e.End)
		}
		text = append(text, src[done:e.Start]...)
		e.from = len(text)
		text = append(text, l.lineEnds(e.New)...)
		e.to, done = len(text), e.End
	}
	return append(text, src[done:]...), nil
}

// ownersAt returns the fixes that wrote the byte at offset in the result of apply.
func (es edits) ownersAt(offset int) []int {
	if i := sort.Search(len(es), func(i int) bool { return es[i].to > offset }); i < len(es) && es[i].from <= offset {
		return es[i].owners
	}
	return nil
}
