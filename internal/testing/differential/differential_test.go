package differential

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/internal/testing/testenv"
)

var (
	binary   = flag.String("perflint", "", "test this `binary` and not the one built from this module")
	count    = flag.Int("programs", 500, "the number of programs")
	seed     = flag.Uint64("seed", 1, "the seed of the generator")
	selected = flag.String("patterns", "", "use only the patterns whose names match this `regexp`")
	timed    = flag.Bool("time", false, "compare time too, in plain surroundings, which do not dilute it")
	sweep    = flag.Bool("sweep", false, "use inputs of about 150 more lengths")
	variant  = flag.Int("variant", -1, "generate only this variant of each pattern")
)

const batchSize = 600

func TestDifferential(t *testing.T) {
	perflint, err := filepath.Abs(*binary)
	must(t, err)
	if *binary == "" {
		perflint = testenv.Build(t, "perflint")
	}
	g := readGrammar(t)
	t.Run("Rules", func(t *testing.T) { testRulesHavePatterns(t, g, perflint) })

	wanted, err := regexp.Compile(*selected)
	must(t, err)
	g.patterns = slices.DeleteFunc(g.patterns, func(p template) bool { return !wanted.MatchString(p.name) })
	if len(g.patterns) == 0 {
		t.Fatalf("no pattern matches %s", wanted)
	}
	t.Run("Patterns", func(t *testing.T) { testPatternsAreFixed(t, g, perflint) })
	t.Run("Fixes", func(t *testing.T) { testFixes(t, g, perflint) })
}

// programs returns n programs that take the patterns in turn, from a first variant on.
func (g grammar) programs(seed uint64, n, first int) (all []*program) {
	for id := range n {
		all = append(all, g.generate(seed, g.patterns[id%len(g.patterns)], first+id/len(g.patterns), id))
	}
	return all
}

// needs are the costly builds, and the setting, that only some programs get.
type needs struct{ race, otherFiles, room bool }

// givenRoom stands in for a profile, for the patterns of the fix that takes its number from one.
const givenRoom = "-prealloc.room=512"

func testFixes(t *testing.T, g grammar, perflint string) {
	n, first := *count, 0
	if *variant >= 0 {
		n, first = len(g.patterns), *variant
	}
	groups := map[needs][]*program{}
	for _, p := range g.programs(*seed, n, first) {
		key := needs{p.concurrent, len(p.files) > 1, strings.HasSuffix(p.pattern.name, ", given room")}
		groups[key] = append(groups[key], p)
	}
	var changed atomic.Int64
	t.Cleanup(func() { t.Logf("%d of %d programs were fixed and compared", changed.Load(), n) })
	for needs, group := range groups {
		for programs := range slices.Chunk(group, batchSize) {
			t.Run(fmt.Sprint(programs[0].id), func(t *testing.T) {
				t.Parallel()
				b := newBatch(t, programs)
				var flags []string
				if needs.room {
					flags = []string{givenRoom}
				}
				changed.Add(int64(b.fix(perflint, flags...)))
				race := fmt.Sprint("-race=", needs.race)
				b.compare(race)
				if needs.otherFiles {
					b.compare(race, "-tags=other")
					b.build(nil, "list", "-export", "-test", race, "./after/...") // compiles the tests, and links nothing
				}
				b.build([]string{"GOOS=windows", "GOARCH=386"}, "build", "./after/...")
			})
		}
	}
}

// testRulesHavePatterns keeps a new fix from landing without a pattern.
func testRulesHavePatterns(t *testing.T, g grammar, perflint string) {
	gopath := checktest.Testdata(t)
	t.Setenv("GOPATH", gopath)
	t.Setenv("GO111MODULE", "off")
	fixed := fixesByRule(t, perflint, filepath.Join(gopath, "src"), "./...")
	for _, rule := range slices.Sorted(maps.Keys(fixed)) {
		if !slices.ContainsFunc(g.patterns, func(p template) bool { return p.kind == rule }) {
			t.Errorf("%s has a fix in %s, but no pattern in testdata/patterns", rule, fixed[rule][0])
		}
	}
}

// testPatternsAreFixed fails for a pattern that tests nothing.
func testPatternsAreFixed(t *testing.T, g grammar, perflint string) {
	const seed, variants = 1, 12 // this judges the patterns, whatever the seed of the programs
	programs := g.programs(seed, variants*len(g.patterns), 0)
	fixed := fixesByRule(t, perflint, newBatch(t, programs).dir, "./after/...")
	for _, pattern := range g.patterns {
		isFixed := func(p *program) bool {
			return p.pattern == pattern && slices.Contains(fixed[pattern.kind], p.mainFile())
		}
		if !slices.ContainsFunc(programs, isFixed) {
			t.Errorf("the pattern %q gets no fix of its rule", pattern.name)
		}
	}
}

// fixesByRule returns the base names of the files in which each rule has a fix.
func fixesByRule(t *testing.T, perflint, dir, packages string) map[string][]string {
	var tree map[string]map[string][]struct {
		Category, Posn string
		Fixes          []struct{} `json:"suggested_fixes"`
	}
	cmd := exec.Command(perflint, "-hot=all", givenRoom, "-json", packages)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	output, err := cmd.Output()
	must(t, err)
	must(t, json.Unmarshal(output, &tree))
	files := map[string][]string{}
	for _, checks := range tree {
		for check, findings := range checks {
			for _, f := range findings {
				if len(f.Fixes) > 0 {
					rule := check + "/" + f.Category
					file, _, _ := strings.Cut(filepath.Base(f.Posn), ":")
					files[rule] = append(files[rule], file)
				}
			}
		}
	}
	if len(files) == 0 {
		t.Fatalf("perflint offers no fix in %s", dir)
	}
	return files
}
