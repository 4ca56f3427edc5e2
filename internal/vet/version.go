package vet

import (
	"crypto/sha256"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/settings"
)

// printVersion prints the line that the go command puts into every cache key. It covers all that
// the keys would otherwise lack. This call comes once, from the user's folder and without flags,
// so it is also the place to refuse what would fail in every package.
func printVersion() error {
	if built := version.Lang(runtime.Version()); built != "" && version.Compare(built, goVersion()) < 0 {
		return fmt.Errorf("built with %s, which cannot read the code of %s; rebuild it with that toolchain: go install ./cmd/perflint", built, goVersion())
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if _, err := settings.For(dir); err != nil {
		return err
	}
	hash := sha256.New()
	if err := hashExecutable(hash); err != nil {
		return err
	}
	fmt.Fprintf(hash, "%s %q", settings.Digest(dir), foreignPatterns(dir))
	_, err = fmt.Printf("perflint version devel buildID=%x\n", hash.Sum(nil))
	return err
}

func hashExecutable(hash io.Writer) error {
	name, err := os.Executable()
	if err != nil {
		return err
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(hash, file)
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
