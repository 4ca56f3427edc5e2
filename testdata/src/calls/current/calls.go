// The output of this program must be the same after the fixes.
package main

import (
	"bytes"
	"crypto/md5"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"reflect"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"time"
)

func show(values ...any) { fmt.Printf("%#v\n", values) }

type user struct {
	name string
	age  int
}

type byAge []user

func (u byAge) Len() int           { return len(u) }
func (u byAge) Less(i, j int) bool { return u[i].age < u[j].age }
func (u byAge) Swap(i, j int)      { u[i], u[j] = u[j], u[i] }

func sorts(ids []int, names []string, users []user, ratios []float64, large [][16]int) {
	sort.Slice(ids, func(i, j int) bool { return ids[i] < ids[j] }) // want `^sort.Slice boxes the slice and swaps by reflection on every call; use slices.Sort\(ids\) \(calls/sort\)$`
	show(ids)
	sort.Slice(ids, func(i, j int) bool { return ids[j] < ids[i] }) // want `slices.SortFunc`
	sort.Sort(sort.StringSlice(names))                              // want `slices.Sort\(names\)`
	sort.SliceStable(users, func(i, j int) bool {                   // want `slices.SortStableFunc`
		// Last name first.
		return users[i].name > users[j].name
	})
	show(ids, names, users)

	sort.Slice(users, func(i, j int) bool { return users[i].age < users[j].age }) // want `slices.SortFunc, unless the slice is usually sorted already`
	sort.Slice(ratios, func(i, j int) bool { return ratios[i] < ratios[j] })      // want `slices.SortFunc`
	sort.Sort(byAge(users))

	sort.Slice(names, func(i, j int) bool { return ids[i] < ids[j] })
	sort.Slice(large, func(i, j int) bool { return large[i][0] < large[j][0] })
	sort.Strings(names)
}

func splits(s, sep string, b []byte) {
	for _, part := range strings.Split(s, sep) { // want `strings.SplitSeq`
		show(part)
	}
	words := strings.Fields(s) // want `strings.FieldsSeq`
	for _, word := range words {
		show(word)
	}
	for _, part := range bytes.Split(b, []byte(",")) { // want `bytes.SplitSeq, unless the loop changes the bytes`
		b[len(b)-2] = 'x'
		show(part)
	}
	for i, part := range strings.Split(s, ",") { // want `take one part at a time with strings.Cut`
		show(i, part)
	}
	first := strings.Split(s, ",")[0]                      // want `only for its first part`
	show(first, strings.SplitN(s, ",", 2)[0])              // want `only for its first part`
	show(2 * len(strings.Split(s, ",")))                   // want `strings.Count\(s, ","\) \+ 1`
	if pair := strings.SplitN(s, ",", 2); len(pair) == 2 { // want `for two parts`
		show(pair[0], pair[1])
	}
	show(len(strings.Split(s, "")), strings.SplitN(s, ",", 1)[0])
	show(strings.Split(s, sep)[0], strings.Split(s, ",")[1]) // want `not kept` `not kept`
}

func oneShot(data []byte) string {
	h := sha256.New()
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil)) // want `use sha256.Sum256`
}

func sums(any hash.Hash, parts [][]byte) []byte {
	h := md5.New()
	for _, part := range parts {
		h.Write(part)
		show(bytes.Equal(any.Sum(nil), part)) // want `a slice that the iterations share`
	}
	show(hex.EncodeToString(h.Sum(nil)))  // want `md5.Size`
	show(append(parts[0], h.Sum(nil)...)) // want `h.Sum\(parts\[0\]\)`
	show(hex.EncodeToString(any.Sum(nil)))
	return h.Sum(nil)
}

func binaries(w io.Writer, n int32, size int) error {
	var buf bytes.Buffer
	binary.Write(&buf, binary.BigEndian, n)                                       // want `AppendUint32`
	if err := binary.Write(&buf, binary.LittleEndian, uint16(size)); err != nil { // want `AppendUint16`
		return err
	}
	binary.Write(&buf, binary.BigEndian, int64(-1)) // want `AppendUint64`
	binary.Write(&buf, binary.BigEndian, size)
	show(buf.Bytes())
	return binary.Write(w, binary.BigEndian, n) // want `PutUint32`
}

func appends(b []byte, n int32, s string, t time.Time) {
	var buf bytes.Buffer
	var sb strings.Builder
	note := func() int { buf.WriteString("!"); return 7 }
	b = append(b, strconv.Itoa(int(n))...)      // want `strconv.AppendInt\(b, int64\(n\), 10\)`
	b = append(b, t.Format(time.RFC3339)...)    // want `t.AppendFormat\(make`
	b = append(b[:0], hex.EncodeToString(b)...) // want `unless the slices overlap`
	b = append(b, strconv.Quote(s)...)          // want `unless the slice is often full`
	buf.WriteString(strconv.Quote(s))
	buf.WriteString(strconv.Itoa(note()))   // want `make`
	sb.WriteString(strconv.QuoteRune(n))    // want `AppendQuoteRune`
	show(b, len(buf.String()), sb.String()) // want `buf.Len\(\)`
}

var digits = regexp.MustCompile(`\d+`)

func tests(s string, a, b []string, buf *bytes.Buffer) {
	show(digits.FindStringSubmatch(s) == nil) // want `!digits.MatchString\(s\)`
	show(strings.Count(s, "a") > 0)           // want `strings.Contains`
	show(strings.ToLower(s) == "get")         // want `strings.EqualFold`
	show(reflect.DeepEqual(a, b))             // want `unless nil must differ from empty`
	show(strings.ToLower(s) == "Get", strings.Count(s, "a") > 1, len(buf.String()))
}

type flag bool

func named(s string) flag { return strings.Count(s, "ab") > 0 } // want `strings.Contains`

func parts(b []byte, s string) {
	head := bytes.Split(b, []byte(","))[0] // want `use bytes.Cut, unless a part is appended to`
	show(append(head, '!'), b)
	pair := strings.SplitN(s, "=", 2) // want `let a helper collect the parts in a slice on the stack`
	show(pair[0], pair[1])
}

func newUser(name string) *user { return &user{name: name} }

// Two closures deep the compiler stops inlining, so that iterators and constructors allocate.
func nested(s string) (n int) {
	for _, row := range strings.Split(s, ";") { // want `SplitSeq`
		for _, cell := range strings.Split(row, ",") { // want `SplitSeq`
			n += len(cell)
		}
		for _, cell := range strings.Split(row, ",") {
			n += newUser(cell).age
		}
		for _, cell := range strings.Split(row, ",") {
			for _, word := range strings.Split(cell, " ") {
				n += len(word)
			}
		}
	}
	for _, row := range strings.Split(s, ";") {
		defer show(row)
	}
	return n
}

func sumOnStack(h hash.Hash) int {
	var scratch [4096]byte
	return len(append(scratch[:0], h.Sum(nil)...))
}

func main() {
	more()
	parts([]byte("a,b"), "k=v")
	show(named("a"), nested("a b,c;d"), sumOnStack(md5.New()))
	sorts([]int{2, 3, 1}, []string{"b", "a"}, []user{{"a", 2}, {"b", 2}, {"a", 1}}, []float64{2, 1}, nil)
	splits("a,b c,d", "", []byte("a,b,c"))
	show(oneShot([]byte("a")), sums(md5.New(), [][]byte{{1}, {2}}), binaries(io.Discard, -2, 70000))
	appends(make([]byte, 0, 99), 3, "\xff", time.Unix(0, 0).UTC())
	tests("a1", nil, []string{}, nil)
}
