package fix

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/perflint/perflint/internal/support/atomicfile"
)

// WriteDiff writes the changes as a unified diff, with multichecker's headers.
func (p *Plan) WriteDiff(w io.Writer) error {
	for _, c := range p.Changes {
		_, unified, _ := bytes.Cut(diff.Diff(c.Name+" (old)", c.Old, c.Name+" (new)", c.New), []byte("\n"))
		if _, err := w.Write(unified); err != nil {
			return err
		}
	}
	return nil
}

// Write makes the changes. A file that has changed meanwhile or cannot be written stays as it is,
// along with those that a fix ties to it, and the others are still written.
func (p *Plan) Write() (problems []error) {
	var keys []string
	groups := map[string][]Change{}
	for _, c := range p.Changes {
		key := c.Name
		if dir := filepath.Dir(c.Name); p.linked[dir] {
			key = dir
		}
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], c)
	}
	for _, key := range keys {
		if err := writeTogether(groups[key]); err != nil {
			problems = append(problems, err)
			for _, c := range groups[key] {
				p.Unwritten[c.Name] = true
			}
		}
	}
	return problems
}

// writeTogether does all that is slow or likely to fail before it replaces the first file.
func writeTogether(changes []Change) error {
	var drafts []*atomicfile.Draft
	for _, c := range changes {
		draft, err := atomicfile.NewDraft(c.Name, c.New)
		if err != nil {
			return fmt.Errorf("%w; the file is left as it is", err)
		}
		defer draft.Discard()
		drafts = append(drafts, draft)
	}
	for _, c := range changes {
		if now, err := os.ReadFile(c.Name); err != nil || !bytes.Equal(now, c.Old) {
			return errors.Join(changedMeanwhile(c.Name), err)
		}
	}
	for _, draft := range drafts {
		if err := draft.Commit(); err != nil {
			return err
		}
	}
	return nil
}
