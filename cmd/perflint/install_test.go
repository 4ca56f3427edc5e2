package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/perflint/perflint/internal/testing/testenv"
)

const (
	modulePath  = "github.com/perflint/perflint"
	commandPath = modulePath + "/cmd/perflint"
	release     = "v0.1.0"

	costly = `package m

func Join(words []string) string {
	s := ""
	for _, word := range words {
		s += word
	}
	return s
}
`
	costlyRule = "(format/concat)"
)

func TestInstallFromModuleZip(t *testing.T) {
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: release}, testenv.Root(t)); err != nil {
		t.Fatal(err)
	}
	goMod, err := os.ReadFile(filepath.Join(testenv.Root(t), "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	proxy := writeFiles(t, t.TempDir(), map[string]string{
		modulePath + "/@v/list":                 release + "\n",
		modulePath + "/@v/" + release + ".info": `{"Version":"` + release + `"}`,
		modulePath + "/@v/" + release + ".mod":  string(goMod),
		modulePath + "/@v/" + release + ".zip":  archive.String(),
	})
	isolateGo(t, proxy)
	user := newUserModule(t)
	checkInstall(t, user)

	testenv.Run(t, user, "go", "get", "-tool", commandPath+"@"+release)
	expectFinding(t, user, "go", "tool", "perflint", "./...")
}

func TestInstallFromGit(t *testing.T) {
	url := publish(t)
	isolateGo(t)
	t.Setenv("GONOPROXY", modulePath)
	testenv.Run(t, ".", "git", "config", "--global", "url."+url+".insteadOf", "https://"+modulePath)
	checkInstall(t, newUserModule(t))
}

func checkInstall(t *testing.T, user string) {
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	testenv.Run(t, user, "go", "install", commandPath+"@"+release)
	program := filepath.Join(bin, "perflint")
	if got := testenv.Run(t, user, program, "-version"); !strings.HasPrefix(got, "perflint "+release+" ") {
		t.Errorf("-version prints %q", got)
	}
	expectFinding(t, user, program, "./...")
}

// isolateGo gives the go command an empty module cache. It gets our dependencies from the usual
// one, so nothing is downloaded, and -trimpath lets it reuse what an earlier test compiled.
func isolateGo(t *testing.T, proxies ...string) {
	testenv.Run(t, testenv.Root(t), "go", "mod", "download")
	usual := strings.TrimSpace(testenv.Run(t, ".", "go", "env", "GOMODCACHE"))
	var urls []string
	for _, dir := range append(proxies, filepath.Join(usual, "cache", "download")) {
		urls = append(urls, fileURL(dir))
	}
	t.Setenv("GOPROXY", strings.Join(urls, ","))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw -trimpath")
}

// isolateGit makes git run without the user's configuration, and reach only local files.
func isolateGit(t *testing.T) {
	testenv.Host(t, "git")
	home := writeFiles(t, t.TempDir(), map[string]string{"config": "[user]\nname = test\nemail = test@example.com\n"})
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
}

// publish commits the checkout, as it is now, to a new repository and returns its URL.
func publish(t *testing.T) string {
	isolateGit(t)
	repository, root := t.TempDir(), testenv.Root(t)
	testenv.Run(t, repository, "git", "init", "--bare")
	for _, args := range [][]string{{"add", "."}, {"commit", "-m", "Publish"}, {"tag", release}} {
		testenv.Run(t, root, "git", append([]string{"--git-dir=" + repository, "--work-tree=" + root}, args...)...)
	}
	return fileURL(repository)
}

func fileURL(path string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/") }

func newUserModule(t *testing.T) string {
	t.Setenv("PERFLINT_CACHE", t.TempDir())
	return writeFiles(t, t.TempDir(), map[string]string{"go.mod": "module example.com/m\n\ngo 1.26.0\n", "join.go": costly})
}

func writeFiles(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o777)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// expectFailure runs a program that must fail, and returns all its output.
func expectFailure(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		t.Fatalf("%s: got %v, want a failure\n%s", cmd, err, out)
	}
	return string(out)
}

func expectFinding(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	if out := expectFailure(t, dir, program, args...); !strings.Contains(out, costlyRule) {
		t.Errorf("no finding in:\n%s", out)
	}
}
