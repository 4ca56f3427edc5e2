package hoist

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

func paths(root, sub string, names []string, visit func(dir, name string)) {
	for _, name := range names {
		dir := path.Join(root, sub) /* want `path.Join\(root, sub\) is computed on every iteration because it is inside the loop, which does not change its operands; compute it once for the loop \(hoist/invariant\)` */
		visit(dir, name)
	}
}

func search(lines []string, word string) (n int) {
	for _, line := range lines {
		if strings.Contains(line, strings.ToLower(word)) { // want `hoist/invariant`
			n++
		}
	}
	return n
}

func certain(id int, visit func(string)) {
	for range 10 {
		visit(fmt.Sprintf("job %d", id)) // want `hoist/invariant`
	}
}

func onStack(counts map[string]int, prefix string, names []string) (n int) {
	for range names {
		n += counts[prefix+"/total"] // want `hoist/invariant`
	}
	return n
}

type job struct{ queue string }

func (j *job) key() string { return fmt.Sprintf("queue:%s", j.queue) }

func ownFunction(j *job, names []string) int {
	seen := map[string]int{}
	for _, name := range names {
		seen[j.key()] += len(name) // want `hoist/invariant`
	}
	return len(seen)
}

func notInvariant(j *job, b []byte, prefix string, names []string, visit func(string)) {
	for _, name := range names {
		visit(j.key())   // visit may change j
		visit(string(b)) // or b
		visit(prefix + "/" + name)
		visit(time.Now().Format(prefix))
		if name == "" {
			visit(strings.ToUpper(prefix))
			break
		}
	}
	for range names {
		parts := strings.Split(prefix, ",")
		parts[0] += "!"
		visit(parts[0])
	}
}

func query(r *http.Request) (string, string, bool) {
	name := r.URL.Query().Get("name")
	order := r.URL.Query().Get("order") // want `r.URL.Query\(\) is computed 3 times on every call because its first result is not reused; keep it in a variable \(hoist/repeated\)`
	return name, order, r.URL.Query().Has("all")
}

func queryAfterCall(u *url.URL, log func()) string {
	name := u.Query().Get("name")
	log()
	return name + u.Query().Get("order") // want `if the calls in between do not change its operands`
}

func inVariable(a, b string, index map[string]string) {
	key := strings.ToLower(a)
	if index[key] == "" {
		index[strings.ToLower(a)] = b // want `hoist/repeated`
	}
}

func notRepeated(u *url.URL, s string, flag bool) (string, string) {
	u.Query().Set("a", "b")
	before := u.Query().Get("a")
	u.RawQuery = ""
	before += u.Query().Get("a")
	if flag && strings.ToUpper(s) == "A" {
		return "", ""
	}
	if flag {
		return strings.ToLower(s), before
	}
	return strings.ToLower(s), strings.ToUpper(s)
}

func rule(w io.StringWriter) {
	w.WriteString(strings.Repeat("-", 80)) // want `compute it once, in a package-level variable \(hoist/constant\)`
}

func paris(t time.Time) time.Time {
	zone, _ := time.LoadLocation("Europe/Paris") // want `reads and parses a file on every call; load it once`
	utc, _ := time.LoadLocation("UTC")
	return t.In(utc).In(zone)
}

func endpoint() *url.URL {
	u, _ := url.Parse("/api/v1") // want `if it is valid and nothing changes the result`
	return u
}

type eraser struct{ last []byte }

func (e *eraser) Write(b []byte) (int, error) { clear(b); e.last = b; return len(b), nil }

func header(w io.Writer, e *eraser) {
	w.Write([]byte("HTTP/1.1 ")) // want `hoist/bytes`
	w.Write([]byte{0})           // want `hoist/bytes`
	w.Write([]byte(""))
	e.Write([]byte("mine"))
}

func positive(n int) error {
	if n <= 0 {
		return errors.New("not positive") // want `if no code tells the errors of two calls apart`
	}
	return nil
}

func afterFilter(names []string, suffix string) (n int) {
	for _, name := range names {
		if name == "" {
			continue
		}
		n += strings.Count(name, strings.ToUpper(suffix)) // want `hoist/invariant`
	}
	return n
}

func intern(known map[string]string, b []byte) string {
	s, ok := known[string(b)]
	if !ok {
		s = string(b)
		known[s] = s
	}
	return s
}
