package guard_test

import (
	"regexp"
	"strings"
	"testing"
)

const parameterCode = `package m

import "example.com/m/lib"

var (
	total int
	last  *int
	saved []byte
	later func()
)

var _ = lib.Read

func Hot(read, kept *int, data []byte, done func()) {
	lib.Read(read)
	last = kept
	total += len(data)
	done()
}

func Idle(p *int) { total += *p }
`

func TestParameters(t *testing.T) {
	testEdits(t, parameterCode, []edit{
		{"pointer", []string{"lib.Read(read)", "lib.Keep(read)"}, `^new escape: .* the parameter read .*because it is passed to lib.Keep \(alloc/parameter\)$`},
		{"through a changed callee", []string{"_ = *p", "kept = p"}, `^new escape: .* read .*passed to lib.Read`},
		{"slice", []string{"total += len(data)", "saved = data"}, `^new escape: .* data .*stored in the package variable saved`},
		{"func", []string{"done()", "later = done"}, `^new escape: .* done `},
		{"on a failure path", []string{"done()", "if total < 0 { panic(read) }"}, `^new escape: .* read .*panic`},
		{"and renamed", []string{"lib.Read(read)", "lib.Keep(first)", "read,", "first,"}, `^new escape: .* first `},
		{"moved to the heap itself", []string{"done()", "both = &read", "total int", "total int; both **int"}, `^new allocation: .*read`},

		{"parameters renamed", []string{"read", "first", "= kept", "= second", "kept *int,", "second *int,"}, ""},
		{"parameters reordered", []string{"read, kept", "kept, read"}, ""},
		{"parameter added", []string{"read, kept", "read, kept, more", "done()", "last = more"}, ""},
		{"store extracted", []string{"last = kept", "lib.Keep(kept)"}, ""},
		{"copy kept", []string{"lib.Read(read)", "*last = *read"}, ""},
		{"parameter of code that is not hot", []string{"total += *p", "last = p"}, ""},
	})
}

func TestReceiver(t *testing.T) {
	code := parameterCode + "type T struct{ n int }\nfunc (t *T) Get() *T { return t }"
	m := newModule(t, code, "[heat]\nfile = 'empty'\nhot = ['./.T.Get']")
	got := m.added(m.analyse(nil), m.analyse([]string{"return t }", "last = &t.n; return t }"}))
	if len(got) != 1 || !regexp.MustCompile(`^new escape: .* the receiver t `).MatchString(got[0]) {
		t.Errorf("got %q", got)
	}
}

func TestBaselineWithoutParameters(t *testing.T) {
	m := newModule(t, parameterCode, "[heat]\nfile = 'heat'")
	if got := m.against([]byte("perflint baseline v1\n"), m.analyse(nil)); len(got) > 0 {
		t.Error(strings.Join(got, "\n"))
	}
}
