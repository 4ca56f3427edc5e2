package output

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/testing/testenv"
)

const markup = `</script><img src=x onerror="window.injected=1"><!--`

// TestPage has Chromium work through a page of 10,000 findings, as testdata/page_test.js tells it.
func TestPage(t *testing.T) {
	r := example(t)
	r.Notes, r.Errors = []string{markup}, []Error{{markup, "escape", markup}}
	first := r.Entries[0]
	r.Entries[0].Measure = finding.Measure{Share: 0.4, Objects: 0.4, Text: "40% of allocated objects"}
	r.Entries[0].Why = markup
	source := strings.Replace(exampleSource, "}", "} // "+markup, 1)
	if err := os.WriteFile(first.Span.File, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	for i := 2; i <= 10_000; i++ {
		e := first
		e.Rule, e.What, e.Fix = "boxing/argument", fmt.Sprintf("value n%d.", i), nil
		e.Func.Package, e.Measure.Share = fmt.Sprint("q", i%2), 0.4/float64(i)
		r.Entries = append(r.Entries, e)
	}
	browse(t, r, "fullPage")
}

func TestEmptyPage(t *testing.T) { browse(t, &Report{}, "emptyPage") }

// browse opens r's page in Chromium and runs one function of testdata/page_test.js in it.
func browse(t *testing.T, r *Report, test string) {
	t.Parallel()
	chromium, dir := testenv.Host(t, "chromium"), t.TempDir()
	script, err := os.ReadFile(filepath.Join("testdata", "page_test.js"))
	if err != nil {
		t.Fatal(err)
	}
	name := filepath.Join(dir, "report.html")
	if err := os.WriteFile(name, fmt.Appendf(nil, "%s<script>%s\nrun(%s)</script>", written(t, r, HTML, Style{}), script, test), 0o666); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --window-size=1400,900 --dump-dom`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to run as root otherwise
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}
	dom := testenv.Run(t, dir, chromium, append(args, "--user-data-dir="+filepath.Join(dir, "user"), address.String())...)
	if verdict := regexp.MustCompile(`data-verdict="([^"]*)"`).FindStringSubmatch(dom); verdict == nil || verdict[1] != "ok" {
		t.Errorf("verdict: %q", verdict)
	}
}
