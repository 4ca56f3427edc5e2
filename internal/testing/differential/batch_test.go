package differential

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A batch is a module of programs that are fixed, built and run together. It holds each twice,
// under before/ and after/.
type batch struct {
	*testing.T
	dir      string
	programs map[int]*program // by id, without those that have failed
}

var sides = []string{"before", "after"}

func newBatch(t *testing.T, programs []*program) *batch {
	b := &batch{t, t.TempDir(), map[int]*program{}}
	must(t, os.CopyFS(b.dir, os.DirFS(filepath.Join("testdata", "module"))))
	write(t, filepath.Join(b.dir, "go.mod"), "module programs\n\ngo 1.26\n")
	for _, p := range programs {
		b.programs[p.id] = p
		for name, text := range p.files {
			for _, side := range sides {
				write(t, b.path(side, p, name), text)
			}
		}
	}
	return b
}

func (b *batch) path(side string, p *program, file string) string {
	return filepath.Join(b.dir, side, p.pkg, file)
}

// command runs a program in the module, and returns all that it prints.
func (b *batch) command(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = b.dir
	cmd.Env = append(append(cmd.Environ(), "GOWORK=off"), env...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

var progress = regexp.MustCompile(`(?m)^perflint: fixed .*\n`)

// fix fixes the programs, drops those that stay as they are, and returns how many changed.
func (b *batch) fix(perflint string, flags ...string) (changed int) {
	if output, err := b.command(nil, perflint, append(flags, "-hot=all", "-fix", "./after/...")...); err != nil {
		b.blame("perflint fails", progress.ReplaceAllString(output, ""))
	}
	for _, p := range b.programs {
		if read(b.T, b.path("after", p, p.mainFile())) == p.files[p.mainFile()] {
			b.drop(p)
		}
	}
	return len(b.programs)
}

// build runs the go command until it succeeds, without the programs that it rejects.
func (b *batch) build(env []string, verb string, args ...string) {
	for len(b.programs) > 0 {
		b.writeTable()
		output, err := b.command(env, "go", append([]string{verb, "-trimpath", "-gcflags=programs/...=-e -dwarf=false"}, args...)...)
		if err == nil {
			return
		}
		b.blame("build fails", output)
	}
}

// writeTable lists the programs for the module's main function.
func (b *batch) writeTable() {
	imports := map[string]bool{}
	var rows strings.Builder
	for _, id := range slices.Sorted(maps.Keys(b.programs)) {
		p := b.programs[id]
		for _, side := range sides {
			imports[fmt.Sprintf("import %s%s \"programs/%[1]s/%[2]s\"\n", side, p.pkg)] = true
		}
		fmt.Fprintf(&rows, "{%d, before%s.F%[1]d, after%[2]s.F%[1]d, %[3]d, %[4]d},\n", id, p.pkg, p.pattern.reserve, p.pattern.wasted)
	}
	write(b.T, filepath.Join(b.dir, "table.go"),
		"package main\n"+strings.Join(slices.Sorted(maps.Keys(imports)), "")+"var programs = []program{\n"+rows.String()+"}\n")
}

var started = regexp.MustCompile(`(?m)^start (\d+)\n`)

// compare builds the module with flags and runs it. After a crash or a race it goes on with the next program.
func (b *batch) compare(flags ...string) {
	runner := filepath.Join(b.dir, "runner.exe")
	build := func() { b.build(nil, "build", append(flags, "-ldflags=-s -w -funcalign=64", "-o", runner, ".")...) }
	build()
	for next := 0; len(b.programs) > 0; {
		output, err := b.command([]string{"GORACE=halt_on_error=1 atexit_sleep_ms=0"}, runner, fmt.Sprint("-time=", *timed), fmt.Sprint("-sweep=", *sweep), strconv.Itoa(next))
		if err != nil && !started.MatchString(output) {
			b.blame("start-up fails", output)
			build()
			continue
		}
		reports := started.Split(output, -1)[1:]
		for i, m := range started.FindAllStringSubmatch(output, -1) {
			id, _ := strconv.Atoi(m[1])
			if reports[i] != "" {
				b.fail(b.programs[id], strings.Trim(reports[i], "=\n")) // the race detector frames its reports
			} else if err != nil && i == len(reports)-1 {
				b.fail(b.programs[id], err.Error())
			}
			next = id + 1
		}
		if err == nil {
			return
		}
	}
}

var mention = regexp.MustCompile(`(?m)^.*?\bp(\d+)(_\w+)?\.go:.*`)

// blame fails the programs whose files a tool's output names.
func (b *batch) blame(what, output string) {
	had := len(b.programs)
	for _, m := range mention.FindAllStringSubmatch(output, -1) {
		if id, _ := strconv.Atoi(m[1]); b.programs[id] != nil {
			b.fail(b.programs[id], what+": "+m[0])
		}
	}
	if len(b.programs) == had {
		b.Fatalf("%s:\n%s", what, output)
	}
}

var padding = regexp.MustCompile(`(0, ){100,}`)

func (b *batch) fail(p *program, fault string) {
	var listing strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		fmt.Fprintf(&listing, "-- before/%s --\n%s", name, p.files[name])
	}
	fmt.Fprintf(&listing, "-- after/%s --\n%s", p.mainFile(), read(b.T, b.path("after", p, p.mainFile())))
	b.Errorf("FAULT %s: %s\nsurroundings: %s\nrepeat with: -run /Fixes -seed=%d -patterns='^%s$' -variant=%d\n%s",
		p.pattern.name, fault, strings.Join(p.surroundings, "; "), *seed, regexp.QuoteMeta(p.pattern.name), p.variant,
		padding.ReplaceAllString(listing.String(), "/* thousands of */ "))
	b.drop(p)
}

func (b *batch) drop(p *program) {
	delete(b.programs, p.id)
	for name := range p.files {
		for _, side := range sides {
			must(b.T, os.Remove(b.path(side, p, name)))
		}
	}
}

func read(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func write(t *testing.T, file, text string) {
	must(t, os.MkdirAll(filepath.Dir(file), 0o777))
	must(t, os.WriteFile(file, []byte(text), 0o666))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
