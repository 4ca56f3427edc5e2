package driver

import "github.com/perflint/perflint/internal/support/codec"

// A caller that needs little of many findings can keep that little in the cache, beside them. It
// defers the findings, and loads only those of the packages of which it recalls nothing.

// findCached takes the findings of a root from the cache, or only notes that they are there.
func (r *run) findCached(n *node) (found bool) {
	key := r.findingsKey(n)
	if r.defers && r.query.files == nil {
		_, found = r.store.digest(key)
		n.findingsKey, n.deferred = key, found
		return found
	}
	return r.store.load(key, &n.findings)
}

// Load sets the findings of a package, if they were deferred. It fails if the cache has lost them since.
func (d *Driver) Load(p *Package) bool {
	if p.deferred {
		p.deferred = !d.store.load(p.key, &p.Findings)
	}
	return !p.deferred
}

// Recall decodes the answer that was remembered for a package as it is now, and for a question that
// covers all else that the answer depends on.
func (d *Driver) Recall(p *Package, question Hash, answer any) bool {
	return p.key != Hash{} && d.store.load(keyOf("answer", p.key, question), answer)
}

// Remember keeps an answer for Recall. That takes a package from a request with Defer.
func (d *Driver) Remember(p *Package, question Hash, answer any) {
	if p.key != (Hash{}) {
		d.store.put(keyOf("answer", p.key, question), codec.Encode(answer), true)
	}
}
