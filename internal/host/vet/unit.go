package vet

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/analysis/unitchecker"
)

// A unit is one package, as the go command describes it.
type unit struct {
	unitchecker.Config
	file string // holds the Config
}

func readUnit(file string) (*unit, error) {
	u := &unit{file: file}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &u.Config); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return u, nil
}

// factsName is the file inside a VetxOutput that guardCache made a folder.
const factsName = "facts"

// prepare makes up for what the go command's cache keys lack, and leaves the outcome in u.file.
func (u *unit) prepare(keyLacksFiles bool) error {
	redirected, err := u.redirectCgo()
	if err != nil {
		return err
	}
	uncached, err := u.guardCache(keyLacksFiles)
	if err != nil || !redirected && !uncached {
		return err
	}
	data, err := json.Marshal(u.Config)
	if err != nil {
		return err
	}
	u.file = filepath.Join(filepath.Dir(u.file), "perflint.cfg")
	return os.WriteFile(u.file, data, 0o666)
}

// guardCache keeps the unit out of the go command's cache if its key would not tell it from a run
// with other findings.
//
// The go command stores a unit's results only if it can read VetxOutput, and passes that name on to
// importers whether or not it can. So we make it a folder, with the real file inside. An importer's
// key then lacks these facts, so importers stay out of the cache as well.
func (u *unit) guardCache(keyLacksFiles bool) (uncached bool, err error) {
	for path, name := range u.PackageVetx {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			u.PackageVetx[path], uncached = filepath.Join(name, factsName), true
		}
	}
	// Findings and fixes name files, which facts do not.
	uncached = uncached || keyLacksFiles || !u.VetxOnly && mayTrimPaths() || u.wouldHideFindings()
	if !uncached {
		return false, nil
	}
	folder := u.VetxOutput
	u.VetxOutput = filepath.Join(folder, factsName)
	if u.VetxOnly {
		u.Stdout = "" // is cached apart, and could replace that of a concurrent go vet
	}
	return true, os.Mkdir(folder, 0o777)
}

// foreign reports whether the package belongs to the toolchain or to a required module.
func (u *unit) foreign() bool {
	return u.ModuleVersion != "" || u.Module != nil && u.Module.Version != "" || inGOROOT(u.Dir)
}

func inGOROOT(dir string) bool {
	rel, err := filepath.Rel(filepath.Join(os.Getenv("GOROOT"), "src"), dir)
	return err == nil && filepath.IsLocal(rel)
}
