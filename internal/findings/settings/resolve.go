package settings

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"go/ast"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/support/filecache"
)

// Analyzer provides the *Settings of a package.
var Analyzer = &analysis.Analyzer{
	Name:       "settings",
	Doc:        "read perflint.toml and apply flags",
	ResultType: reflect.TypeFor[*Settings](),
	Run:        func(pass *analysis.Pass) (any, error) { return For(PackageDir(pass)) },
}

// PackageDir returns the folder of a package's sources. With cgo the files under analysis lie in
// the build cache, and only their //line directives lead back.
func PackageDir(pass *analysis.Pass) string {
	var dir string
	for _, file := range pass.Files {
		actual, claimed := pass.Fset.File(file.FileStart).Name(), pass.Fset.Position(file.Package).Filename
		switch {
		case !ast.IsGenerated(file):
			return filepath.Dir(actual)
		case claimed != actual && filepath.Ext(claimed) == ".go" && exists(claimed):
			dir = filepath.Dir(claimed)
		case dir == "":
			dir = filepath.Dir(actual)
		}
	}
	return dir
}

// A resolution is the Settings of a module with what they were made from.
type resolution struct {
	root, modulePath string
	file             *file
	err              error  // in reading file
	pgo              string // the names of Settings.PGO
	settings         *Settings
}

var modulePaths = filecache.New(16<<20, func(_ string, content []byte) (string, error) {
	return modfile.ModulePath(content), nil
})

// readModule returns the part of a resolution that comes from the module's files.
var readModule = pinnable(func(at location) resolution {
	now := resolution{root: at.module}
	for _, name := range at.candidates() {
		file, err := settingsFiles.Load(name)
		if !errors.Is(err, fs.ErrNotExist) {
			now.root, now.file, now.err = filepath.Dir(name), file, err
			break
		}
	}
	now.modulePath, _ = modulePaths.Load(filepath.Join(at.module, "go.mod")) // GOPATH has none
	return now
})

// For returns the settings of the package in dir, as they are now. It costs a few stat calls, and
// returns the same pointer for the packages of a module for as long as nothing changes.
func For(dir string) (*Settings, error) {
	at := locate(dir)
	now := readModule(at)
	if now.err != nil {
		return nil, now.err
	}
	host.Lock()
	defer host.Unlock()
	pgo := pgoFiles(dir, at, host.mains)
	now.pgo = strings.Join(pgo, "\n")
	old := host.resolved[at.module]
	if now.settings = old.settings; now == old {
		return old.settings, nil
	}
	s := defaults
	s.PGO = pgo
	s.Root, s.modulePath, s.moduleDir = now.root, now.modulePath, "."
	if rel, err := filepath.Rel(now.root, at.module); err == nil && rel != "." {
		s.moduleDir = "./" + filepath.ToSlash(rel)
	}
	if now.file != nil {
		for _, c := range now.file.changes {
			c(&s)
		}
	}
	if err := host.apply(&s, at); err != nil {
		return nil, err
	}
	if host.resolved == nil {
		host.resolved = map[string]resolution{}
	}
	now.settings = &s
	host.resolved[at.module] = now
	return &s, nil
}

// Files returns the files that decide what is shown for the package in dir: the places of the
// settings file, whether or not it exists or is valid, and the baseline and profiles.
func Files(dir string) []string {
	files := locate(dir).candidates()
	if s, err := For(dir); err == nil {
		files = slices.Concat(files, s.Profiles, s.PGO)
		if s.Baseline != "" {
			files = append(files, s.Baseline)
		}
	}
	return files
}

// Digest hashes the Files of every module in the workspace around dir, for hosts whose own cache
// knows nothing of them.
func Digest(dir string) string {
	var files []string
	for _, module := range locate(dir).modules() {
		files = slices.Concat(files, Files(module), pgoFilesBelow(module))
	}
	slices.Sort(files)
	hash := sha256.New()
	for _, name := range slices.Compact(files) {
		if file, err := os.Open(name); err == nil {
			size, _ := io.Copy(hash, file)
			file.Close()
			// Relative names let machines share a build cache.
			rel, _ := filepath.Rel(locate(dir).top(), name)
			fmt.Fprintf(hash, "\n%d %q\n", size, filepath.ToSlash(rel))
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// A location is where a folder stands among modules.
type location struct {
	module    string // the folder of the nearest go.mod, or else of go.work, or else the folder itself
	workspace string // the file that $GOWORK names, or else the nearest go.work, if any
}

var locate = pinnable(func(dir string) location {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	var at location
	for dir := range upwards(dir) {
		if at.module == "" && exists(filepath.Join(dir, "go.mod")) {
			at.module = dir
		}
		if name := filepath.Join(dir, "go.work"); exists(name) {
			at.workspace = name
			break
		}
	}
	if named := os.Getenv("GOWORK"); filepath.IsAbs(named) {
		at.workspace = named
	}
	at.module = cmp.Or(at.module, at.top(), dir)
	return at
})

// top returns the folder of the workspace, or else of the module.
func (at location) top() string {
	if at.workspace == "" {
		return at.module
	}
	return filepath.Dir(at.workspace)
}

// candidates returns the places of the settings file. The first that exists is the only one read.
func (at location) candidates() []string {
	return slices.Compact([]string{filepath.Join(at.module, FileName), filepath.Join(at.top(), FileName)})
}

// modules returns the folders of this module and of the others in its workspace.
func (at location) modules() []string {
	modules := []string{at.module}
	content, _ := os.ReadFile(at.workspace) // the go command reports a go.work that is at fault
	if work, err := modfile.ParseWork(at.workspace, content, nil); err == nil && os.Getenv("GOWORK") != "off" {
		for _, use := range work.Use {
			modules = append(modules, join(at.top(), use.Path))
		}
	}
	return modules
}

// join returns the absolute form of a name that is relative to dir.
func join(dir, name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// upwards yields dir and the folders above it.
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

var exists = pinnable(func(name string) bool {
	_, err := os.Stat(name)
	return err == nil
})
