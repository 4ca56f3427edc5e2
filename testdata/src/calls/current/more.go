package main

import (
	"archive/tar"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/textproto"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
)

const requestID = "x-request-id"

func headers(h textproto.MIMEHeader) {
	h.Set("X-Shard-ID", "1") // want `^the key "X-Shard-ID" is copied to be made canonical on every call; write "X-Shard-Id" \(calls/header\)$`
	h.Add(requestID, "2")    // want `write "X-Request-Id"`
	show(h, h.Get("X-Shard-Id"), h.Get("not a key"), h["X-Shard-ID"])
}

func timers(in chan int, idle time.Duration) (total int) {
	<-time.After(time.Microsecond) // want `use time.Sleep`
	select {
	case total = <-in:
	case <-time.After(idle):
	}
	for range total {
		select {
		case in <- 0:
		case <-time.After(idle): // want `make one timer before the loop`
		}
	}
	for {
		select {
		case n := <-in:
			total += n + 1
		case <-time.After(idle): // want `make one timer before the loop, and Reset it before the select \(calls/timer\)`
			return total
		}
	}
}

func readAll(r io.Reader, h *tar.Header, limit int64) {
	show(io.ReadAll(io.LimitReader(r, h.Size))) // want `use io.ReadFull on make\(\[\]byte, h.Size\), if that size is exact and can be trusted`
	show(io.ReadAll(io.LimitReader(r, limit+1)))
	show(io.ReadAll(io.LimitReader(r, 1<<20)))
	show(io.ReadAll(r))
}

func readInteger(r io.Reader) (int16, error) {
	var n int16
	err := binary.Read(r, binary.BigEndian, &n) // want `use io.ReadFull and Uint16 on a buffer that the calls share`
	return n, err
}

func hostOf(address string) string {
	host, _, err := net.SplitHostPort(address) // want `for an address without a port, net.SplitHostPort allocates an unused error on every call; call it only if strings.Contains\(address, ":"\)`
	if err != nil {
		return address
	}
	return host
}

func limits(query func(string) string, s, t, u string) (int, error) {
	if n, err := strconv.Atoi(query("limit")); err == nil && n > 0 { // want `evaluate query\("limit"\) once, into a new variable s, and pass that only if s != ""`
		show(n)

		return n, nil
	}
	if s != "" {
		n, _ := strconv.Atoi(s)
		show(n)
	}
	if _, err := strconv.Atoi(t); err != nil {
		return 0, errors.New("not a number")
	}
	return strconv.Atoi(u)
}

func ownError(s string) *strconv.NumError {
	if _, err := strconv.Atoi(s); err != nil {
		return &strconv.NumError{Num: s}
	}
	return nil
}

//go:noinline
func appendName(b []byte, name string) []byte { return append(b, name...) }

func scratch(n int64, t time.Time) []byte {
	show(bytes.Count(strconv.AppendInt(nil, n, 10), []byte("1"))) // want `give it make\(\[\]byte, 0, 24\), which stays on the stack \(`
	show(len(t.AppendFormat([]byte{}, time.Kitchen)))             // want `make\(\[\]byte, 0, 64\)`
	show(len(appendName(nil, "ann")))                             // want `unless the result is usually longer`
	return strconv.AppendInt(nil, n, 10)
}

func pairs(s string, b []byte) string {
	show(strings.TrimSpace(strings.Split(s, ";")[0])) // want `only for its first part`
	show(s != "" && strings.Split(s, ";")[0] == "a")  // want `only for its first part`
	first := bytes.Split(b, []byte("="))              // want `use bytes.Cut \(`
	show(string(first[0]))
	if exact := strings.Split(s, "="); len(exact) == 2 && exact[1] != "" { // want `Contains on the rest`
		show(exact[0], exact[1])
	}
	kv := strings.SplitN(s, "=", 2) // want `for two parts on every call; use strings.Cut \(`
	if len(kv) < 2 {
		return kv[0]
	}
	return kv[1]
}

func depth(path []string) int {
	if len(path) == 0 {
		return 0
	}
	return 1 + depth(path[1:])
}

func reassignedParts(s, sep string) {
	var path, other = strings.Split(s, sep), []string{s} // want `that is not kept`
	if path != nil && depth(path) > 1 {
		path = strings.Split(s+sep+s, sep) // want `that is not kept`
	}
	show(cap(path), append(other, path...))
	var previous []string
	for range 2 {
		parts := strings.Split(s, sep)
		show(len(previous))
		previous = parts
	}
	captured := strings.Split(s, sep)
	defer func() { show(len(captured)) }()
}

func fewParts(s string) []string {
	path := strings.Split(s, ".")                       // want `only for its last part`
	trimmed := strings.Split(strings.TrimSpace(s), "=") // want `only for its last part`
	show(path[len(path)-1], trimmed[len(trimmed)-1])
	show(strings.SplitN(s+"=", "=", 2)[1]) // want `that is not kept`
	version := strings.SplitN(s, ".", 3)   // want `that is not kept`
	version[0] = "v" + version[0]
	show(strings.Join(version, "-"))
	labels := strings.Split(strings.TrimSpace(s), ".") // want `that is not kept`
	show(len(labels), labels[len(labels)-1])
	if short := strings.Split(s, "."); len(short) > 2 { // want `that is not kept`
		show(strings.Join(short[:3], ""))
	}
	kept := strings.Split(s, ".")
	show(len(kept))
	return kept
}

func collected(s string) []int {
	var sizes []int
	for part := range strings.SplitSeq(s, ",") {
		sizes = append(sizes, len(part)) // want `make it with capacity strings.Count\(s, ","\)\+1, if the loop`
	}
	var few []string
	for part := range strings.SplitSeq(s, ",") {
		if part != "" {
			few = append(few, part)
		}
	}
	for _, part := range strings.Split(s, ";") { // want `take one part at a time with strings.Cut`
		few = append(few, part, part)
	}
	show(few)
	return sizes
}

func cases(s string) {
	show(strings.ToLower(s) == "token")                    // want `strings.EqualFold\(s, "token"\) \(`
	show(strings.ToLower(s) == "s")                        // want `unless Unicode's folding`
	show(strings.ToUpper(s) == "K")                        // want `unless Unicode's folding`
	show(strings.HasPrefix(strings.ToLower(s), "bearer ")) // want `len\(s\) >= len\("bearer "\)`
	show(!strings.HasSuffix(strings.ToLower(s), "s"))      // want `calls/test`
	show(strings.HasPrefix(strings.ToLower(s), "k"))       // want `unless Unicode's folding`
}

type event struct {
	at time.Time
	id []byte
}

func (e *event) size() int { return len(e.id) }

func comparisons(users []*user, events []*event, a int) {
	sort.Slice(users, func(i, j int) bool { // want `slices.SortFunc`
		if users[i].age%a != users[j].age%a {
			return users[i].age%a > users[j].age%a
		}
		return users[i].name < users[j].name
	})
	sort.Slice(events, func(i, j int) bool { return events[i].at.After(events[j].at) })              // want `slices.SortFunc`
	sort.Slice(events, func(i, j int) bool { return bytes.Compare(events[i].id, events[j].id) < 0 }) // want `slices.SortFunc`
	byValue := []event{*events[0]}
	sort.Slice(byValue, func(i, j int) bool { return byValue[i].size() < byValue[j].size() })
	sort.Slice(users, func(i, j int) bool { // want `slices.SortFunc`
		if cmp := strings.Compare(users[i].name, users[j].name); cmp != 0 {
			return users[i].age < users[j].age
		}
		return users[i].name < users[j].name
	})
	copies := []user{*users[0], *users[1], *users[2]}
	sort.Slice(copies, func(i, j int) bool {
		copies[0].age++
		return copies[i].age < copies[j].age
	})
	show(copies, events[0].id)
}

func lines(r *bufio.Reader, base map[string]int) string {
	mode, _ := r.ReadString(' ')       // want `use ReadSlice, if`
	switch strings.ToLower(mode[:1]) { // want `test each case with strings.EqualFold`
	case "a":
		show(binary.Read(r, binary.BigEndian, make([]byte, 1))) // want `use io.ReadFull, unless`
	}
	merged := map[string]int{}
	maps.Copy(merged, base) // want `make it with size len\(base\)`
	maps.Copy(merged, base)
	show(merged)
	kept, _ := r.ReadString(' ')
	return kept
}

// The body of a range over a function is a closure.
func inIterator(s string, out chan int, slow func() int) {
	parts := strings.Split(s, ",")
	for i := range slices.Values([]int{0}) {
		show(parts[i])
		select {
		case out <- i:
		case <-time.After(time.Minute): // want `before the select \(`
		}
	}
	for range 2 {
		select {
		case out <- slow():
		case <-time.After(time.Minute): // want `unless an earlier case takes time`
		}
	}
}

func more() {
	joins("f", []string{"a", "b"})
	joins("", []string{"a"})
	reassignedParts("a.b.c.d.e", ".")
	reassignedParts("ab", "")
	show(lines(bufio.NewReader(strings.NewReader("A b c")), map[string]int{"a": 1}))
	inIterator("a,b", make(chan int, 3), func() int { return 1 })
	headers(textproto.MIMEHeader{})
	in := make(chan int, 9)
	in <- 2
	show(timers(in, 50*time.Millisecond))
	readAll(strings.NewReader("abcdef"), &tar.Header{Size: 2}, 1)
	for _, s := range []string{"", "a", "\xff\xfe1234", "a=b;c", "a=b=c", "h:80", "1.2.3.4.5.6.7.8.9.0", "a,,b", "ſ", "K", "toKen", "BEARER x"} {
		n, err := readInteger(strings.NewReader(s))
		m, problem := limits(func(string) string { return s }, s, s, s)
		show(n, fmt.Sprint(err, problem), m, hostOf(s), pairs(s, []byte(s)), fewParts(s), collected(s))
		cases(s)
	}
	show(scratch(11, time.Time{}))
	comparisons([]*user{{"b", 1}, {"a", 3}, {"c", 2}}, []*event{{id: []byte("b")}, {time.Unix(1, 0), []byte("c")}, {}}, 2)
}

func hostOfPeer(peer net.Addr) string {
	host, _, _ := net.SplitHostPort(peer.String()) // want `evaluate peer.String\(\) once, into a new variable s, and pass that only if strings.Contains\(s, ":"\), unless the input seldom lacks that separator`
	return host
}
