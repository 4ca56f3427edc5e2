package vet

import (
	"fmt"
	"os"
	"runtime"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
)

// printVersion prints the line that the go command puts into every cache key. It covers all that
// the keys would otherwise lack. This call comes once, from the user's folder and without flags,
// so it is also the place to refuse what would fail in every package.
func printVersion() error {
	if err := driver.Supports(runtime.Version(), os.Getenv("GOVERSION")); err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	s, err := settings.Hosted.For(dir)
	if err != nil {
		return err
	}
	modules := s.Modules()
	inputs := fmt.Appendf(nil, "%s %s%s", driver.BinaryID(), settings.Hosted.Digest(dir), flagFilesDigest(modules))
	if keyLacksVetxOnly() {
		inputs = fmt.Appendf(inputs, " %q %q", testedPackages(modules), foreignRequest(dir, modules))
	}
	_, err = fmt.Printf("perflint version devel buildID=%x\n", driver.Sum(inputs))
	return err
}
