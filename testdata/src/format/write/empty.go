package main

import (
	"bytes"
	"strconv"
)

func mostlyEmpty(buf *bytes.Buffer, names []string, indent, note string) {
	for i, name := range names {
		buf.WriteString(indent + name)              // want `unless all parts but one are often empty`
		buf.WriteString(strconv.Itoa(i) + note)     // want `unless all parts but one are often empty`
		buf.WriteString(indent + name + ":" + note) // want `unless all parts but one are often empty`
	}
}
