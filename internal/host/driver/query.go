package driver

import (
	"cmp"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A query is what one call of go list can answer.
type query struct {
	dir      string
	patterns []string
	files    map[string]bool // if set, only these files are wanted
}

// splitRequest makes one query of the package patterns, and one of the files in each module.
func splitRequest(req *Request) ([]*query, error) {
	dir, err := filepath.Abs(req.Dir)
	if err != nil {
		return nil, err
	}
	packages := new(query)
	packages.dir, _ = locate(dir)
	if len(req.Patterns) == 0 {
		packages.patterns = []string{"."}
	}
	var files []string
	for _, pattern := range req.Patterns {
		name := absolute(dir, pattern)
		_, unsaved := req.Overlay[name]
		switch {
		case !strings.HasSuffix(pattern, ".go"):
		case unsaved || isFile(name):
			files = append(files, name)
			continue
		case !exists(name) && !looksRemote(pattern):
			return nil, fmt.Errorf("%s: no such file", pattern)
		}
		packages.patterns = append(packages.patterns, pattern)
	}
	queries := fileQueries(dir, files)
	if len(packages.patterns) > 0 {
		queries = slices.Insert(queries, 0, packages)
	}
	return queries, nil
}

// fileQueries asks for the packages of files. Those outside any module make one package for each
// folder, as they do for go vet.
func fileQueries(cwd string, files []string) []*query {
	var queries []*query
	byDir := map[string]*query{}
	for _, name := range files {
		dir, root := locate(filepath.Dir(name))
		name = filepath.Join(dir, filepath.Base(name))
		if hiddenBelow(cwd, dir) || root != "" && hiddenBelow(root, dir) {
			continue
		}
		base, pattern := dir, name
		if root != "" {
			base, pattern = root, dir
		}
		q := byDir[base]
		if q == nil {
			q = &query{dir: base, files: map[string]bool{}}
			byDir[base] = q
			queries = append(queries, q)
		}
		q.files[name] = true
		q.patterns = append(q.patterns, pattern)
	}
	for _, q := range queries {
		slices.Sort(q.patterns)
		q.patterns = slices.Compact(q.patterns)
	}
	return queries
}

// FileName returns the name that results and the overlay use for a file that is named absolutely.
func FileName(file string) string {
	dir, _ := locate(filepath.Dir(file))
	return filepath.Join(dir, filepath.Base(file))
}

// locate returns the root of a folder's module, if any, and the folder's name within that root.
// The name keeps its spelling, unless a symlink leads to it from outside the module.
func locate(dir string) (name, root string) {
	if root = moduleRoot(dir); root != "" {
		return dir, root
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		if root = moduleRoot(target); root != "" {
			return target, root
		}
	}
	return dir, ""
}

func moduleRoot(dir string) string {
	for !isFile(filepath.Join(dir, "go.mod")) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// hiddenBelow reports whether dir lies in root, but where root/... does not reach.
func hiddenBelow(root, dir string) bool {
	if !within(root, dir) {
		return false
	}
	steps := strings.Split(strings.TrimPrefix(dir, root), string(filepath.Separator))
	return slices.ContainsFunc(steps, hidden) || slices.Contains(steps[:len(steps)-1], "vendor")
}

// hidden reports whether the go command passes over a file or folder of this name.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "testdata"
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

// within reports whether name is root or lies below it. Both must be clean.
func within(root, name string) bool {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(root, separator))
	return ok && root != "" && strings.HasPrefix(cmp.Or(rest, separator), separator)
}

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}
