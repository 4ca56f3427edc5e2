package driver

import (
	"cmp"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/support/modtree"
)

// A query is what one call of go list can answer.
type query struct {
	dir      string
	root     string // of the module whose folders the patterns name; empty if they name none
	patterns []string
	optional []string // the patterns that need not match

	files      map[string]bool // if set, only these files are wanted
	ifImported []string        // folders of such files that a wildcard passes over
}

// A splitter sorts the patterns of a request by the module that holds them.
type splitter struct {
	cwd, root string // the working directory and its module
	anyFolder bool
	names     spellings
	packages  []*query // the first is that of the working directory
	files     []*query
}

func newSplitter(req *Request) (*splitter, error) {
	dir, err := filepath.Abs(req.Dir)
	s := &splitter{anyFolder: req.AnyFolder, names: spellings{}}
	s.cwd, s.root = s.names.locate(dir)
	s.packages = []*query{{dir: s.cwd}}
	return s, err
}

// splitRequest makes one query of the package patterns in each module, and one of its files.
func splitRequest(req *Request) ([]*query, error) {
	s, err := newSplitter(req)
	if err != nil {
		return nil, err
	}
	if len(req.Patterns) == 0 {
		s.addFolders(".", false)
	}
	dir, _ := filepath.Abs(req.Dir)
	var files, links []string
	for _, pattern := range req.Patterns {
		name := absolute(dir, pattern)
		_, unsaved := req.Overlay[name]
		switch isGo := strings.HasSuffix(pattern, ".go"); {
		case isGo && isFile(name) && isLink(name):
			links = append(links, name)
		case isGo && (unsaved || isFile(name)):
			files = append(files, name)
		case isGo && !exists(name) && !looksRemote(pattern):
			return nil, fmt.Errorf("%s: no such file", pattern)
		case isLocal(pattern):
			s.addFolders(pattern, req.Nested)
		default:
			s.packages[0].patterns = append(s.packages[0].patterns, pattern)
		}
	}
	s.addFiles(slices.Concat(files, links)) // so that a link gives way to its target
	return slices.DeleteFunc(slices.Concat(s.packages, s.files), func(q *query) bool {
		return len(q.patterns)+len(q.ifImported) == 0
	}), nil
}

// startOf returns the folder at which a local pattern starts, its module, and the pattern's rest.
func (s *splitter) startOf(pattern string) (dir, root, wildcard string) {
	dir, wildcard = splitWildcard(absolute(s.cwd, pattern))
	dir, root = s.names.locate(dir)
	return dir, root, wildcard
}

// splitWildcard cuts an absolute pattern before its first element that has a wildcard.
func splitWildcard(pattern string) (dir, wildcard string) {
	before, _, isWildcard := strings.Cut(pattern, "...")
	if !isWildcard {
		return pattern, ""
	}
	parent, _ := filepath.Split(before)
	return filepath.Clean(parent), pattern[len(parent):]
}

// addFolders adds a local pattern. If nested, one that ends in /... goes on into other modules.
func (s *splitter) addFolders(pattern string, nested bool) {
	dir, root, wildcard := s.startOf(pattern)
	if full := filepath.Join(dir, wildcard); root != s.root || full != absolute(s.cwd, pattern) {
		pattern = full
	}
	var below []modtree.Module
	if nested && wildcard == "..." {
		below = modtree.Below(dir)
	}
	if root != "" || len(below) == 0 {
		s.addPattern(root, pattern, len(below) > 0)
	}
	for _, m := range below {
		root := s.names.of(m.Dir)
		s.addPattern(root, filepath.Join(root, "..."), true)
	}
}

func (s *splitter) addPattern(root, pattern string, optional bool) {
	q := s.packages[0] // which may know of a folder outside modules
	if root == s.root {
		q.root = root
	} else if root != "" {
		q = queryIn(&s.packages, root, root)
	}
	q.patterns = append(q.patterns, pattern)
	if optional {
		q.optional = append(q.optional, pattern)
	}
}

func queryIn(queries *[]*query, dir, root string) *query {
	i := slices.IndexFunc(*queries, func(q *query) bool { return q.dir == dir })
	if i < 0 {
		i, *queries = len(*queries), append(*queries, &query{dir: dir, root: root})
	}
	return (*queries)[i]
}

// addFiles asks for the packages of files.
func (s *splitter) addFiles(files []string) {
	type folder struct {
		name  string
		query *query
	}
	folders := map[string]folder{}
	for _, name := range files {
		f, known := folders[filepath.Dir(name)]
		if !known {
			f.name, f.query = s.addFolderOfFiles(filepath.Dir(name))
			folders[filepath.Dir(name)] = f
		}
		if name = filepath.Join(f.name, filepath.Base(name)); f.query == nil || s.names.of(name) != name {
			continue
		}
		if f.query.files == nil {
			f.query.files = map[string]bool{}
		}
		if f.query.files[name] = true; f.query.root == "" { // they make a package, as for go vet
			f.query.patterns = append(f.query.patterns, name)
		}
	}
	for _, q := range s.files {
		slices.Sort(q.patterns)
		if q.patterns = slices.Compact(q.patterns); q.files == nil {
			q.patterns, q.ifImported = nil, nil
		}
	}
}

// addFolderOfFiles returns the name of a folder, and the query for its files unless they are skipped.
func (s *splitter) addFolderOfFiles(dir string) (string, *query) {
	dir, root := s.names.locateFiles(dir)
	top := cmp.Or(root, dir)
	if within(s.cwd, top) {
		top = s.cwd
	}
	passedOver := modtree.PassedOver(top, dir)
	if passedOver == "" || s.anyFolder {
		q := queryIn(&s.files, cmp.Or(root, dir), root)
		if root != "" {
			q.patterns = append(q.patterns, dir)
		}
		return dir, q
	}
	// Such a folder may hold anything, unless the module around it imports it.
	around := modtree.Root(filepath.Dir(passedOver))
	steps := strings.Split(dir[len(top):], string(filepath.Separator))
	if around == "" || slices.Contains(steps, "testdata") || slices.Contains(steps, "vendor") {
		return dir, nil
	}
	q := queryIn(&s.files, around, around)
	q.ifImported = append(q.ifImported, dir)
	return dir, q
}

// LeftOut returns the modules that lie below the request's patterns that end in /..., but that it
// does not cover.
func LeftOut(req Request) (modules []modtree.Module) {
	s, err := newSplitter(&req)
	if err != nil || req.Nested || os.Getenv("GO111MODULE") == "off" {
		return nil
	}
	known := map[string]bool{}
	for _, pattern := range req.Patterns {
		if !isLocal(pattern) {
			continue
		}
		if dir, root, wildcard := s.startOf(pattern); wildcard == "..." {
			modules = append(modules, modtree.Below(dir)...)
			known[root] = known[root] || dir == root
		}
	}
	return slices.DeleteFunc(modules, func(m modtree.Module) bool {
		covered := known[m.Dir]
		known[m.Dir] = true
		return covered
	})
}

// isLocal reports whether a pattern names folders, not import paths.
func isLocal(pattern string) bool {
	return build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern)
}

// looksRemote tells an import path such as github.com/nats-io/nats.go from a file's name.
func looksRemote(pattern string) bool {
	host, _, nested := strings.Cut(pattern, "/")
	return nested && strings.Contains(host, ".") && !isLocal(pattern)
}
