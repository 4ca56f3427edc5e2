package main

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
)

type request struct{ body []byte }

var lastRequest *request

// A Regexp keeps its text, which must therefore be on the heap already.
func matches(re *regexp.Regexp, given []byte, name string, kept, lent *request, byName map[string]string) {
	lastRequest = kept
	alias := given
	show(re.MatchString(string(alias)))     // want `unless the text is often on a stack`
	show(re.MatchString(string(lent.body))) // want `unless the text is often on a stack`
	show(re.Match([]byte(name)))            // want `unless the text is often on a stack`
	show(re.MatchString(string(kept.body))) // want `use re.Match\(kept.body\) \(`
	for _, text := range byName {
		show(re.Match([]byte(text))) // want `use re.MatchString\(text\) \(`
	}
	if key := "k" + name; len(key) > 20 {
		show(re.Match([]byte(key)))
	}
}

// The decoder holds the only copy of a string whose buffer may be reused.
func decoders(header map[string]string, v any) *json.Decoder {
	json.NewDecoder(bytes.NewReader([]byte(header["a"]))).Decode(v) // want `use strings.NewReader\(header\["a"\]\) \(`
	return json.NewDecoder(bytes.NewReader([]byte(header["b"])))    // want `unless the string shares a buffer`
}

// A caller that inlines this keeps the bytes on its stack.
func digitsOf(n int) []byte { return []byte(strconv.Itoa(n)) }
