package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/output"
	"github.com/perflint/perflint/internal/support/nearest"
)

// options hold the command line.
type options struct {
	flags    *flag.FlagSet
	patterns []string
	explains bool               // the command is explain
	settings *settings.Resolver // holds the flags that every host has

	tests   bool
	modules bool
	tags    string

	format  output.Format
	json    bool
	context int
	top     int

	fix, diff bool
	version   bool
	debug     debugOptions
	profiling profiling
	adopt     adoptOptions
}

// noEffect is the usage of the flags that multichecker accepts and our driver has no use for.
const noEffect = "no effect"

func (o *options) register(fs *flag.FlagSet) {
	o.settings = new(settings.Resolver)
	o.settings.RegisterFlags(fs)
	analyzers.RegisterFlags(fs, o.settings)
	o.debug.register(fs)
	o.profiling.register(fs)
	o.adopt.register(fs)

	fs.BoolVar(&o.modules, "modules", false, "let DIR/... go on into every module below DIR")
	fs.BoolVar(&o.tests, "test", true, "check test files too")
	fs.Func("tags", "comma-separated `list` of build tags", func(list string) error {
		o.tags = cmp.Or(list, ",") // an empty list still replaces that of GOFLAGS
		return nil
	})

	o.format = output.Text
	fs.Var(&o.format, "f", "output `format`: text, json, sarif, github, markdown or html")
	fs.BoolVar(&o.json, "json", false, "same as -f json")
	fs.IntVar(&o.context, "c", -1, "show the source of each finding with `N` lines of context")
	fs.IntVar(&o.top, "top", 0, "show only the `N` costliest findings, costliest first")

	fs.BoolVar(&o.fix, "fix", false, "apply the fixes of all findings, until none is left")
	fs.BoolVar(&o.diff, "diff", false, "with -fix, print a unified diff and change nothing")
	fs.BoolVar(&o.version, "version", false, "print the version")

	fs.String("debug", "", noEffect)
	for _, name := range []string{"all", "source", "v"} {
		fs.Bool(name, false, noEffect)
	}
}

func (o *options) parse(args []string) error {
	o.flags = flag.NewFlagSet("perflint", flag.ContinueOnError)
	o.flags.SetOutput(io.Discard)
	o.register(o.flags)
	err := o.flags.Parse(args)
	if o.explains = err == nil && o.flags.Arg(0) == "explain"; o.explains {
		args = o.flags.Args()[1:]
		err = o.flags.Parse(args)
	}
	if errors.Is(err, flag.ErrHelp) {
		return err
	} else if err != nil {
		return usageError(o.hint(err))
	}
	o.patterns = o.flags.Args()
	if first := len(args) - len(o.patterns); first > 0 && strings.TrimLeft(args[first-1], "-") == "format" &&
		new(output.Format).Set(o.flags.Arg(0)) == nil {
		return usageError(notAFormat)
	}
	if o.json && o.format == output.Text {
		o.format = output.JSON
	}
	return o.validate()
}

const notAFormat = "-format turns on the format check; -f chooses the output format"

// hint adds to the error for a flag what the user may have meant.
func (o *options) hint(err error) string {
	unknown, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	switch {
	case strings.Contains(err.Error(), " for -format: "):
		return notAFormat
	case !ok:
		return err.Error()
	case slices.Contains([]string{"mod", "modfile", "overlay", "race", "msan", "asan"}, unknown):
		return fmt.Sprintf("-%s is a flag of the go command; put it in GOFLAGS", unknown)
	}
	var names []string
	o.flags.VisitAll(func(f *flag.Flag) {
		if f.Usage != noEffect {
			names = append(names, f.Name)
		}
	})
	return fmt.Sprintf("%v; the nearest is -%s", err, nearest.Name(unknown, names))
}

func (o *options) validate() error {
	for _, pattern := range o.patterns {
		if strings.HasPrefix(pattern, "-") {
			return usageError(fmt.Sprintf("flag %s must come before %s", pattern, o.patterns[0]))
		}
	}
	switch {
	case o.json && o.format != output.JSON:
		return usageError(fmt.Sprintf("-json contradicts -f %s", o.format))
	case o.explains && (o.fix || o.top > 0 || o.adopt.given()):
		return usageError("explain cannot be used with -fix, -top, -new-from-rev or -write-baseline")
	case o.explains && o.format != output.Text && o.format != output.JSON:
		return usageError("explain writes text or JSON")
	case o.top < 0:
		return usageError("-top must not be negative")
	case o.diff && !o.fix:
		return usageError("-diff needs -fix")
	case o.fix && o.format != output.Text && o.format != output.JSON: // multichecker lets -json pass
		return usageError(fmt.Sprintf("-fix reports nothing and cannot be used with -f %s", o.format))
	case o.fix && o.top > 0:
		return usageError("-fix applies all fixes and cannot be used with -top")
	}
	return cmp.Or(o.validateProfiling(), o.validateAdopt())
}
