// Package heatfile reads and writes the file in which a team records which functions are hot.
//
// The format is stored on users' disks; docs/profiles.md defines it. A function has an entry for
// each profile, and for each package of benchmarks, that makes it hot. So measuring one of them
// again never loses what another has shown.
package heatfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/support/filecache"
)

// A File holds the entries of each hot function.
type File map[Func][]Entry

// A Func names a function as a baseline does.
type Func struct{ Package, Name string }

func funcOf(fn finding.Func) Func {
	return Func{baseline.PackageKey(fn.Package), baseline.FuncKey(fn.Name)}
}

// An Entry says what makes a function hot, and how hot.
type Entry struct {
	Source profile.Source
	Metric profile.Metric
	Share  float64
}

var files = filecache.New(64<<20, Parse)

// Load returns what a file holds now. The result is shared, so do not change it.
func Load(name string) (File, error) {
	f, err := files.Load(name)
	switch cause, unreadable := errors.AsType[*fs.PathError](err); {
	case !unreadable:
		return f, err
	case errors.Is(cause, fs.ErrNotExist):
		return nil, absentError{name, "does not exist"}
	default:
		return nil, fmt.Errorf("heat file %s: %w", name, cause.Err)
	}
}

// An absentError is for a file that has yet to be written. It is an fs.ErrNotExist.
type absentError struct{ name, state string }

func (e absentError) Error() string {
	return fmt.Sprintf("heat file %s %s; -write-heat writes one, with -bench or -profile", e.name, e.state)
}

func (absentError) Unwrap() error { return fs.ErrNotExist }

// Hottest returns the source in which a function has its largest share, if it is hot.
func (f File) Hottest(fn finding.Func) (profile.Source, bool) {
	entries := f[funcOf(fn)]
	if len(entries) == 0 {
		return profile.Source{}, false
	}
	return slices.MinFunc(entries, hotterFirst).Source, true
}

// hotterFirst prefers, among equal shares, a count of allocations to samples of CPU time.
func hotterFirst(a, b Entry) int {
	rank := [...]int{profile.Objects: 0, profile.Bytes: 1, profile.CPUTime: 2}
	return cmp.Or(
		cmp.Compare(b.Share, a.Share),
		cmp.Compare(rank[a.Metric], rank[b.Metric]),
		cmp.Compare(a.Source.Package, b.Source.Package),
		cmp.Compare(a.Source.Name, b.Source.Name),
		cmp.Compare(a.Source.Profile, b.Source.Profile),
	)
}

// Declared returns the function that fn is, or whose literals it stands for.
func (fn Func) Declared() Func {
	return Func{fn.Package, strings.TrimSuffix(fn.Name, profile.Literals)}
}

// Names returns the declared names of the hot functions, by package and sorted.
func (f File) Names() map[string][]string {
	names := map[string][]string{}
	for fn := range f {
		names[fn.Package] = append(names[fn.Package], fn.Declared().Name)
	}
	for _, list := range names {
		slices.Sort(list)
	}
	return names
}

// Len counts the entries.
func (f File) Len() (n int) {
	for _, entries := range f {
		n += len(entries)
	}
	return n
}
