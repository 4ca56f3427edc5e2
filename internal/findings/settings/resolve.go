package settings

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/perflint/perflint/internal/support/modtree"
)

// A Resolver gives each package its settings. The zero value applies the settings files alone.
// It is safe for concurrent use.
type Resolver struct {
	disk disk

	mu        sync.Mutex
	overrides overrides
	resolved  map[string]resolution // by module folder
}

// A resolution is the Settings of a module with what they were made from.
type resolution struct {
	files    moduleFiles
	pgo      string // the names of Settings.PGO
	settings *Settings
}

// Pin makes r look at each folder and file only once from now on. It is for a single run, which
// asks several times for every package.
func (r *Resolver) Pin() { r.disk.pinned.Store(true) }

// For returns the settings of the package in dir, as they are now. It costs a few stat calls, and
// returns the same pointer for the packages of a module for as long as nothing changes.
func (r *Resolver) For(dir string) (*Settings, error) {
	at := r.disk.locate(dir)
	files := r.disk.readModule(at)
	if files.err != nil {
		return nil, files.err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	pgo := r.disk.pgoFiles(dir, at, r.overrides.mains)
	pgoNames := strings.Join(pgo, "\n")
	if old := r.resolved[at.module]; old.files == files && old.pgo == pgoNames {
		return old.settings, nil
	}
	s := defaults
	s.PGO, s.location = pgo, at
	s.Root, s.modulePath, s.moduleDir = files.root, files.modulePath, "."
	if rel, err := filepath.Rel(files.root, at.module); err == nil && rel != "." {
		s.moduleDir = "./" + filepath.ToSlash(rel)
	}
	if files.file != nil {
		for _, c := range files.file.changes {
			c(&s)
		}
	}
	s.below = sync.OnceValue(func() []modtree.Module { return modtree.Below(s.Root) })
	if err := r.overrides.apply(&s); err != nil {
		return nil, err
	}
	if r.resolved == nil {
		r.resolved = map[string]resolution{}
	}
	r.resolved[at.module] = resolution{files, pgoNames, &s}
	return &s, nil
}

// Files returns the files that decide what is shown for the package in dir: the places of the
// settings file, whether or not it exists or is valid, and the baseline, heat file and profiles.
func (r *Resolver) Files(dir string) []string {
	files := r.disk.locate(dir).candidates()
	if s, err := r.For(dir); err == nil {
		files = slices.Concat(files, s.Profiles, s.PGO, []string{s.Baseline, s.HeatFile})
	}
	return slices.DeleteFunc(files, func(name string) bool { return name == "" })
}

// Digest hashes the Files of every module in the workspace around dir, and of those that replace
// their dependencies, for hosts whose own cache knows nothing of them.
func (r *Resolver) Digest(dir string) string {
	at := r.disk.locate(dir)
	var files []string
	modules := slices.Concat(at.modules(), at.replacements())
	slices.Sort(modules)
	for _, module := range slices.Compact(modules) {
		files = slices.Concat(files, r.Files(module), pgoFilesBelow(module))
	}
	slices.Sort(files)
	hash := sha256.New()
	for _, name := range slices.Compact(files) {
		if file, err := os.Open(name); err == nil {
			size, _ := io.Copy(hash, file)
			file.Close()
			// Relative names let machines share a build cache.
			rel, _ := filepath.Rel(at.top(), name)
			fmt.Fprintf(hash, "\n%d %q\n", size, filepath.ToSlash(rel))
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}
