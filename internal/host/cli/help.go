package cli

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/nearest"
)

const overview = `perflint finds where Go code pays for an abstraction, says why, and says how to get the time back.

Usage:

  perflint [flags] PACKAGES or FILES        check them, as in: perflint ./...
  go vet -vettool=$(which perflint) ./...   check them under go vet
  perflint explain FILE[:LINE] or PKG.FUNC  show every allocation there, and its cause
  perflint lsp                              serve an editor on standard input and output
  perflint help [CHECK]                     show this page, or explain a check

The exit code is 0 if all is clean, 3 for findings, 1 for an error and 2 for bad usage.

Checks (-CHECK runs only those named, -CHECK=false all but those):

`

// help prints the overview, or the pages of the named checks. A rule stands for its check.
func (c *command) help(topics []string) error {
	var page bytes.Buffer
	if len(topics) == 0 {
		c.writeOverview(&page)
	}
	for _, topic := range topics {
		name := finding.Rule(topic).Check()
		i := slices.Index(analyzers.Names(), name)
		if i < 0 {
			return usageError(fmt.Sprintf("there is no check %q; the nearest is %s", name, nearest.Name(name, analyzers.Names())))
		}
		fmt.Fprintf(&page, "%s: %s\n", name, strings.TrimSpace(analyzers.All[i].Doc))
		writeRules(&page, name)
		c.writeFlags(&page, func(f *flag.Flag) bool { return strings.HasPrefix(f.Name, name+".") })
	}
	_, err := page.WriteTo(c.stdout)
	return err
}

func (c *command) writeOverview(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	io.WriteString(w, overview)
	for _, check := range analyzers.All {
		summary, _, _ := strings.Cut(check.Doc, "\n")
		fmt.Fprintf(table, "  %s\t%s\n", check.Name, summary)
	}
	table.Flush()
	c.writeFlags(w, func(f *flag.Flag) bool {
		return f.Usage != noEffect && !slices.Contains(analyzers.Names(), f.Name)
	})
}

func writeRules(w io.Writer, check string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	io.WriteString(w, "\nRules:\n\n")
	for _, rule := range finding.Rules() {
		if rule.Check() == check {
			fmt.Fprintf(table, "  %s\t%s\n", rule, rule.Summary())
		}
	}
	table.Flush()
}

// writeFlags lists the flags that include accepts, if there are any.
func (c *command) writeFlags(w io.Writer, include func(*flag.Flag) bool) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	heading := "\nFlags:\n\n"
	c.flags.VisitAll(func(f *flag.Flag) {
		if !include(f) {
			return
		}
		value, usage := flag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "0", "-1", "false"}, f.DefValue) {
			usage += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(table, "%s  -%s %s\t%s\n", heading, f.Name, strings.ToUpper(value), usage)
		heading = ""
	})
	table.Flush()
}

// version names this build. The go command derives the module's version from its tag or commit.
func version() string {
	return fmt.Sprintf("perflint %s built with %s for %s/%s", moduleVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
