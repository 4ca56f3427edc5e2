// Package linefile reads the text files that teams commit and git merges: a line with the format's
// version, then one entry a line.
package linefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Format is one kind of file, in the version that this release reads.
type Format struct {
	Name      string // in errors: "heat file"
	Signature string // the first line, up to the version: "perflint heat"
	Version   string
}

// Header returns the first line of a file.
func (f Format) Header() string { return f.Signature + " " + f.Version + "\n" }

// Parse calls entry for each line of the named file that is no header, comment or blank. It stops at
// the first error, and adds the line's number to it.
func (f Format) Parse(name string, content []byte, entry func(line string) error) error {
	versioned, number := false, 0
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		number++
		line = strings.TrimSpace(line)
		var err error
		switch {
		case strings.Contains(line, "\x00") || !utf8.ValidString(line):
			err = errors.New("not UTF-8 text; save the file as UTF-8")
		case strings.Contains(line, "\r"):
			err = errors.New("lines end in CR alone; save the file with LF or CRLF")
		case line == "" || line[0] == '#':
		case isConflictMarker(line):
			err = errors.New("unresolved merge conflict; delete the markers and keep the entries of both sides")
		case strings.Contains(line, "\x1b"):
			err = errors.New("the line holds a terminal's escape code")
		case !versioned || f.isHeader(line): // it repeats where two files were joined
			versioned, err = true, f.checkVersion(line)
		default:
			err = entry(line)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if !versioned && number > 0 {
		return fmt.Errorf("%s:1: %w", name, f.checkVersion(""))
	}
	return nil
}

func isConflictMarker(line string) bool {
	return slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, line[:min(len(line), 7)])
}

func (f Format) isHeader(line string) bool {
	version, ok := strings.CutPrefix(line, f.Signature)
	return ok && len(strings.Fields(version)) == 1
}

func (f Format) checkVersion(line string) error {
	found, ok := strings.CutPrefix(strings.Join(strings.Fields(line), " "), f.Signature+" ")
	switch {
	case !ok:
		return fmt.Errorf("not a %s: want %q as the first line", f.Name, strings.TrimSpace(f.Header()))
	case found != f.Version:
		return fmt.Errorf("%s format %.20q is unknown; this perflint reads %s, so a newer one may be needed", f.Name, found, f.Version)
	}
	return nil
}
