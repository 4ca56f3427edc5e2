package output

import (
	"fmt"
	"html"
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
	newBrowser(t, 1400).open(r, "", "fullPage")
}

func TestEmptyPage(t *testing.T) { newBrowser(t, 1400).open(&Report{}, "", "emptyPage") }

func TestPageKeepsItsView(t *testing.T) {
	r := example(t)
	first := r.Entries[0]
	r.Entries = nil
	for i := range 10 {
		e := first
		e.Rule, e.What, e.Func.Package = finding.Rule(fmt.Sprint("boxing/", i)), fmt.Sprintf("value n%d.", i), "m/v5"
		if e.Heat = (finding.Heat{Level: finding.Warm, Depth: 1}); i%2 == 1 {
			e.Func.Package, e.Fix = "m/v5/q1", nil
		}
		r.Entries = append(r.Entries, e)
	}
	b := newBrowser(t, 600)
	b.open(r, datum(b.open(r, "", "viewPage"), "address"), "sharedPage")
}

// A browser is Chromium with a profile of its own.
type browser struct {
	t     *testing.T
	dir   string
	width int
}

func newBrowser(t *testing.T, width int) browser {
	t.Parallel()
	return browser{t, t.TempDir(), width}
}

// open runs one function of testdata/page_test.js in r's page, and returns the document.
func (b browser) open(r *Report, fragment, test string) string {
	t := b.t
	script, err := os.ReadFile(filepath.Join("testdata", "page_test.js"))
	if err != nil {
		t.Fatal(err)
	}
	name := filepath.Join(b.dir, "report.html")
	if err := os.WriteFile(name, fmt.Appendf(nil, "%s<script>%s\nrun(%s)</script>", written(t, r, HTML, Style{}), script, test), 0o666); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --virtual-time-budget=2000 --dump-dom`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to run as root otherwise
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}
	args = append(args, fmt.Sprintf("--window-size=%d,700", b.width), "--user-data-dir="+filepath.Join(b.dir, "user"), address.String()+fragment)
	dom := testenv.Run(t, b.dir, testenv.Host(t, "chromium"), args...)
	if verdict := datum(dom, "verdict"); verdict != "ok" {
		t.Errorf("%s: verdict %q", test, verdict)
	}
	return dom
}

// datum returns what the page's test has left in a data attribute.
func datum(dom, name string) string {
	if match := regexp.MustCompile(`data-` + name + `="([^"]*)"`).FindStringSubmatch(dom); match != nil {
		return html.UnescapeString(match[1])
	}
	return ""
}
