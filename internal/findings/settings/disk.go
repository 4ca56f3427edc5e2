package settings

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/mod/modfile"

	"github.com/perflint/perflint/internal/support/filecache"
	"github.com/perflint/perflint/internal/support/modtree"
)

// A disk answers a Resolver's questions about the file system.
type disk struct {
	pinned  atomic.Bool
	answers sync.Map // by question, once pinned
}

// The questions that a disk remembers.
type (
	existsQuestion   string
	locationQuestion string
	moduleQuestion   location
	pgoQuestion      string
	commandsQuestion string
)

// ask returns the result of look. A pinned disk repeats its first answer to a question.
func ask[Q comparable, A any](d *disk, question Q, look func() A) A {
	if !d.pinned.Load() {
		return look()
	}
	answer, ok := d.answers.Load(question)
	if !ok {
		answer, _ = d.answers.LoadOrStore(question, look())
	}
	return answer.(A)
}

func (d *disk) exists(name string) bool {
	return ask(d, existsQuestion(name), func() bool { return exists(name) })
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// A location is where a folder stands among modules.
type location struct {
	module    string // the folder of the nearest go.mod, or else of go.work, or else the folder itself
	workspace string // the file that $GOWORK names, or else the nearest go.work, if any
	outermost string // the last folder above the module in which settings for it may be
}

func (d *disk) locate(dir string) location {
	return ask(d, locationQuestion(dir), func() (at location) {
		if abs, err := filepath.Abs(dir); err == nil {
			dir = abs
		}
		for dir := range modtree.Upwards(dir) {
			if at.module == "" && d.exists(filepath.Join(dir, "go.mod")) {
				at.module = dir
			}
			if name := filepath.Join(dir, "go.work"); d.exists(name) {
				at.workspace = name
				break
			}
		}
		if named := os.Getenv("GOWORK"); filepath.IsAbs(named) {
			at.workspace = named
		}
		at.module = cmp.Or(at.module, at.top(), dir)
		at.outermost = d.outermost(at.module)
		return at
	})
}

// outermost returns the root of the repository around a module. Test data does not belong to it, and
// the folder for temporary files is anybody's.
func (d *disk) outermost(module string) (last string) {
	for last = range modtree.Upwards(module) {
		isTemporary := filepath.Dir(last) == filepath.Clean(os.TempDir())
		if d.exists(filepath.Join(last, ".git")) || filepath.Base(last) == "testdata" || isTemporary {
			break
		}
	}
	return last
}

// top returns the folder of the workspace, or else of the module.
func (at location) top() string {
	if at.workspace == "" {
		return at.module
	}
	return filepath.Dir(at.workspace)
}

// candidates returns the places of the settings file. The first that exists is the only one read.
func (at location) candidates() []string {
	names := slices.Compact([]string{filepath.Join(at.module, FileName), filepath.Join(at.top(), FileName)})
	for dir := range modtree.Upwards(at.module) {
		if dir != at.module && dir != at.top() {
			names = append(names, filepath.Join(dir, FileName))
		}
		if dir == at.outermost {
			break
		}
	}
	return names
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

// replacements returns the folders that stand for dependencies of the modules.
func (at location) replacements() (dirs []string) {
	add := func(dir string, replacements []*modfile.Replace) {
		for _, r := range replacements {
			if r.New.Version == "" {
				dirs = append(dirs, join(dir, r.New.Path))
			}
		}
	}
	content, _ := os.ReadFile(at.workspace)
	if work, err := modfile.ParseWork(at.workspace, content, nil); err == nil {
		add(at.top(), work.Replace)
	}
	for _, dir := range at.modules() {
		content, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
		if mod, err := modfile.Parse("go.mod", content, nil); err == nil {
			add(dir, mod.Replace)
		}
	}
	return dirs
}

// moduleFiles is what a module's go.mod and settings file say.
type moduleFiles struct {
	root, modulePath string
	file             *file
	err              error // in reading file
}

var modulePaths = filecache.New(16<<20, func(_ string, content []byte) (string, error) {
	return modfile.ModulePath(content), nil
})

func (d *disk) readModule(at location) moduleFiles {
	return ask(d, moduleQuestion(at), func() moduleFiles {
		m := moduleFiles{root: at.module}
		for _, name := range at.candidates() {
			file, err := settingsFiles.Load(name)
			if !errors.Is(err, fs.ErrNotExist) {
				m.root, m.file, m.err = filepath.Dir(name), file, err
				break
			}
		}
		m.modulePath, _ = modulePaths.Load(filepath.Join(at.module, "go.mod")) // GOPATH has none
		return m
	})
}

// join returns the absolute form of a name that is relative to dir.
func join(dir, name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
