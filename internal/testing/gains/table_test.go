package gains

import (
	"fmt"
	"go/version"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/testing/testenv"
)

const (
	tableHeader = "| Rule | Case | Speed | Allocations |\n|---|---|---|---|\n"

	// documentedGo is the release that the tables are for. Another may allocate a little differently.
	documentedGo = "go1.26"
)

var (
	tablePattern = regexp.MustCompile(regexp.QuoteMeta(tableHeader) + `(\|.*\n)*`)
	rowPattern   = regexp.MustCompile(`\| (\w+) \| (\w+) \| [\d.]+x \| (\d+) to (\d+) \|`)
)

// writeTable replaces the table of gains on a check's page.
func writeTable(t *testing.T, check *analysis.Analyzer, results []result) {
	name := filepath.Join(testenv.Root(t), "passes", check.Name, "doc.md")
	page := read(t, name)
	if !tablePattern.Match(page) {
		t.Fatalf("%s needs a table that starts with:\n%s", name, tableHeader)
	}
	var table strings.Builder
	table.WriteString(tableHeader)
	for _, r := range results {
		fmt.Fprintf(&table, "| %s | %s | %.1fx | %.0f to %.0f |\n", r.Rule, r.Case, r.speedup(), r.Before.Allocs, r.After.Allocs)
	}
	write(t, name, tablePattern.ReplaceAllLiteral(page, []byte(table.String())))
}

// compareTable checks that a check's page has a row for each case and no other, with the
// allocations that were just counted.
func compareTable(t *testing.T, check *analysis.Analyzer, results []result) {
	type allocs struct{ before, after float64 }
	rows := map[string]allocs{}
	for _, row := range rowPattern.FindAllStringSubmatch(check.Doc, -1) {
		before, _ := strconv.ParseFloat(row[3], 64)
		after, _ := strconv.ParseFloat(row[4], 64)
		rows[row[1]+"/"+row[2]] = allocs{before, after}
	}
	exact := version.Lang(runtime.Version()) == documentedGo
	for _, r := range results {
		name := r.Rule + "/" + r.Case
		row, listed := rows[name]
		delete(rows, name)
		counted := allocs{r.Before.Allocs, r.After.Allocs}
		lostGain := row.after < row.before && !r.savesAllocs()
		if !listed {
			t.Errorf("the page has no row for %s; run with -update", name)
		} else if lostGain || exact && row != counted {
			t.Errorf("%s goes from %v allocations to %v, but the page says %v to %v; run with -update", name, counted.before, counted.after, row.before, row.after)
		}
	}
	for name := range rows {
		t.Errorf("the page has a row for %s, which is no case; run with -update", name)
	}
}
