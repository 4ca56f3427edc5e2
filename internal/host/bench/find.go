package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/support/modtree"
)

// Find builds the tests of the packages and runs each benchmark once, which is the only way to learn
// the names of sub-benchmarks. Packages run one at a time, so that they do not disturb each other.
func Find(ctx context.Context, req Request) (*Suite, error) {
	s := &Suite{Request: req, tools: map[string]*toolchain{}, binaries: map[Package]string{}, harmless: map[version]Comparison{}}
	for _, pkg := range req.Packages {
		if !mayMatch(pkg.Dir, req.Pattern) {
			continue
		}
		s.Progress("building the benchmarks of " + pkg.Path)
		binary, err := s.build(ctx, pkg, nil)
		if err == nil && binary != "" {
			s.binaries[pkg] = binary
			err = s.find(ctx, pkg)
		}
		if err := s.survive(ctx, err); err != nil {
			return nil, err
		}
	}
	if len(s.Benchmarks)+len(s.Failures) == 0 {
		return nil, fmt.Errorf("no benchmark of these packages matches %q, or all were skipped", req.Pattern)
	}
	return s, nil
}

// find starts the tests again after each crash, without the benchmark that caused it and the
// functions that are done.
func (s *Suite) find(ctx context.Context, pkg Package) error {
	var skipped []string
	known := map[string]bool{}
	for {
		s.Progress("listing the benchmarks of " + pkg.Path)
		out, err := s.execute(ctx, pkg, s.binaries[pkg], "-test.bench="+s.Pattern, "-test.benchtime=1x", "-test.skip="+strings.Join(skipped, "|"))
		if err == nil && out.crash != nil {
			err = s.findCulprit(ctx, out)
		}
		if err != nil {
			return err
		}
		for _, failure := range out.allFailures() {
			if !known[failure.Name] {
				s.Failures, known[failure.Name] = append(s.Failures, failure), true
			}
		}
		for _, name := range out.started {
			if result, ok := out.results[name]; ok && !known[name] {
				s.Benchmarks = append(s.Benchmarks, &Benchmark{Package: pkg, Name: name, Result: result})
				known[name] = true
			}
		}
		if out.crash == nil || out.crash.Name == "" || slices.Contains(skipped, exactly(out.crash.Name)) {
			return nil
		}
		for _, name := range out.started {
			if isWithin(out.crash.Name, name) {
				break
			}
			if isFunction := !strings.Contains(name, "/"); isFunction {
				skipped = append(skipped, exactly(name))
			}
		}
		skipped = append(skipped, exactly(out.crash.Name))
	}
}

// findCulprit corrects the blame for a crash. The testing package takes a benchmark that panics for
// finished, and may give it a result and start others before the process ends.
func (s *Suite) findCulprit(ctx context.Context, out *transcript) error {
	const overtaken = 4 // at most, in the time that a panic takes
	for _, name := range out.started[max(len(out.started)-overtaken, 0):] {
		if _, finished := out.results[name]; !finished || !out.panicked {
			continue
		}
		_, err := s.run(ctx, &Benchmark{Package: out.pkg, Name: name}, s.binaries[out.pkg], "2x")
		if failure, ok := errors.AsType[Failure](err); ok {
			out.crash = &failure
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

var declaration = regexp.MustCompile(`\bfunc\s+(Benchmark[\pL\pN_]*)`)

// mayMatch spares us linking the tests of a package that has no benchmark to run.
func mayMatch(dir, pattern string) bool {
	matcher, err := regexp.Compile(pattern)
	anyWillDo := err != nil || strings.Contains(pattern, "/") // the test binary knows best
	for _, name := range modtree.GoFiles(dir) {
		if is.TestFileName(name) {
			text, _ := os.ReadFile(name)
			for _, match := range declaration.FindAllSubmatch(text, -1) {
				if anyWillDo || matcher.Match(match[1]) {
					return true
				}
			}
		}
	}
	return false
}
