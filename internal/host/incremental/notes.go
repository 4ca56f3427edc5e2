package incremental

import (
	"go/token"
	"hash/maphash"

	"github.com/perflint/perflint/internal/code/survey"
)

// A noteIndex finds the notes outside the focus. A large package has a hundred thousand and is asked
// for few, so it only chains them by hash: filling a map would take longer than the analysis.
type noteIndex struct {
	seed  maphash.Seed
	heads []int32 // by hash, 1 + the index of a link
	links []link
}

type link struct {
	*Note
	start token.Pos // of its Decl
	next  int32
}

func (r *Round) indexNotes() *noteIndex {
	var kept []*Decl
	count := 0
	for _, f := range r.files {
		for _, d := range f.Decls {
			if !r.focus[d.ID] {
				kept, count = append(kept, d), count+len(d.Notes)
			}
		}
	}
	x := &noteIndex{maphash.MakeSeed(), make([]int32, count+1), make([]link, 0, count)}
	for _, d := range kept {
		start := r.byID[d.ID]
		for i := range d.Notes {
			head := x.head(d.Notes[i].Key)
			x.links = append(x.links, link{&d.Notes[i], start, *head})
			*head = int32(len(x.links))
		}
	}
	return x
}

func (x *noteIndex) head(key string) *int32 {
	return &x.heads[maphash.String(x.seed, key)%uint64(len(x.heads))]
}

func (x *noteIndex) find(table, key string) (notes []survey.Note) {
	for i := *x.head(key); i != 0; i = x.links[i-1].next {
		if l := x.links[i-1]; l.Key == key && l.Table == table {
			notes = append(notes, survey.Note{Pos: l.start + token.Pos(l.Offset), Value: l.Value})
		}
	}
	return notes
}
