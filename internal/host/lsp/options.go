package lsp

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// buildOptions are the editor's settings that decide which files make up a package.
type buildOptions struct {
	Tags string
	Env  []string
}

// with returns b updated by an object of gopls's settings. gopls reads a key by its last part, so
// "build.env" is "env".
func (b buildOptions) with(options json.RawMessage) buildOptions {
	object, _ := decode[map[string]json.RawMessage](options)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch key[strings.LastIndexByte(key, '.')+1:] {
		case "buildFlags":
			flags, _ := decode[[]string](object[key])
			b.Tags = tagsIn(flags)
		case "env":
			env, _ := decode[map[string]any](object[key])
			b.Env = environment(env)
		}
	}
	return b
}

func tagsIn(flags []string) (tags string) {
	for i, flag := range flags {
		switch name, value, joined := cutFlag(flag); {
		case name != "tags":
		case joined:
			tags = value
		case i+1 < len(flags):
			tags = flags[i+1]
		}
	}
	return tags
}

// cutFlag splits -name=value or --name. The name is empty if arg is no flag.
func cutFlag(arg string) (name, value string, joined bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimLeft(arg, "-"), "=")
}

func environment(values map[string]any) []string {
	env := make([]string, 0, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, isString := values[name].(string)
		if !isString {
			value = string(encode(values[name])) // "CGO_ENABLED": 0
		}
		env = append(env, name+"="+value)
	}
	return env
}
