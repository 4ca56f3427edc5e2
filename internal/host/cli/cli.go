// Package cli is the perflint command. It keeps the flags, streams and exit codes of multichecker.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/explain"
	"github.com/perflint/perflint/internal/host/lsp"
	"github.com/perflint/perflint/internal/host/vet"
)

// Exit codes.
const (
	exitClean    = 0
	exitError    = 1
	exitUsage    = 2
	exitFindings = 3
)

// These errors set the exit code after all has been said.
var (
	errFindings = errors.New("there are findings")
	errReported = errors.New("there are errors")
)

// A usageError is a fault in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// A command is one run of perflint.
type command struct {
	options
	stdout, stderr io.Writer
	driver         *driver.Driver
	gates          map[*settings.Settings]*gate.Gate // for the last analysis
	targets        []*explain.Target
	writing        sync.Mutex // is held while the user's files are written
}

// Main runs the command that os.Args describes and returns its exit code.
func Main() int {
	args := os.Args[1:]
	c := &command{stdout: os.Stdout, stderr: os.Stderr, gates: map[*settings.Settings]*gate.Gate{}}
	if vet.Invoked(args) {
		return c.exitCode(vet.Main(args))
	}
	return c.exitCode(c.run(args))
}

func (c *command) run(args []string) error {
	switch err := c.parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return c.help(nil)
	case err != nil:
		return err
	case c.version || slices.Equal(c.patterns, []string{"version"}):
		_, err := fmt.Fprintln(c.stdout, version())
		return err
	case len(c.patterns) == 0 && c.explains:
		return usageError("name what to explain, as in: perflint explain parse.go:40 or perflint explain ./parser.Parse")
	case len(c.patterns) == 0:
		return usageError("name the packages or files to check, as in: perflint ./...")
	case c.explains:
	case c.patterns[0] == "help":
		return c.help(c.patterns[1:])
	case c.patterns[0] == "lsp" && len(c.patterns) > 1:
		return usageError("lsp takes no arguments")
	case c.patterns[0] == "lsp":
		return lsp.Serve(context.Background(), os.Stdin, c.stdout, c.request())
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills at once

	c.settings.Pin()
	if c.explains {
		if err := c.openTargets(ctx); err != nil {
			return err
		}
	}
	driver.PaceCommand()
	leftOut := c.findLeftOut()
	c.driver = driver.New(analyzers.Suite.Recorders)
	err := c.debug.record(func() error { return c.withProfiles(ctx, c.check) })
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return c.noteLeftOut(err, leftOut)
}

// check does the work that the flags ask for. Steps that come before the analysis, or replace the
// report, branch off here.
func (c *command) check(ctx context.Context) error {
	if err := c.openRevision(ctx); err != nil {
		return err
	}
	if c.explains {
		return c.explain(ctx)
	}
	if c.adopt.writeBaseline != "" {
		return c.writeBaseline(ctx)
	}
	if c.profiling.writeHeat != "" {
		return c.writeHeat(ctx)
	}
	if c.fix {
		return c.applyFixes(ctx)
	}
	return c.lint(ctx)
}

// exitCode prints err, unless that is done, and returns the code that it calls for.
func (c *command) exitCode(err error) int {
	switch err {
	case nil:
		return exitClean
	case errFindings:
		return exitFindings
	case errReported:
		return exitError
	}
	c.note(err.Error())
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintln(c.stderr, `Run "perflint help" for usage.`)
		return exitUsage
	}
	return exitError
}

// note prints a line that is no finding.
func (c *command) note(text string) { fmt.Fprintln(c.stderr, "perflint: "+text) }
