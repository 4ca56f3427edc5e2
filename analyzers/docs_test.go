package analyzers

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
)

var update = flag.Bool("update", false, "rewrite docs/checks")

func TestDocsAreCurrent(t *testing.T) {
	const advice = "run: go test ./analyzers -update"
	dir := filepath.Join("..", "docs", "checks")
	pages := map[string]string{}
	for _, check := range All {
		pages[check.Name+".md"] = page(check)
	}
	if *update {
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		for name, text := range pages {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, want := range pages {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("docs/checks/%s is out of date; %s", name, advice)
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if pages[entry.Name()] == "" {
			t.Errorf("docs/checks/%s belongs to no check; %s", entry.Name(), advice)
		}
	}
}

func page(check *analysis.Analyzer) string {
	summary, body, _ := strings.Cut(check.Doc, "\n")
	var b strings.Builder
	fmt.Fprintf(&b, "<!-- Generated from passes/%s/doc.md by: go test ./analyzers -update -->\n\n", check.Name)
	fmt.Fprintf(&b, "# %s: %s\n\n| Rule | Finds |\n|---|---|\n", check.Name, summary)
	for _, rule := range finding.Rules() {
		if rule.Check() == check.Name {
			fmt.Fprintf(&b, "| `%s` | %s |\n", rule, strings.ReplaceAll(rule.Summary(), "|", `\|`))
		}
	}
	return b.String() + body
}
