package vet

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/perflint/perflint/internal/host/driver"
)

// A fault in a flag or in the settings shows in every package. The first unit to meet it says so,
// which fails the go command. The others end in silence and without facts, which keeps them out of
// its cache. They know of each other through its work folder, which it removes in the end.

// fail ends the run for the unit that configFile describes.
func fail(configFile string, fault error) {
	if dir := faultsFolder(configFile); dir != "" && os.MkdirAll(dir, 0o777) == nil {
		mark := filepath.Join(dir, fmt.Sprintf("%x", driver.Sum([]byte(fault.Error()))))
		if errors.Is(os.Mkdir(mark, 0o777), fs.ErrExist) {
			os.Exit(0)
		}
	}
	log.Fatal(fault)
}

// faultsFolder returns where units leave a mark for each fault, or "" if the go command did not run us.
func faultsFolder(configFile string) string {
	work := filepath.Dir(filepath.Dir(configFile))
	if !strings.HasPrefix(filepath.Base(work), "go-build") {
		return ""
	}
	return filepath.Join(work, "perflint-faults")
}

// followsFailure reports whether an import of u has no facts, because of a fault that has been told.
func (u *unit) followsFailure() bool {
	if _, err := os.Stat(faultsFolder(u.file)); err != nil {
		return false
	}
	for _, path := range u.ImportMap {
		facts := u.PackageVetx[path]
		hasFacts := facts != "" && (isFile(facts) || isFile(filepath.Join(facts, factsName)))
		if !hasFacts && path != "unsafe" && path != "C" {
			return true
		}
	}
	return false
}
