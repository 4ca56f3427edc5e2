package driver

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/perflint/perflint/internal/support/modtree"
)

// FileName returns the name that results and the overlay use for a file that an editor names.
func FileName(file string) string {
	file = upperDrive(file)
	dir, _ := spellings{}.locateFiles(filepath.Dir(file))
	return filepath.Join(dir, filepath.Base(file))
}

// upperDrive spells the drive of an absolute name as Windows does. URIs have it in lower case.
func upperDrive(name string) string {
	if len(name) >= 2 && name[1] == ':' && 'a' <= name[0] && name[0] <= 'z' {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

// locate returns the root of a folder's module, if any, and the folder's name within that root.
// The name keeps its spelling, unless a symlink leads to it from outside the module.
func locate(dir string) (name, root string) {
	if root = modtree.Root(dir); root != "" {
		return dir, root
	}
	if target := resolved(dir); modtree.Root(target) != "" {
		return target, modtree.Root(target)
	}
	return dir, ""
}

// spellings gives a file or folder that symlinks lead to one name: the first under which it was met.
type spellings map[string]string

func (s spellings) of(name string) string {
	target := upperDrive(resolved(name))
	if s[target] == "" {
		s[target] = name
	}
	return s[target]
}

// locate is like the function, but names each module in one way.
func (s spellings) locate(dir string) (name, root string) {
	if dir, root = locate(dir); root == "" {
		return s.of(dir), ""
	}
	return filepath.Join(s.of(root), strings.TrimPrefix(dir, root)), s.of(root)
}

// locateFiles is locate for the folder of some files. Their package is the one that a wildcard
// would find them in, even if they were named through a link within its module.
func (s spellings) locateFiles(dir string) (name, root string) {
	dir, root = s.locate(dir)
	target, targetRoot := resolved(dir), resolved(root)
	if root != "" && within(targetRoot, target) && modtree.PassedOver(targetRoot, target) == "" {
		return s.locate(filepath.Join(root, target[len(targetRoot):]))
	}
	return dir, root
}

// resolved follows the symlinks in name, if it exists.
func resolved(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// within reports whether name is root or lies below it. Both must be clean.
func within(root, name string) bool {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(upperDrive(name), strings.TrimSuffix(upperDrive(root), separator))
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

func isLink(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}
