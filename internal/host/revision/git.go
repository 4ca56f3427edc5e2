package revision

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A repository runs git's plumbing commands. Unlike git diff and git status, they never refresh
// the index.
type repository struct {
	dir  string // where git runs
	root string // of the work tree, without symbolic links

	// The go command keeps the links in the working directory's name. linked and actual are the
	// highest folder for which that makes a difference, with links and without.
	linked, actual string
}

func openRepository(ctx context.Context, dir string) (*repository, error) {
	linked, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r := &repository{dir: linked, linked: linked}
	root, err := r.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r.root = filepath.FromSlash(root)
	if r.actual, err = filepath.EvalSymlinks(linked); err != nil {
		return nil, err
	}
	for r.actual != r.root && r.linked != filepath.Dir(r.linked) {
		if parent, _ := filepath.EvalSymlinks(filepath.Dir(r.linked)); parent != filepath.Dir(r.actual) {
			break
		}
		r.linked, r.actual = filepath.Dir(r.linked), filepath.Dir(r.actual)
	}
	return r, nil
}

// absolute turns a path as git prints it into the name that the go command uses.
func (r *repository) absolute(path string) string {
	name := filepath.Join(r.root, path)
	if rel, err := filepath.Rel(r.actual, name); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(r.linked, rel)
	}
	return name
}

// holds reports whether dir is in the work tree under a name that absolute gives.
func (r *repository) holds(dir string) bool {
	actual, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return false
	}
	rel, err := filepath.Rel(r.root, actual)
	return err == nil && filepath.IsLocal(rel) && r.absolute(rel) == dir
}

func (r *repository) git(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = r.dir, strings.NewReader(stdin)
	if os.Getenv("GIT_WORK_TREE") == "" {
		// A linked worktree's hook sets GIT_DIR alone, and git then takes any folder for the root.
		cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_DIR=") })
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

func (r *repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, "", args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func (r *repository) fields(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, "", args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// commit returns the name of the commit that rev stands for.
func (r *repository) commit(ctx context.Context, rev string) (string, error) {
	// In two steps, because the pattern of ":/text" would take a suffix for its own.
	verify := func(rev string) (string, error) {
		return r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev)
	}
	if object, err := verify(rev); err == nil && !strings.HasPrefix(object, "^") {
		if name, err := verify(object + "^{commit}"); err == nil {
			return name, nil
		}
	}
	if strings.Contains(rev, "..") && !strings.Contains(rev, "/..") {
		return "", errors.New("want one revision, not a range; git merge-base prints where two branches part")
	}
	if shallow, _ := r.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", errors.New("this shallow clone lacks the revision; fetch it, or run git fetch --unshallow (fetch-depth: 0 in actions/checkout)")
	}
	return "", errors.New("unknown revision")
}

// A change is one file's difference between a commit and the work tree.
type change struct {
	before, after string // absolute names; empty where there is no such file
	blob          string // the content before
}

// changes lists the regular files that differ from commit, untracked ones included. It may list
// a file that was only touched.
func (r *repository) changes(ctx context.Context, commit string) ([]change, error) {
	fields, err := r.fields(ctx, "diff-index", "-z", "--find-renames", "--ignore-submodules", commit, "--")
	if err != nil {
		return nil, err
	}
	var changes []change
	for len(fields) >= 2 {
		// ":MODE MODE BLOB BLOB STATUS", then a path, or two for a rename
		header := strings.Fields(fields[0])
		c := change{before: r.absolute(fields[1]), after: r.absolute(fields[1]), blob: header[2]}
		fields = fields[2:]
		switch status := header[4][0]; {
		case status == 'R':
			c.after, fields = r.absolute(fields[0]), fields[1:]
		case status == 'D':
			c.after = ""
		case header[0] == ":000000":
			c.before = ""
		}
		if header[0] != ":120000" { // a link's blob is the name of its target
			changes = append(changes, c)
		}
	}
	untracked, err := r.fields(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--", ":/")
	for _, path := range untracked {
		changes = append(changes, change{after: r.absolute(path)})
	}
	return changes, err
}

// contents returns the contents of blobs, in their order.
func (r *repository) contents(ctx context.Context, blobs []string) ([][]byte, error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	out, err := r.git(ctx, strings.Join(blobs, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	in := bufio.NewReader(bytes.NewReader(out))
	contents := make([][]byte, len(blobs))
	for i, blob := range blobs {
		var size int
		if _, err := fmt.Fscanln(in, &size); err != nil {
			return nil, fmt.Errorf("the repository lacks object %s", blob)
		}
		content := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(in, content); err != nil {
			return nil, err
		}
		contents[i] = content[:size]
	}
	return contents, nil
}
