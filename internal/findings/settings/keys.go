package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/nearest"
)

// version is the newest format of the settings file. A released key keeps its meaning for good.
const version = 1

// A change is one checked setting. Relative file names in it start from Settings.Root.
type change func(*Settings)

// keys checks the value of each key, as TOML, YAML or a flag delivers it.
var keys = map[string]func(value any) (change, error){
	"version":       key(asVersion, func(*Settings, int64) {}),
	"hot":           key(asMode, func(s *Settings, mode Mode) { s.Hot = mode }),
	"disable":       key(listOf(asRule), func(s *Settings, names []string) { s.disabled = names }),
	"exclude":       key(listOf(asGlob), func(s *Settings, globs []string) { s.exclude = globs }),
	"baseline":      key(asString, func(s *Settings, file string) { s.Baseline = join(s.Root, file) }),
	"copies.size":   key(asSize, func(s *Settings, size int64) { s.CopySize = size }),
	"prealloc.room": key(asSize, func(s *Settings, size int64) { s.Room = size }),
	"heat.file":     key(asString, func(s *Settings, file string) { s.HeatFile = join(s.Root, file) }),
	"heat.hot":      key(listOf(asMark), func(s *Settings, marks []string) { s.hot = marks }),
	"heat.cold":     key(listOf(asMark), func(s *Settings, marks []string) { s.cold = marks }),
	"profile.files": key(listOf(asIs), (*Settings).setProfiles),
	"editor.hints":  key(asBool, func(s *Settings, on bool) { s.Hints = on }),
	"profile.min":   key(asShare, func(s *Settings, share float64) { s.ProfileMin = share }),
}

func key[T any](parse func(any) (T, error), set func(*Settings, T)) func(any) (change, error) {
	return func(value any) (change, error) {
		parsed, err := parse(value)
		return func(s *Settings) { set(s, parsed) }, err
	}
}

// parseKey checks one key and its value.
func parseKey(name string, value any) (change, error) {
	parse, ok := keys[name]
	if !ok {
		return nil, unknownKey(name)
	}
	c, err := parse(value)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

func unknownKey(name string) error {
	if table, leaf, ok := strings.Cut(name, "."); ok && keys[leaf] != nil {
		return fmt.Errorf("unknown key %q; move %q above the [%s] table", name, leaf, table)
	}
	names := slices.Sorted(maps.Keys(keys))
	for _, valid := range names {
		// Edit distance misleads for half of a dotted key, as in "size" or "profiles".
		if table, leaf, ok := strings.Cut(valid, "."); ok && (name == leaf || nearest.Distance(name, table) <= 1) {
			names = []string{valid}
			break
		}
	}
	return unknown("key", name, names)
}

func unknown(kind, name string, valid []string) error {
	return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest.Name(name, valid))
}

func (s *Settings) setProfiles(files []string) {
	s.Profiles = nil
	for _, file := range files {
		s.Profiles = append(s.Profiles, join(s.Root, file))
	}
}

// An elementError is a fault in one string of a list.
type elementError struct {
	element string
	error
}

func listOf(parse func(string) (string, error)) func(any) ([]string, error) {
	return func(value any) ([]string, error) {
		elements, ok := value.([]any)
		if !ok {
			return nil, fmt.Errorf("want a list of strings in square brackets, not %s", describe(value))
		}
		var list []string
		for _, element := range elements {
			text, err := asString(element)
			if err != nil {
				return nil, err
			}
			if text == "" {
				return nil, errors.New("the list holds an empty string")
			}
			parsed, err := parse(text)
			if err != nil {
				return nil, elementError{text, err}
			}
			list = append(list, parsed)
		}
		return list, nil
	}
}

func describe(value any) string {
	switch value := value.(type) {
	case string:
		return strconv.Quote(value)
	case []any, []map[string]any:
		return "a list"
	case map[string]any:
		return "a table"
	case nil:
		return "nothing"
	}
	return fmt.Sprint(value)
}

func asIs(text string) (string, error) { return text, nil }

func asString(value any) (string, error) {
	text, ok := value.(string)
	if !ok {
		return "", fmt.Errorf("want a string, not %s", describe(value))
	}
	return text, nil
}

func asBool(value any) (bool, error) {
	on, ok := value.(bool)
	if !ok {
		return false, fmt.Errorf("want true or false, not %s", describe(value))
	}
	return on, nil
}

func asVersion(value any) (int64, error) {
	n, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("want %d, not %s", version, describe(value))
	}
	if n > version {
		return 0, fmt.Errorf("format %d needs a newer perflint; this one reads format %d", n, version)
	}
	return n, nil
}

func asMode(value any) (Mode, error) {
	modes := []string{string(Auto), string(Warm), string(All)}
	text, ok := value.(string)
	if !ok || text == "" {
		return "", fmt.Errorf(`want "auto", "warm" or "all", not %s`, describe(value))
	}
	if !slices.Contains(modes, text) {
		return "", fmt.Errorf(`want "auto", "warm" or "all", not %q; did you mean %q?`, text, nearest.Name(text, modes))
	}
	return Mode(text), nil
}

func asSize(value any) (int64, error) {
	size, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	if err != nil || size < 1 {
		return 0, fmt.Errorf("want a positive whole number of bytes, not %s", describe(value))
	}
	return size, nil
}

// asShare reads a percentage, with or without its sign.
func asShare(value any) (float64, error) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(fmt.Sprint(value), "%"), 64)
	if err != nil || !(0 <= percent && percent <= 100) {
		return 0, fmt.Errorf("want a percentage from 0 to 100, not %s", describe(value))
	}
	return percent / 100, nil
}

func asRule(name string) (string, error) {
	var valid []string
	for _, rule := range finding.Rules() {
		if rule.Matches(name) {
			return name, nil
		}
		valid = append(valid, rule.Check(), string(rule))
	}
	if i := slices.IndexFunc(valid, func(v string) bool { return strings.HasSuffix(v, "/"+name) }); i >= 0 {
		valid = valid[i : i+1]
	}
	return "", unknown("check or rule", name, valid)
}

// asGlob turns a pattern that works as in .gitignore into one for doublestar.
func asGlob(pattern string) (string, error) {
	switch {
	case strings.Contains(pattern, `\`):
		return "", fmt.Errorf("pattern %q must separate folders with /", pattern)
	case strings.HasPrefix(pattern, "!"):
		return "", fmt.Errorf("pattern %q: ! is not supported", pattern)
	case !doublestar.ValidatePattern(pattern):
		return "", fmt.Errorf("malformed pattern %q", pattern)
	}
	if tree, ok := strings.CutSuffix(pattern, "/..."); ok {
		pattern = tree + "/**"
	}
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	// A final /** also matches nothing, so this covers both a file and all that a folder holds.
	return strings.TrimSuffix(pattern, "/**") + "/**", nil
}
