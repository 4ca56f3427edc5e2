package driver

import (
	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/heatfile"
	"github.com/perflint/perflint/internal/host/incremental"
)

// notesOf says which of its recorded notes a root must come with.
func (r *run) notesOf(n *node) incremental.Notes {
	if n.extras.Notes || !n.extras.HotNotes {
		return incremental.Notes{All: n.extras.Notes}
	}
	s, err := r.settings.For(n.Dir)
	if err != nil || len(s.Profiles)+len(s.PGO) > 0 { // only the gate knows what a profile makes hot
		return incremental.Notes{All: true}
	}
	names := r.hotNames.get(s.HeatFile, func() map[string][]string {
		heat, _ := heatfile.Load(s.HeatFile) // there may be none, and the gate reports a fault
		return heat.Names()
	})
	return incremental.Notes{Hot: true, Funcs: names[baseline.PackageKey(n.path())]}
}
