package incremental

import (
	"go/token"
	"hash/maphash"

	"github.com/perflint/perflint/internal/code/survey"
)

// A noteIndex finds the notes outside the focus. A large package has a hundred thousand and is asked
// for few, so it only chains them by hash: filling a map would take longer than the analysis.
type noteIndex struct {
	round *Round
	seed  maphash.Seed
	heads []int32 // by hash, 1 + the index of a link
	links []link
}

type link struct{ file, decl, note, next int32 }

func (r *Round) indexNotes() *noteIndex {
	count := 0
	for _, f := range r.files {
		for _, d := range f.Decls {
			count += len(d.Notes)
		}
	}
	x := &noteIndex{r, maphash.MakeSeed(), make([]int32, count+1), make([]link, 0, count)}
	for i, f := range r.files {
		for j, d := range f.Decls {
			if r.focus[d.ID] {
				continue
			}
			for k := range d.Notes {
				head := x.head(d.Notes[k].Key)
				x.links = append(x.links, link{int32(i), int32(j), int32(k), *head})
				*head = int32(len(x.links))
			}
		}
	}
	return x
}

func (x *noteIndex) head(key string) *int32 {
	return &x.heads[maphash.String(x.seed, key)%uint64(len(x.heads))]
}

func (x *noteIndex) find(table, key string, detail survey.Detail) (notes []survey.Note) {
	for i := *x.head(key); i != 0; i = x.links[i-1].next {
		l := x.links[i-1]
		d := x.round.files[l.file].Decls[l.decl]
		if note := d.Notes[l.note]; note.Key == key && note.Table == table {
			if detail == survey.Notes { // only then does the asker get a position
				x.round.setLines(int(l.file))
			}
			notes = append(notes, survey.Note{Pos: x.round.Syntax[l.file].FileStart + token.Pos(d.Start+note.Offset), Value: note.Value})
		}
	}
	return notes
}
