// Package atomicfile replaces files so that each is wholly old or wholly new, whatever happens.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces or creates the named file.
func Write(name string, content []byte) error {
	draft, err := NewDraft(name, content)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

// A Draft is new content that is safely on disk, beside the file that it is to replace.
type Draft struct{ temporary, target string }

// NewDraft prepares to replace or create the named file. The file will keep its mode and, where
// the process may give it, its owner. A symbolic link will stay a link to it.
func NewDraft(name string, content []byte) (*Draft, error) {
	target, old, err := follow(name)
	if err != nil {
		return nil, err
	}
	// The leading dot hides from the go command what a killed process leaves behind.
	d := &Draft{filepath.Join(filepath.Dir(target), ".perflint-"+rand.Text()), target}
	file, err := os.OpenFile(d.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		err = errors.Join(fill(file, content, old), file.Close())
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // the temporary name would only confuse
	}
	if err != nil {
		d.Discard()
		return nil, &fs.PathError{Op: "write", Path: name, Err: err}
	}
	return d, nil
}

// follow returns the file that name leads to. Its description is nil if it does not exist yet.
func follow(name string) (string, fs.FileInfo, error) {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return name, nil, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return "", nil, err
	}
	if !info.Mode().IsRegular() {
		return "", nil, fmt.Errorf("%s is not a regular file", name)
	}
	if info.Mode()&0o222 == 0 { // a rename would not ask
		return "", nil, fmt.Errorf("%s is read-only", name)
	}
	target, err := filepath.EvalSymlinks(name)
	return target, info, err
}

func fill(file *os.File, content []byte, old fs.FileInfo) error {
	if old != nil {
		keepOwner(file, old)
		if err := file.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.Sync()
}

// Commit puts the draft in the file's place.
func (d *Draft) Commit() error { return os.Rename(d.temporary, d.target) }

// Discard removes a draft that was not committed.
func (d *Draft) Discard() { os.Remove(d.temporary) }
