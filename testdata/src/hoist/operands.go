package hoist

import (
	"bytes"
	"path"
)

func patched(buf *bytes.Buffer) (string, string) {
	before := buf.String()
	buf.Bytes()[0] = '#'
	return before, buf.String()
}

func masked(b []byte, show func(string)) {
	var buf bytes.Buffer
	buf.Write(b)
	content := buf.Bytes()
	for i := range content {
		content[i] = '*'
		show(buf.String())
	}
}

func setByInit(sub string, visit func(string) bool) {
	root := "."
	for root = "/srv"; ; {
		dir := path.Join(root, sub) // want `hoist/invariant`
		if !visit(dir) {
			return
		}
	}
}
