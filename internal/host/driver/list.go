package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/codec"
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
}

// list returns the packages of the query with all their dependencies. It spares the go command if
// nothing that it would read has changed.
func (r *run) list() ([]*listed, error) {
	if packages, ok := r.savedListing(); ok {
		return packages, nil
	}
	if err := r.checkModule(); err != nil {
		return nil, err
	}
	packages, err := goList(r.ctx, r.tool, r.tests, r.query.patterns)
	if err != nil {
		return nil, err
	}
	if in, ok := inputsOf(r.tool, r.query.patterns, packages); ok {
		fresh := &listing{packages, in, in.fingerprint(r.sources)}
		if r.sources.settled() {
			r.store.put(r.listingKey(), codec.Encode(fresh), true)
		}
	}
	return packages, nil
}

func (r *run) listingKey() Hash {
	return keyOf("listing", r.suite.salt, r.tool.dir, r.tool.vars, r.tool.tags, r.tests, r.query.patterns)
}

func (r *run) savedListing() ([]*listed, bool) {
	var saved listing
	ok := r.store.load(r.listingKey(), &saved) && saved.Inputs.fingerprint(r.sources) == saved.Fingerprint
	return saved.Packages, ok
}

// checkModule words what go list reports in several ways: that there is no module.
func (r *run) checkModule() error {
	if r.tool.vars["GOMOD"] == os.DevNull && !inWorkspace(r.tool) && r.query.files == nil &&
		slices.ContainsFunc(r.query.patterns, isLocal) {
		return fmt.Errorf("no go.mod in %s or any folder above it; run perflint in a module, or make one with \"go mod init\"", r.tool.dir)
	}
	return nil
}

var unmatched = regexp.MustCompile(`(?m)^go: warning: (".*" matched no packages)`)

func goList(ctx context.Context, tool *toolchain, tests bool, patterns []string) ([]*listed, error) {
	var fields []string // go list computes only those that it is asked for
	for field := range reflect.TypeFor[listed]().Fields() {
		fields = append(fields, field.Name)
	}
	flags := []string{"-e", "-deps", "-test=" + strconv.FormatBool(tests), "-json=" + strings.Join(fields, ",")}
	out, warnings, err := tool.list(ctx, flags, patterns)
	if err != nil {
		return nil, err
	}
	if match := unmatched.FindStringSubmatch(warnings); match != nil {
		return nil, fmt.Errorf("pattern %s", match[1])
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
