package driver

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// inputs names all that go list reads for a query, beside its environment and frozen folders.
type inputs struct {
	Files   []string // whose content counts
	Marks   []string // whose existence counts
	Folders []string // whose files' names and headers count
	Trees   []string // folders that a wildcard searches
}

// fingerprint hashes the present state of the inputs.
func (in *inputs) fingerprint(src *sources) Hash {
	h := sha256.New()
	for _, name := range in.Files {
		fmt.Fprintln(h, src.file(name).content)
	}
	for _, name := range in.Marks {
		fmt.Fprintln(h, src.exists(name))
	}
	for _, stamp := range inParallel(in.Folders, func(dir string) Hash { return src.folder(dir).stamp }) {
		h.Write(stamp[:])
	}
	for _, dir := range in.Trees {
		stampTree(h, src, dir)
	}
	return Hash(h.Sum(nil))
}

// stampTree writes the state of every folder that dir/... could match.
func stampTree(w io.Writer, src *sources, dir string) {
	f := src.folder(dir)
	if f.stamp != (Hash{}) {
		fmt.Fprintf(w, "%q %x\n", dir, f.stamp)
	}
	for _, name := range f.subfolders {
		switch sub := filepath.Join(dir, name); {
		case src.exists(filepath.Join(sub, "go.mod")):
			fmt.Fprintf(w, "%q module\n", sub)
		case name == "vendor": // a wildcard matches it, but nothing below it
			fmt.Fprintf(w, "%q %x\n", sub, src.folder(sub).stamp)
		default:
			stampTree(w, src, sub)
		}
	}
}

// inputsOf returns what a listing depends on. It fails where that is not known for certain, as
// for a listing with errors, which a download may mend.
func inputsOf(tool *toolchain, patterns []string, packages []*listed) (in inputs, ok bool) {
	if tool.vars["GOMOD"] == "" || tool.flag("modfile") != "" || tool.flag("overlay") != "" {
		return in, false
	}
	modules, err := localModules(tool)
	if err != nil {
		return in, false
	}
	if inWorkspace(tool) {
		in.addRoot(tool.vars["GOWORK"], tool.vars["GOWORK"]+".sum")
	}
	for _, m := range modules {
		in.addRoot(filepath.Join(m.dir, "go.mod"), filepath.Join(m.dir, "go.sum"))
	}
	for _, pattern := range patterns {
		if !in.addPattern(tool, pattern, modules) {
			return in, false
		}
	}
	for _, p := range packages {
		if p.Error != nil || !tool.frozen(p.Dir) && !in.addEmbedded(p) {
			return in, false
		}
		in.addPackage(tool, p, modules)
	}
	for _, names := range []*[]string{&in.Files, &in.Marks, &in.Folders, &in.Trees} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
	return in, true
}

// addRoot adds a go.mod or go.work, its sums and the vendor folder beside it.
func (in *inputs) addRoot(file, sums string) {
	vendor := filepath.Join(filepath.Dir(file), "vendor")
	in.Files = append(in.Files, file, sums, filepath.Join(vendor, "modules.txt"))
	in.Marks = append(in.Marks, vendor)
}

func (in *inputs) addPattern(tool *toolchain, pattern string, modules []localModule) (ok bool) {
	prefix, isWildcard := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	switch {
	case strings.Contains(prefix, "...") || slices.Contains([]string{"all", "work", "cmd"}, pattern):
		return false
	case pattern == "std":
		return tool.frozen(tool.library())
	case isWildcard && !isLocal(pattern):
		return false
	case isWildcard:
		tree := absolute(tool.dir, prefix)
		in.Trees = append(in.Trees, tree)
		for _, m := range modules {
			if m.main && within(tree, m.dir) {
				in.Trees = append(in.Trees, m.dir)
			}
		}
	}
	return true
}

func (in *inputs) addPackage(tool *toolchain, p *listed, modules []localModule) {
	if !tool.frozen(p.Dir) {
		in.Folders = append(in.Folders, p.Dir)
	} else if p.Module != nil && p.Module.Dir != "" {
		in.Marks = append(in.Marks, p.Module.Dir) // the module cache can be cleaned
	}
	// The go command looks in every module that could hold the package, and stops at a nested one.
	for _, m := range modules {
		if rest, ok := strings.CutPrefix(p.path()+"/", m.path+"/"); ok && p.ForTest == "" {
			dir := filepath.Join(m.dir, rest)
			in.Folders = append(in.Folders, dir)
			for ; len(dir) > len(m.dir); dir = filepath.Dir(dir) {
				in.Marks = append(in.Marks, filepath.Join(dir, "go.mod"))
			}
		}
	}
}

// addEmbedded adds a file for each thing that the tests of p embed, since go list fails them if a
// pattern or a folder has none.
func (in *inputs) addEmbedded(p *listed) (ok bool) {
	if p.DepOnly || p.ForTest != "" {
		return true
	}
	for _, pattern := range slices.Concat(p.TestEmbedPatterns, p.XTestEmbedPatterns) {
		files := os.DirFS(p.Dir)
		matches, _ := fs.Glob(files, strings.TrimPrefix(pattern, "all:"))
		for _, match := range matches {
			in.Marks = append(in.Marks, filepath.Join(p.Dir, firstEmbedded(files, match)))
		}
		if len(matches) == 0 { // they are in the overlay, or the tests are not wanted
			return false
		}
	}
	return true
}

// firstEmbedded returns the first file below root that is not hidden, or else root.
func firstEmbedded(files fs.FS, root string) string {
	first := root
	_ = fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == root:
		case strings.IndexAny(entry.Name(), "._") != 0 && !entry.IsDir():
			first = name
			return fs.SkipAll
		case strings.IndexAny(entry.Name(), "._") == 0 && entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	return first
}

// A localModule is a main module, or a folder that replaces a dependency.
type localModule struct {
	path, dir string
	main      bool
}

func inWorkspace(tool *toolchain) bool {
	return tool.vars["GOWORK"] != "" && tool.vars["GOWORK"] != "off"
}

func localModules(tool *toolchain) ([]localModule, error) {
	var modules []localModule
	addReplaced := func(dir string, replacements []*modfile.Replace) {
		for _, r := range replacements {
			if r.New.Version == "" {
				modules = append(modules, localModule{path: r.Old.Path, dir: absolute(dir, r.New.Path)})
			}
		}
	}
	var mains []string
	if inWorkspace(tool) {
		work, err := parseWith(modfile.ParseWork, tool, tool.vars["GOWORK"])
		if err != nil {
			return nil, err
		}
		dir := filepath.Dir(tool.vars["GOWORK"])
		addReplaced(dir, work.Replace)
		for _, use := range work.Use {
			mains = append(mains, absolute(dir, use.Path))
		}
	} else if tool.vars["GOMOD"] != os.DevNull {
		mains = append(mains, filepath.Dir(tool.vars["GOMOD"]))
	}
	for _, dir := range mains {
		mod, err := parseWith(modfile.Parse, tool, filepath.Join(dir, "go.mod"))
		if err != nil {
			return nil, err
		}
		if mod.Module != nil {
			modules = append(modules, localModule{mod.Module.Mod.Path, dir, true})
		}
		addReplaced(dir, mod.Replace)
	}
	return modules, nil
}

func parseWith[F any](parse func(string, []byte, modfile.VersionFixer) (*F, error), tool *toolchain, name string) (*F, error) {
	data, err := readSource(tool.overlay, name)
	if err != nil {
		return nil, err
	}
	return parse(name, data, nil)
}

// outsideWorkspace reports whether a go.work is in force that leaves out the module at root.
func outsideWorkspace(tool *toolchain, root string) bool {
	if !inWorkspace(tool) {
		return false
	}
	modules, err := localModules(tool)
	return err == nil && !slices.ContainsFunc(modules, func(m localModule) bool { return m.main && upperDrive(m.dir) == upperDrive(root) })
}
