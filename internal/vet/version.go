package vet

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/driver"
	"github.com/perflint/perflint/internal/settings"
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
	if _, err := settings.For(dir); err != nil {
		return err
	}
	inputs := fmt.Appendf(nil, "%s %s %q", driver.BinaryID(), settings.Digest(dir), foreignPatterns(dir))
	_, err = fmt.Printf("perflint version devel buildID=%x\n", driver.Sum(inputs))
	return err
}

// foreignPatterns returns the arguments of go vet that may name packages outside the workspace.
// Runs for the facts of those packages must be cached, or every go vet would analyse std again. So
// a request for their findings gets keys of its own. Only Linux shows us the arguments.
func foreignPatterns(dir string) []string {
	commandLine, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", os.Getppid()))
	if err != nil || !keyLacksVetxOnly() {
		return nil
	}
	args := strings.Split(string(commandLine), "\x00")[1:]
	if inGOROOT(dir) {
		return append(args, dir)
	}
	args = slices.DeleteFunc(args, func(arg string) bool {
		return arg == "" || arg == "vet" || arg == "fix" || arg[0] == '-' || arg[0] == '.' ||
			strings.HasSuffix(arg, ".go") || filepath.IsAbs(arg) && !inGOROOT(arg)
	})
	if len(args) == 0 {
		return nil
	}
	mainModules, _ := exec.Command("go", "list", "-m").Output() // keeping too many costs only time
	for module := range strings.FieldsSeq(string(mainModules)) {
		args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg+"/", module+"/") })
	}
	return args
}
