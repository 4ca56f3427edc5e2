package vet

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/support/modtree"
)

// The go command's cache key holds the flags, but not the files that they name. Our version line
// holds those that can be told from its command line. A unit that uses any other stays out of the cache.

var fileFlags = []string{"profile", "baseline", "heat"}

// flagFiles returns the files that the go command's arguments may name. A relative name is taken to
// start at the root of one of the modules.
func flagFiles(args []string, modules []modtree.Module) (files []string) {
	for i, arg := range args {
		if !slices.Contains(fileFlags, flagName(arg)) {
			continue
		}
		_, name, hasValue := strings.Cut(arg, "=")
		if !hasValue && i+1 < len(args) {
			name = args[i+1]
		}
		if filepath.IsAbs(name) {
			files = append(files, name)
			continue
		}
		for _, m := range modules {
			files = append(files, filepath.Join(m.Dir, name))
		}
	}
	slices.Sort(files)
	return files
}

// flagFilesDigest is the part of the version line that covers flagFiles.
func flagFilesDigest(modules []modtree.Module) (digest string) {
	args, _ := goArguments()
	for _, name := range flagFiles(args, modules) {
		content, err := os.ReadFile(name)
		digest += fmt.Sprintf(" %x %t", driver.Sum(content), err == nil)
	}
	return digest
}

// keyLacksFlagFiles reports whether a flag gives u a file that the version line does not cover.
func (u *unit) keyLacksFlagFiles(given map[string]bool) bool {
	if u.VetxOnly || !slices.ContainsFunc(fileFlags, func(name string) bool { return given[name] }) {
		return false
	}
	s, err := settings.Hosted.For(u.Dir)
	args, ok := goArguments()
	if err != nil || !ok || u.foreign() {
		return true
	}
	covered := append(flagFiles(args, s.Modules()), "")
	isLacking := func(file string) bool { return !slices.Contains(covered, file) }
	return given["profile"] && slices.ContainsFunc(s.Profiles, isLacking) ||
		given["baseline"] && isLacking(s.Baseline) ||
		given["heat"] && isLacking(s.HeatFile)
}
