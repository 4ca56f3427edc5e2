// Package baseline recognises findings that were accepted earlier.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/perflint/perflint/internal/findings/finding"
)

// An ID is what stays the same of a finding when lines move, code is reformatted, files are
// renamed and messages are reworded. Identical costs in one function share it.
//
// Files on users' disks hold IDs, so a change to IDOf needs a new version of the file.
type ID struct {
	Package string // as PackageKey spells it
	Func    string // as FuncKey spells it
	Rule    finding.Rule
	Subject string
}

// maxSubject keeps lines readable, in runes.
const maxSubject = 100

// IDOf returns the identity of f.
func IDOf(f *finding.Finding) ID {
	return ID{PackageKey(f.Func.Package), FuncKey(f.Func.Name), f.Rule, SubjectKey(f.Subject)}
}

// PackageKey makes an import path one word. Only a package outside any module has spaces in it.
func PackageKey(path string) string { return strings.ReplaceAll(path, " ", "%20") }

// FuncKey spells a finding.Func.Name so that a method stays the same when its receiver becomes a
// pointer, which is one of perflint's own remedies.
func FuncKey(name string) string {
	if method, ok := strings.CutPrefix(name, "(*"); ok {
		return strings.Replace(method, ")", "", 1)
	}
	return cmp.Or(name, "-")
}

// SubjectKey makes a subject one short line of visible text.
func SubjectKey(subject string) string {
	if len(subject) <= maxSubject && isPlain(subject) {
		return subject
	}
	var b strings.Builder
	for _, r := range strings.Join(strings.Fields(subject), " ") {
		switch {
		case r == '…': // as go/types abbreviates a literal
			b.WriteString("...")
		case unicode.IsPrint(r) && r != unicode.ReplacementChar:
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	key := b.String()
	if runes := []rune(key); len(runes) > maxSubject {
		sum := sha256.Sum256([]byte(key))
		return fmt.Sprintf("%s...%x", string(runes[:maxSubject-11]), sum[:4])
	}
	return key
}

// isPlain reports whether text is words of printable ASCII with single spaces between them.
func isPlain(text string) bool {
	previous := byte(' ')
	for _, c := range []byte(text) {
		if isPrintable := ' ' <= c && c <= '~'; !isPrintable || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' '
}

// Hash returns a digest of the ID, for formats that want a fingerprint.
func (id ID) Hash() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %s %s", id.Package, id.Func, id.Rule, id.Subject))
	return hex.EncodeToString(sum[:16])
}

// An Entry accepts one finding.
type Entry struct {
	ID

	// Heat only decides which of several identical costs the entry stands for. An entry matches
	// its finding at any heat.
	Heat finding.Level
}

// EntryOf returns the entry that accepts f.
func EntryOf(f *finding.Finding) Entry {
	if f.Heat.InLoop() && f.Heat.Level == finding.Warm {
		return Entry{IDOf(f), finding.Hot} // the file has one word for evidence and for a loop
	}
	return Entry{IDOf(f), f.Heat.Level}
}
