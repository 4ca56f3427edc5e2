package settings

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/support/modtree"
)

// overrides are what the host says.
type overrides struct {
	changes  []change
	checks   map[string]bool
	profiles []string // from flags, as typed
	mains    []string // folders with a default.pgo
	baseline *string
	heatFile *string
	underVet bool
}

func (r *Resolver) override(edit func(*overrides)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit(&r.overrides)
	r.resolved = nil
}

// RegisterFlags adds the flags that override the settings file, and forgets all earlier overrides.
// Relative file names in flags start from the working directory.
func (r *Resolver) RegisterFlags(fs *flag.FlagSet) {
	r.override(func(o *overrides) { *o = overrides{} })
	keyFlag := func(name, usage string) {
		fs.Func(name, usage, func(value string) error {
			c, err := keys[name](value)
			if err == nil {
				r.override(func(o *overrides) { o.changes = append(o.changes, c) })
			}
			return err
		})
	}
	keyFlag("hot", "report at this `level`: auto (default), warm for every cost that is not cold, or all")
	keyFlag("copies.size", "report copies of at least this many `bytes` (default 256)")
	keyFlag("prealloc.room", "give growing slices in hot code a first capacity of this many `bytes`, where no profile measures them")
	keyFlag("profile.min", "count this `percentage` of a profile as hot (default 0.5)")
	fs.Func("profile", "take heat from this pprof `file`; repeatable", func(name string) error {
		r.override(func(o *overrides) { o.profiles = append(o.profiles, name) })
		return nil
	})
	fs.Func("heat", "take the functions listed in this `file` as hot", func(name string) error {
		r.override(func(o *overrides) { o.heatFile = &name })
		return nil
	})
	fs.Func("baseline", "hide the findings listed in this `file`", func(name string) error {
		r.override(func(o *overrides) { o.baseline = &name })
		return nil
	})
}

// RegisterVetFlags is RegisterFlags for go vet, which runs its tool in each package's folder and
// does not say where the user is. A relative file name is looked for there and in the folders
// above, up to the root of the workspace.
func (r *Resolver) RegisterVetFlags(fs *flag.FlagSet) {
	r.RegisterFlags(fs)
	r.override(func(o *overrides) { o.underVet = true })
}

// SetCheck records the flag -CHECK or -CHECK=false. Call it after RegisterFlags.
func (r *Resolver) SetCheck(check string, on bool) {
	r.override(func(o *overrides) {
		checks := map[string]bool{}
		maps.Copy(checks, o.checks) // earlier Settings share the old map
		checks[check] = on
		o.checks = checks
	})
}

// Override replaces all overrides by values in the shape of the settings file, decoded from a
// host's own configuration.
func (r *Resolver) Override(values map[string]any) error {
	changes, err := parseTable("", values)
	if err == nil {
		r.override(func(o *overrides) { *o = overrides{changes: changes} })
	}
	return err
}

func parseTable(prefix string, values map[string]any) ([]change, error) {
	var changes []change
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if table, ok := values[name].(map[string]any); ok && keys[prefix+name] == nil {
			inner, err := parseTable(prefix+name+".", table)
			if err != nil {
				return nil, err
			}
			changes = append(changes, inner...)
			continue
		}
		c, err := parseKey(prefix+name, values[name])
		if err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// apply lays the overrides over s. An empty file name in a flag stands for none.
func (o *overrides) apply(s *Settings) (err error) {
	for _, c := range o.changes {
		c(s)
	}
	s.checks = o.checks
	if o.profiles != nil {
		s.Profiles, s.HostChecksProfiles = nil, !o.underVet
	}
	for _, name := range o.profiles {
		if name, err = o.find("profile", name, s.location); err != nil {
			return err
		} else if name != "" {
			s.Profiles = append(s.Profiles, name)
		}
	}
	if o.heatFile != nil {
		if s.HeatFile, err = o.find("heat", *o.heatFile, s.location); err != nil {
			return err
		}
	}
	if o.baseline != nil {
		s.Baseline, err = o.find("baseline", *o.baseline, s.location)
	}
	return err
}

// find returns the absolute name of the file that a flag names.
func (o *overrides) find(flagName, name string, at location) (string, error) {
	if name == "" || filepath.IsAbs(name) {
		return name, nil
	}
	if !o.underVet {
		return filepath.Abs(name)
	}
	start, err := os.Getwd()
	if err != nil {
		return "", err
	}
	var found []string
	top := at.top()
	for dir := range modtree.Upwards(start) {
		if path := filepath.Join(dir, name); exists(path) && !slices.Contains(found, path) {
			found = append(found, path)
		}
		if dir == top {
			break
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("-%s=%s: no such file in the package's folder or above it, up to %s; under go vet, give an absolute path", flagName, name, top)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("-%s=%s could mean %s; under go vet, give an absolute path", flagName, name, strings.Join(found, " or "))
}
