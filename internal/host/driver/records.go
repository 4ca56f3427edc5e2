package driver

import (
	"crypto/rand"
	"slices"

	"github.com/perflint/perflint/internal/host/incremental"
	"github.com/perflint/perflint/internal/support/codec"
)

// maxRecordedBytes bounds the source of the packages whose records are kept in memory.
const maxRecordedBytes = 64 << 20

// A savedRecord is the latest record of a package. On disk, a large one holds only what differs from
// a base, which is written once.
type savedRecord struct {
	*incremental.Record
	BaseKey Hash

	base *incremental.Record
}

// largeRecord is the number of declarations from which a record has a base.
const largeRecord = 200

// recordKey covers all that the analysis of n can see, but for what a record tracks by itself: its
// imports, and the content of its Go files and tests.
func (r *run) recordKey(n *node) Hash {
	var others []Hash
	for _, name := range n.otherFiles() {
		others = append(others, r.sources.file(name).content)
	}
	key := keyOf("record", r.config, n.ImportPath, n.moduleKey(), n.allFiles(), others, r.otherBuilds(n))
	if n.root {
		// Notes on a whole package would slow down the runs that need none.
		allNotes := n.extras.RecordsNotes() && (r.query.files == nil || n.extras.OtherFiles)
		key = keyOf(key, r.suite.names, n.settingsKey, n.skipsTests(), n.hidesTests, allNotes)
	}
	return key
}

// loadRecord returns a savedRecord without a Record if there is none.
func (r *run) loadRecord(key Hash) savedRecord {
	saved, ok := r.records.get(key)
	if ok {
		return saved
	}
	if !r.store.load(key, &saved) {
		return savedRecord{}
	}
	if saved.BaseKey != (Hash{}) {
		var base savedRecord
		if !r.store.load(saved.BaseKey, &base) {
			return savedRecord{}
		}
		saved.base = base.Record
		saved.Fill(saved.base)
	}
	return saved
}

// saveRecord replaces the last record of a package. Concurrent runs may disagree on which is the
// last, but any will do, since each says what it was made of.
func (r *run) saveRecord(n *node, key Hash, record *incremental.Record, last savedRecord) {
	if r.unsteady.Load() || r.ctx.Err() != nil {
		return
	}
	if names := n.goFiles(); slices.ContainsFunc(names, r.sources.overlaid) {
		size := 0
		for _, name := range names {
			size += r.sources.file(name).Size
		}
		r.records.put(key, savedRecord{record, last.BaseKey, last.base}, size)
		return
	}
	saved := savedRecord{Record: record}
	if record.Size() >= largeRecord {
		if last.base == nil || record.Without(last.base).Size() > record.Size()/4 {
			last.BaseKey, last.base = keyOf(rand.Text()), record
			r.store.put(last.BaseKey, codec.Encode(&saved), true)
		}
		saved = savedRecord{Record: record.Without(last.base), BaseKey: last.BaseKey}
	}
	r.records.forget(key)
	r.store.put(key, codec.Encode(&saved), true)
}
