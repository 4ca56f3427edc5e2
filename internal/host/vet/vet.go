// Package vet lets the go command run perflint: go vet -vettool, go vet -fix and go fix -fixtool.
//
// The go command asks for our flags, then for our version, then runs us once for each package.
// Unitchecker does the analysis. This package chooses what it runs, and sees to it that the go
// command's cache never stands in for a different result.
package vet

import (
	"encoding/json"
	"flag"
	"io"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
)

// Invoked reports whether args are those that the go command passes to a vet tool.
func Invoked(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	if !strings.HasSuffix(last, ".cfg") {
		return slices.Equal(args, []string{"-flags"}) || slices.Equal(args, []string{"-V=full"})
	}
	info, err := os.Stat(last)
	return err == nil && !info.IsDir()
}

// Main answers one call of the go command. It may end the process.
func Main(args []string) error {
	log.SetFlags(0)
	log.SetPrefix("perflint: ")
	o := newOptions()
	switch args[0] {
	case "-flags":
		return o.describe()
	case "-V=full":
		return printVersion()
	}
	if err := o.flags.Parse(args); err != nil {
		fail(args[len(args)-1], err)
	}
	u, err := readUnit(o.flags.Arg(0))
	if err != nil || u.followsFailure() {
		return err
	}
	return o.run(u)
}

type options struct {
	flags           *flag.FlagSet
	json, fix, diff bool
	context         int
}

func newOptions() *options {
	o := &options{flags: flag.NewFlagSet("perflint", flag.ContinueOnError)}
	o.flags.SetOutput(io.Discard)
	settings.Hosted.RegisterVetFlags(o.flags)
	analyzers.RegisterFlags(o.flags, settings.Hosted)
	o.flags.BoolVar(&o.json, "json", false, "write JSON")
	o.flags.BoolVar(&o.fix, "fix", false, "apply fixes")
	o.flags.BoolVar(&o.diff, "diff", false, "with -fix, print a unified diff and change nothing")
	o.flags.IntVar(&o.context, "c", -1, "show the source of each finding with this many lines of context")
	return o
}

// describe lists the flags that the go command is to pass on. It adds -fix by itself.
func (o *options) describe() error {
	type description struct {
		Name, Usage string
		Bool        bool
	}
	var list []description
	o.flags.VisitAll(func(f *flag.Flag) {
		if boolean, ok := f.Value.(interface{ IsBoolFlag() bool }); f.Name != "fix" {
			list = append(list, description{f.Name, f.Usage, ok && boolean.IsBoolFlag()})
		}
	})
	return json.NewEncoder(os.Stdout).Encode(list)
}

func (o *options) run(u *unit) error {
	roots := analyzers.All
	switch {
	case u.VetxOnly: // unitchecker would run every check, since each needs facts
		roots = slices.DeleteFunc(withPrerequisites(roots), func(a *analysis.Analyzer) bool { return len(a.FactTypes) == 0 })
	case o.fix:
		roots = []*analysis.Analyzer{fixer(u, o.diff)}
	}
	for _, a := range withPrerequisites(roots) {
		exitOnError(u, a)
	}
	if u.VetxOnly && inGOROOT(u.Dir) && u.ImportMap["runtime/cgo"] != "" {
		hideC(withPrerequisites(roots))
	}
	if err := u.prepare(u.keyLacksFlagFiles(o.given())); err != nil {
		return err
	}
	driver.PaceCommand()
	os.Args = []string{"perflint", "-json=" + strconv.FormatBool(o.json), "-c=" + strconv.Itoa(o.context), u.file}
	unitchecker.Main(append(slices.Clip(roots), u.testMarker())...)
	return nil
}

// given returns the names of the flags that are set.
func (o *options) given() map[string]bool {
	names := map[string]bool{}
	o.flags.Visit(func(f *flag.Flag) { names[f.Name] = true })
	return names
}

func withPrerequisites(roots []*analysis.Analyzer) []*analysis.Analyzer {
	all := slices.Clone(roots)
	for i := 0; i < len(all); i++ {
		for _, required := range all[i].Requires {
			if !slices.Contains(all, required) {
				all = append(all, required)
			}
		}
	}
	return all
}

// hideC gives analyzers the view of a standard package that the driver has without running cgo, so
// that both find the same in its importers.
func hideC(all []*analysis.Analyzer) {
	var once sync.Once
	for _, a := range all {
		run := a.Run
		a.Run = func(pass *analysis.Pass) (any, error) {
			once.Do(func() { driver.DropUsesOfC(pass.Files, pass.TypesInfo) })
			return run(pass)
		}
	}
}

var firstError sync.Once

// exitOnError makes a's errors fatal. Unitchecker would show only "failed prerequisites" for them,
// or nothing in a dependency, and the go command would cache that outcome.
func exitOnError(u *unit, a *analysis.Analyzer) {
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		result, err := run(pass)
		if err != nil {
			firstError.Do(func() { fail(u.file, err) })
		}
		return result, err
	}
}
