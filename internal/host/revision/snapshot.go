package revision

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A snapshot presents the work tree as it was at a commit.
//
// It is an overlay, not a checkout. That keeps what git does not hold (ignored generated code,
// modules replaced by folders outside the repository), and lets both revisions share the cached
// results of every package that the change leaves alone.
type snapshot struct {
	overlay map[string][]byte
	renamed map[string]string   // today's names by old names
	origins map[string][]string // by today's folder: old names of the files that have left it or come to it
	touched map[string]bool     // folders with a changed source
	source  *texts

	readsVendorAsModules bool // which takes -mod=readonly
}

// absent takes a file out of its package. An overlay cannot delete.
const absent = "//go:build absent && !absent\n\npackage absent\n"

func takeSnapshot(ctx context.Context, repo *repository, commit string) (*snapshot, error) {
	changes, err := repo.changes(ctx, commit)
	if err != nil {
		return nil, err
	}
	s := &snapshot{overlay: map[string][]byte{}, renamed: map[string]string{}, origins: map[string][]string{}, touched: map[string]bool{}}
	s.source = &texts{s.overlay, map[string][]string{}}
	var names, blobs []string
	for _, c := range changes {
		if c.after != c.before && isSource(c.after) {
			s.overlay[c.after] = []byte(absent)
		}
		switch {
		case isSource(c.before) || isModuleFile(c.before):
			names, blobs = append(names, c.before), append(blobs, c.blob)
		case c.before != "" && c.before != c.after && !exists(c.before):
			s.overlay[c.before] = []byte{} // for //go:embed, which needs no more than the name
		}
		if c.before != c.after && filepath.Ext(c.before) == ".go" {
			dir := filepath.Dir(c.before)
			s.origins[dir] = append(s.origins[dir], c.before)
			if c.after != "" {
				s.renamed[c.before] = c.after
				s.origins[filepath.Dir(c.after)] = append(s.origins[filepath.Dir(c.after)], c.before)
			}
		}
	}
	contents, err := repo.contents(ctx, blobs)
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		s.overlay[name] = contents[i]
	}
	for name := range s.overlay {
		if isSource(name) && !strings.Contains(filepath.ToSlash(name), "/vendor/") {
			s.touched[filepath.Dir(name)] = true
		}
	}
	for _, name := range names {
		if filepath.Base(name) == "modules.txt" {
			if err := s.unvendor(filepath.Dir(filepath.Dir(name))); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// isSource reports whether the go command reads a file as part of a package, and obeys a build
// constraint in it.
func isSource(name string) bool {
	return slices.Contains([]string{".go", ".s", ".S", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".m"}, filepath.Ext(name))
}

func isModuleFile(name string) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, filepath.Base(name)) ||
		strings.HasSuffix(name, filepath.Join("vendor", "modules.txt"))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// existed reports whether a file of today's work tree was there at the commit.
func (s *snapshot) existed(name string) bool { return string(s.overlay[name]) != absent }

// folderToday returns where a file of the commit is now.
func (s *snapshot) folderToday(name string) string {
	return filepath.Dir(cmp.Or(s.renamed[name], name))
}
