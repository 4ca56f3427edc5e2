package incremental

import (
	"bytes"
	"slices"
)

// Without returns r with an empty File for each that is as in base.
func (r *Record) Without(base *Record) *Record {
	delta := new(*r)
	delta.Files = slices.Clone(r.Files)
	for i, f := range r.Files {
		if slices.Equal(f.Decls, base.Files[i].Decls) && f.Hash == base.Files[i].Hash {
			delta.Files[i] = new(File)
		}
	}
	if bytes.Equal(r.API, base.API) {
		delta.API, delta.KeepsAPI = nil, true
	}
	return delta
}

// Fill is the inverse of Without. It changes r.
func (r *Record) Fill(base *Record) {
	for i, f := range r.Files {
		if f.Name == "" {
			r.Files[i] = base.Files[i]
		}
	}
	if r.KeepsAPI {
		r.API, r.KeepsAPI = base.API, false
	}
}

// Size counts the Decls of r.
func (r *Record) Size() (decls int) {
	for _, f := range r.Files {
		decls += len(f.Decls)
	}
	return decls
}
