package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/codec"
	"github.com/perflint/perflint/internal/support/modtree"
)

// A listed is a package as go list describes it.
type listed struct {
	ImportPath string // the ID: a variant for a test has " [p.test]" after its path
	Name, Dir  string
	ForTest    string
	DepOnly    bool
	Standard   bool
	Module     *listedModule
	Error      *listedError
	Imports    []string          // IDs
	ImportMap  map[string]string // from a path in the source to an ID, where they differ

	GoFiles, CgoFiles, InvalidGoFiles        []string
	CFiles, CXXFiles, MFiles, HFiles, SFiles []string
	SwigFiles, SwigCXXFiles                  []string

	TestEmbedPatterns, XTestEmbedPatterns []string
}

type listedModule struct {
	Path, Version, GoVersion string
	Dir, GoMod               string
	Main                     bool
}

type listedError struct {
	ImportStack []string
	Pos, Err    string
}

func (p *listed) path() string { return withoutVariant(p.ImportPath) }

func withoutVariant(id string) string {
	path, _, _ := strings.Cut(id, " [")
	return path
}

func (p *listed) usesCgo() bool { return len(p.CgoFiles)+len(p.SwigFiles)+len(p.SwigCXXFiles) > 0 }

func (p *listed) goFiles() []string { return p.inDir(p.GoFiles, p.CgoFiles) }

func (p *listed) otherFiles() []string {
	return p.inDir(p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.SFiles, p.SwigFiles, p.SwigCXXFiles)
}

func (p *listed) allFiles() []string { return slices.Concat(p.goFiles(), p.otherFiles()) }

func (p *listed) inDir(lists ...[]string) []string {
	names := slices.Concat(lists...)
	for i, name := range names {
		names[i] = absolute(p.Dir, name)
	}
	return names
}

// A listing is the answer to a query, with the means to tell whether it still holds.
type listing struct {
	Packages    []*listed
	Inputs      inputs
	Fingerprint Hash // of Inputs
	Files       []knownFile
}

// list returns the packages of the query with all their dependencies.
func (r *run) list() ([]*listed, error) {
	imported, err := r.importedOf(r.query.ifImported)
	if err != nil {
		return nil, err
	}
	return r.listPatterns(slices.Concat(r.query.patterns, imported), r.query.optional)
}

// importedOf returns the import paths of those folders that the packages of the main modules need.
func (r *run) importedOf(dirs []string) (paths []string, err error) {
	if len(dirs) == 0 {
		return nil, nil
	}
	modules, _ := localModules(r.tool) // a module that is at fault builds nothing
	var trees []string
	for _, m := range modules {
		if m.main {
			trees = append(trees, filepath.Join(m.dir, "..."))
		}
	}
	packages, err := r.listPatterns(trees, trees)
	for _, p := range packages {
		if slices.Contains(dirs, p.Dir) && !slices.Contains(paths, p.path()) {
			paths = append(paths, p.path())
		}
	}
	return paths, err
}

// listPatterns spares the go command if nothing that it would read has changed.
func (r *run) listPatterns(patterns, optional []string) ([]*listed, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	key := r.listingKey(patterns, optional)
	if packages, ok := r.savedListing(key); ok {
		return packages, nil
	}
	if err := r.checkModule(patterns); err != nil {
		return nil, err
	}
	packages, err := goList(r.ctx, r.tool, r.tests, patterns, optional)
	if err != nil {
		return nil, err
	}
	if in, ok := inputsOf(r.tool, patterns, packages); ok {
		fresh := &listing{packages, in, in.fingerprint(r.sources), r.sources.seen()}
		if r.sources.settled() {
			r.store.put(key, codec.Encode(fresh), true)
		}
	}
	return packages, nil
}

func (r *run) listingKey(patterns, optional []string) Hash {
	return keyOf("listing", r.suite.salt, r.tool.dir, r.tool.vars, r.tool.tags, r.tests, patterns, optional)
}

func (r *run) savedListing(key Hash) ([]*listed, bool) {
	var saved listing
	if !r.store.load(key, &saved) {
		return nil, false
	}
	r.sources.recall(saved.Files)
	return saved.Packages, saved.Inputs.fingerprint(r.sources) == saved.Fingerprint
}

// A NoPackagesError says that a pattern leads to no package.
type NoPackagesError struct{ Fault, advice string }

func (e NoPackagesError) Error() string { return e.Fault + e.advice }

// checkModule words what go list reports in several ways: that there is no module.
func (r *run) checkModule(patterns []string) error {
	if r.tool.vars["GOMOD"] != os.DevNull || r.query.files != nil {
		return nil
	}
	for _, pattern := range patterns {
		if dir, _ := splitWildcard(absolute(r.tool.dir, pattern)); isLocal(pattern) && modtree.Root(dir) == "" {
			return NoPackagesError{"no go.mod in " + dir + " or any folder above it", `; run perflint in a module, or make one with "go mod init"`}
		}
	}
	return nil
}

var unmatched = regexp.MustCompile(`(?m)^go: warning: (".*") matched no packages`)

func goList(ctx context.Context, tool *toolchain, tests bool, patterns, optional []string) ([]*listed, error) {
	var fields []string // go list computes only those that it is asked for
	for field := range reflect.TypeFor[listed]().Fields() {
		fields = append(fields, field.Name)
	}
	flags := []string{"-e", "-deps", "-test=" + strconv.FormatBool(tests), "-json=" + strings.Join(fields, ",")}
	out, warnings, err := tool.list(ctx, flags, patterns)
	if err != nil {
		return nil, err
	}
	for _, match := range unmatched.FindAllStringSubmatch(warnings, -1) {
		if pattern, _ := strconv.Unquote(match[1]); !slices.Contains(optional, pattern) {
			return nil, NoPackagesError{Fault: "pattern " + match[1] + " matched no packages"}
		}
	}
	var packages []*listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(listed)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

var position = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// in returns e as an Error. The go command printed its position relative to dir.
func (e *listedError) in(dir string) Error {
	message := strings.TrimSpace(e.Err)
	if match := position.FindStringSubmatch(e.Pos); match != nil {
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3])
		at := finding.Position{Line: line, Column: max(column, 1)}
		return Error{finding.Span{File: absolute(dir, match[1]), Start: at, End: at}, message}
	}
	if len(e.ImportStack) > 1 {
		message = "package " + strings.Join(e.ImportStack, " imports ") + ": " + message
	}
	return Error{Message: message}
}
