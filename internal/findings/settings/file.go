package settings

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/perflint/perflint/internal/support/filecache"
)

var settingsFiles = filecache.New(1<<20, parseFile)

// The parser needs memory in the square of a key's depth: gigabytes for a file of 20 kB.
const maxNesting = 500

var textAndComments = regexp.MustCompile(`"(\\.|[^"\\\n])*"|'[^'\n]*'|#.*`)

// A file is a checked perflint.toml.
type file struct{ changes []change }

// parseFile returns the fault on the earliest line, or a format that is too new, which explains
// all other faults.
func parseFile(name string, content []byte) (*file, error) {
	if code := textAndComments.ReplaceAllString(string(content), ""); strings.Count(code, ".")+strings.Count(code, "{") > maxNesting {
		return nil, fmt.Errorf("%s: more than %d nested keys; %s has two levels", name, maxNesting, FileName)
	}
	var top map[string]toml.Primitive
	meta, err := toml.Decode(string(content), &top)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", name, syntax.Position.Line, syntax.Message)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	values := flatten(&meta, top)
	order := []string{"version"}
	for _, key := range meta.Keys() {
		order = append(order, strings.Join(key[:min(len(key), 2)], "."))
	}
	result := new(file)
	for _, key := range append(order, slices.Sorted(maps.Keys(values))...) {
		value, ok := values[key]
		if !ok {
			continue
		}
		delete(values, key)
		var fault error
		// The library knows the line of a key only for an error that an Unmarshaler returns.
		visit := visitor(func(value any) error {
			var c change
			c, fault = parseKey(key, value)
			result.changes = append(result.changes, c)
			return fault
		})
		if located, ok := errors.AsType[toml.ParseError](meta.PrimitiveDecode(value, &visit)); ok {
			return nil, fmt.Errorf("%s:%d: %w", name, lineOf(fault, content, located.Position.Line, key), fault)
		}
	}
	return result, nil
}

// flatten names the values in tables as TABLE.KEY.
func flatten(meta *toml.MetaData, top map[string]toml.Primitive) map[string]toml.Primitive {
	values := map[string]toml.Primitive{}
	for name, value := range top {
		var table map[string]toml.Primitive
		decoded := keys[name] == nil && meta.PrimitiveDecode(value, &table) == nil && table != nil
		unknownAndEmpty := len(table) == 0 && !isTable(name) // it has no key to report, so it stands for itself
		if !decoded || unknownAndEmpty {
			values[name] = value
			continue
		}
		for leaf, value := range table {
			values[name+"."+leaf] = value
		}
	}
	return values
}

func isTable(name string) bool {
	for key := range keys {
		if strings.HasPrefix(key, name+".") {
			return true
		}
	}
	return false
}

type visitor func(value any) error

func (v *visitor) UnmarshalTOML(value any) error { return (*v)(value) }

// lineOf refines the line of a key to that of the list element at fault. The library has no line
// for a table that only a dotted key implies.
func lineOf(fault error, content []byte, keyLine int, key string) int {
	var text string
	if bad, ok := errors.AsType[elementError](fault); ok {
		text = `"` + bad.element + `"`
	} else if keyLine == 0 {
		text = key[strings.LastIndex(key, ".")+1:]
	}
	number := 0
	for line := range strings.Lines(strings.ReplaceAll(string(content), "'", `"`)) {
		code, _, _ := strings.Cut(line, "#")
		if number++; number >= keyLine && strings.Contains(code, text) {
			return number
		}
	}
	return max(keyLine, 1)
}
