package heatfile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/profile"
)

// A Measurement is what one run has found.
type Measurement struct {
	Readings map[finding.Func][]profile.Reading
	Sources  map[profile.Source]float64 // all that were measured, with their counts of CPU samples
	Min      float64                    // the share from which a function is hot

	// Covers reports whether the run speaks for a package's functions in a source.
	Covers func(pkgPath string, source profile.Source) bool
	// Gone reports whether the function or the benchmark of an entry no longer exists.
	Gone func(Func, Entry) bool
}

const (
	// drift is the factor by which a share may change before its entry does.
	drift = 3
	// samplesToJoin is the CPU samples that a function needs to join the entries of an earlier run.
	// One that missed them by chance hardly ever gets so many.
	samplesToJoin = 9
)

// Update returns f with the results of a run. Entries stay as they are for as long as the run bears
// them out, so that chance changes few lines.
func (f File) Update(m Measurement) File {
	readings := map[Func][]profile.Reading{}
	for fn, all := range m.Readings {
		for _, r := range all {
			r.Source = normal(r.Source)
			readings[funcOf(fn)] = append(readings[funcOf(fn)], r)
		}
	}
	sources := map[profile.Source]float64{}
	for source, samples := range m.Sources {
		sources[normal(source)] = samples
	}
	updated, known := File{}, map[profile.Source]bool{}
	for fn, entries := range f {
		for _, e := range entries {
			known[origin(e.Source)] = true
			samples, measured := sources[e.Source]
			refuted := measured && m.Covers(fn.Package, e.Source) && !e.fits(readings[fn], samples)
			if !refuted && !m.Gone(fn, e) {
				updated.add(fn, e)
			}
		}
	}
	for fn, all := range readings {
		var candidates []Entry
		for _, r := range all {
			joins := known[origin(r.Source)] && !f.has(fn, r.Source)
			fewSamples := r.Source.Name != "" && 0 < r.Samples && r.Samples < samplesToJoin
			if byChance := joins && fewSamples; r.Hot(m.Min) && !byChance && m.Covers(fn.Package, r.Source) {
				candidates = append(candidates, Entry{r.Source, r.Metric, rounded(r.Share)})
			}
		}
		slices.SortFunc(candidates, hotterFirst)
		for _, e := range candidates {
			updated.add(fn, e)
		}
	}
	return updated
}

// add gives a function an entry, unless it has one of the same origin.
func (f File) add(fn Func, e Entry) {
	if !f.has(fn, e.Source) {
		f[fn] = append(f[fn], e)
	}
}

func (f File) has(fn Func, source profile.Source) bool {
	return slices.ContainsFunc(f[fn], func(e Entry) bool { return origin(e.Source) == origin(source) })
}

// origin is a profile, or all benchmarks of a package.
func origin(s profile.Source) profile.Source {
	s.Name = ""
	return s
}

// normal spells a source as it reads back from a file.
func normal(s profile.Source) profile.Source {
	s.Package = baseline.PackageKey(s.Package)
	s.Profile = strings.Join(strings.Fields(strings.ToValidUTF8(s.Profile, "?")), " ")
	return s
}

// fits reports whether the readings of a function agree with e, whose source has so many CPU samples.
func (e Entry) fits(readings []profile.Reading, samples float64) bool {
	share := 0.0
	for _, r := range readings {
		if r.Source == e.Source && r.Metric == e.Metric {
			share = max(share, r.Share)
		}
	}
	if e.Share/drift <= share && share <= e.Share*drift {
		return true
	}
	// The entry itself came from samples, so it takes more than the usual three deviations to refute.
	expected, seen := e.Share*samples, share*samples
	return e.Metric == profile.CPUTime && math.Abs(seen-expected) <= 4*math.Sqrt(max(expected, 1))
}

// rounded returns the nearest of 1, 2, 5, 10, 20 and so on, which is all that a share can claim.
func rounded(share float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(share))))
	return unit * slices.MinFunc([]float64{1, 2, 5, 10}, func(a, b float64) int {
		return cmp.Compare(math.Abs(a*unit-share), math.Abs(b*unit-share))
	})
}
