package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/code/model/target"
)

// A toolchain is the go command as it is configured in one folder.
type toolchain struct {
	store   *store
	dir     string
	environ []string
	tags    string
	vars    map[string]string
	overlay map[string][]byte
	removed []string // by an overlay in GOFLAGS

	standalone bool // it has left a workspace
}

func newToolchain(ctx context.Context, store *store, req *Request, dir string) (*toolchain, error) {
	// With PWD set, the go command keeps the user's spelling of a symlinked folder.
	t := &toolchain{store: store, dir: dir, environ: slices.Concat(os.Environ(), req.Env, []string{"PWD=" + dir}), tags: req.Tags}
	if err := t.readVars(ctx); err != nil {
		return nil, err
	}
	if err := Supports(runtime.Version(), t.vars["GOVERSION"]); err != nil {
		return nil, err
	}
	target.UseToolchain(t.vars["GOVERSION"])
	t.overlay = map[string][]byte{}
	if err := t.readOverlayFlag(); err != nil {
		return nil, fmt.Errorf("-overlay in GOFLAGS: %w", err)
	}
	for name, content := range req.Overlay {
		if !t.frozen(name) && !within(t.vars["GOMODCACHE"], name) { // the go command refuses the latter
			t.overlay[name] = content
		}
	}
	return t, nil
}

// cgoConfig covers what decides the output of cgo. The go command takes its flags from the
// environment, the user's settings or those of the release.
func (r *run) cgoConfig() Hash {
	flags := slices.DeleteFunc(slices.Clone(r.tool.environ), func(entry string) bool {
		return !strings.HasPrefix(entry, "CGO_") && !strings.HasPrefix(entry, "PKG_CONFIG")
	})
	user, release := r.tool.vars["GOENV"], filepath.Join(r.tool.vars["GOROOT"], "go.env")
	return keyOf(r.tool.vars, r.tool.tags, flags, r.sources.file(user).content, r.sources.file(release).content)
}

// leaveWorkspace makes the go command see the module in t.dir on its own.
func (t *toolchain) leaveWorkspace(ctx context.Context) error {
	t.environ, t.standalone = append(t.environ, "GOWORK=off"), true
	return t.readVars(ctx)
}

// Supports fails if a binary built by one Go release cannot read the library of another.
func Supports(binary, toolchain string) error {
	built, wanted := Language(binary), Language(toolchain)
	if built == "" || version.Compare(built, wanted) >= 0 {
		return nil
	}
	return fmt.Errorf("this binary was built with %s, which cannot read the code of the %s toolchain in use; "+
		"rebuild it with %[2]s or later: run \"go install ./cmd/...\" in perflint's source", built, wanted)
}

// Language turns a release, such as "go1.26.8 X:jsonv2" or "devel go1.28-abc", into "go1.26".
func Language(release string) string {
	release, _, _ = strings.Cut(strings.TrimPrefix(release, "devel "), " ")
	return version.Lang(release)
}

// frozen reports whether a folder is part of a Go release or of a downloaded module, so that its
// name stands for its content.
func (t *toolchain) frozen(dir string) bool {
	if within(t.library(), dir) {
		return !strings.Contains(t.vars["GOVERSION"], "devel") && !within(t.library(), t.vars["GOMOD"])
	}
	return within(t.vars["GOMODCACHE"], dir)
}

// installed reports whether a folder is in the library or the module cache, even if one works there.
func (t *toolchain) installed(dir string) bool {
	return within(t.library(), dir) || within(t.vars["GOMODCACHE"], dir)
}

func (t *toolchain) library() string { return filepath.Join(t.vars["GOROOT"], "src") }

// flag returns the value that GOFLAGS gives a flag.
func (t *toolchain) flag(name string) (value string) {
	for field := range strings.FieldsSeq(t.vars["GOFLAGS"]) {
		if v, ok := strings.CutPrefix(strings.TrimLeft(field, `-"'`), name+"="); ok {
			value = strings.TrimRight(v, `"'`)
		}
	}
	return value
}

// An overlayFile is the argument of go's -overlay flag.
type overlayFile struct{ Replace map[string]string }

func (t *toolchain) readOverlayFlag() error {
	if t.flag("overlay") == "" {
		return nil
	}
	data, err := os.ReadFile(absolute(t.dir, t.flag("overlay")))
	if err != nil {
		return err
	}
	var file overlayFile
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	for name, replacement := range file.Replace {
		name = absolute(t.dir, name)
		if replacement == "" {
			t.removed = append(t.removed, name)
		} else if t.overlay[name], err = os.ReadFile(absolute(t.dir, replacement)); err != nil {
			return err
		}
	}
	return nil
}

// writeOverlay saves the overlay in dir and returns the argument for -overlay.
func (t *toolchain) writeOverlay(dir string) (string, error) {
	file := overlayFile{map[string]string{}}
	for _, name := range t.removed {
		file.Replace[name] = ""
	}
	for i, name := range slices.Sorted(maps.Keys(t.overlay)) {
		file.Replace[name] = filepath.Join(dir, strconv.Itoa(i)+"-"+filepath.Base(name))
		if err := os.WriteFile(file.Replace[name], t.overlay[name], 0o600); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(file)
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return name, os.WriteFile(name, data, 0o600)
}

// list runs go list with the request's tags and overlay.
func (t *toolchain) list(ctx context.Context, flags, patterns []string) (stdout []byte, warnings string, err error) {
	args := append([]string{"list", "-pgo=off"}, flags...) // profiles would only multiply the packages
	if t.tags != "" {
		args = append(args, "-tags="+t.tags)
	}
	if len(t.overlay) > 0 {
		dir, err := os.MkdirTemp("", "perflint-overlay-")
		if err != nil {
			return nil, "", err
		}
		defer os.RemoveAll(dir)
		name, err := t.writeOverlay(dir)
		if err != nil {
			return nil, "", err
		}
		args = append(args, "-overlay="+name)
	}
	return t.run(ctx, slices.Concat(args, []string{"--"}, patterns))
}

func (t *toolchain) run(ctx context.Context, args []string) (stdout []byte, warnings string, err error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = t.dir, t.environ, &stderr
	cmd.Env = append([]string{"GOGC=400"}, cmd.Env...) // unless the user has set it: it spares go list a quarter of its time
	stdout, err = cmd.Output()
	warnings = strings.TrimSpace(stderr.String())
	switch {
	case errors.Is(err, exec.ErrNotFound):
		err = errors.New("the go command is not on PATH; it is needed to find packages")
	case err != nil && warnings != "":
		err = errors.New(warnings)
	case err != nil:
		err = fmt.Errorf("go %s: %w", args[0], err)
	}
	return stdout, warnings, err
}
