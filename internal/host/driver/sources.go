package driver

import (
	"bytes"
	"crypto/sha256"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/host/incremental"
	"github.com/perflint/perflint/internal/support/modtree"
)

// sources is what one run has seen of the file system, through its overlay.
// It keeps hashes, not content, and is safe for concurrent use.
type sources struct {
	overlay map[string][]byte
	unsaved map[string][]string // for each folder, the paths in it that lead to overlaid files
	started time.Time

	files   onceMap[string, fileState]
	folders onceMap[string, folderState]
	marks   onceMap[string, bool]
	known   map[string]*knownFile // by name; see recall
}

// A fileState is zero for a file that cannot be read.
type fileState struct {
	content Hash
	fileTraits
}

// fileTraits follow from the name and content of a file, and take longer to find than its hash.
type fileTraits struct {
	Size      int
	Header    Hash // of the part that go list reads
	Redirects bool // it may have //line directives

	HasDirective, HasBenchmark bool // of a test file: it may
}

func traitsOf(name string, content []byte) fileTraits {
	test := is.TestFileName(name)
	return fileTraits{
		Size: len(content), Header: Sum(header(name, content)), Redirects: incremental.Redirects(content),
		HasDirective: test && directive.MayBeIn(content), HasBenchmark: test && hasBenchmark(content),
	}
}

// A knownFile has the traits of one version of a file.
type knownFile struct {
	Name    string
	Content Hash
	Traits  fileTraits
}

// seen returns the files that s has read.
func (s *sources) seen() (files []knownFile) {
	for _, name := range slices.Sorted(slices.Values(s.files.keys())) {
		state := s.file(name)
		files = append(files, knownFile{name, state.content, state.fileTraits})
	}
	return files
}

// recall spares s the search for the traits of those files that still have the same hash. It must
// not overlap with other calls.
func (s *sources) recall(files []knownFile) {
	s.known = make(map[string]*knownFile, len(files))
	for i := range files {
		s.known[files[i].Name] = &files[i]
	}
}

type folderState struct {
	stamp             Hash // of the names and headers of its source files; zero if it has none
	files, subfolders []string
}

func newSources(overlay map[string][]byte) *sources {
	s := &sources{overlay: overlay, unsaved: map[string][]string{}, started: time.Now()}
	for name := range overlay {
		for dir := filepath.Dir(name); dir != name; name, dir = dir, filepath.Dir(dir) {
			s.unsaved[dir] = append(s.unsaved[dir], name)
		}
	}
	return s
}

func readSource(overlay map[string][]byte, name string) ([]byte, error) {
	return readSourceInto(new(bytes.Buffer), overlay, name)
}

// readSourceInto is readSource with a buffer that the result may lie in.
func readSourceInto(buffer *bytes.Buffer, overlay map[string][]byte, name string) ([]byte, error) {
	if content, ok := overlay[name]; ok {
		return content, nil
	}
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // which spares four system calls
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if buffer.Reset(); buffer.Cap() == 0 {
		if info, err := file.Stat(); err == nil {
			buffer.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	_, err = buffer.ReadFrom(file)
	return buffer.Bytes(), err
}

// buffers hold files while they are hashed.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (s *sources) overlaid(name string) bool {
	_, ok := s.overlay[name]
	return ok
}

func (s *sources) exists(name string) bool {
	return s.marks.get(name, func() bool { return s.overlaid(name) || exists(name) })
}

func (s *sources) file(name string) fileState {
	return s.files.get(name, func() fileState {
		buffer := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(buffer)
		content, err := readSourceInto(buffer, s.overlay, name)
		if err != nil {
			return fileState{}
		}
		hash := Sum(content)
		if known := s.known[name]; known != nil && known.Content == hash {
			return fileState{hash, known.Traits}
		}
		return fileState{hash, traitsOf(name, content)}
	})
}

// header returns a Go file up to the end of its imports, and any other file whole.
func header(name string, content []byte) []byte {
	if filepath.Ext(name) != ".go" || len(content) == 0 {
		return content
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil || is.TestFileName(name) && bytes.Contains(content, []byte("//go:embed")) { // which go list resolves
		return content
	}
	return content[:file.End()-file.FileStart]
}

// sourceExtensions are those of the files that the go command assigns to a package.
var sourceExtensions = strings.Fields(".go .s .S .sx .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .swig .swigcxx .syso")

func (s *sources) folder(dir string) folderState {
	return s.folders.get(dir, func() (state folderState) {
		files, subfolders := s.entries(dir)
		state.files, state.subfolders = files, subfolders
		if len(files) == 0 {
			return state
		}
		h := sha256.New()
		for i, file := range s.filesIn(dir, files) {
			io.WriteString(h, files[i]+"\x00")
			h.Write(file.Header[:])
		}
		state.stamp = Hash(h.Sum(nil))
		return state
	})
}

// filesIn reads a large folder on all cores. Small ones are many, and are read side by side.
func (s *sources) filesIn(dir string, names []string) (files []fileState) {
	const largeFolder = 32
	read := func(name string) fileState { return s.file(filepath.Join(dir, name)) }
	if len(names) >= largeFolder {
		return inParallel(names, read)
	}
	for _, name := range names {
		files = append(files, read(name))
	}
	return files
}

// entries returns the sorted names in dir that the go command heeds.
func (s *sources) entries(dir string) (files, subfolders []string) {
	add := func(name string, isDir bool) {
		switch {
		case modtree.Hidden(name):
		case isDir:
			subfolders = append(subfolders, name)
		case slices.Contains(sourceExtensions, filepath.Ext(name)):
			files = append(files, name)
		}
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be read holds no package
	for _, entry := range entries {
		add(entry.Name(), entry.IsDir())
	}
	for _, name := range s.unsaved[dir] {
		add(filepath.Base(name), !s.overlaid(name))
	}
	slices.Sort(files)
	slices.Sort(subfolders)
	return slices.Compact(files), slices.Compact(subfolders)
}

// settled reports whether all that s has seen was last changed before the run began. If so, a go
// command that ran meanwhile saw the same.
func (s *sources) settled() bool {
	names := slices.Concat(s.files.keys(), s.folders.keys(), s.marks.keys())
	return !slices.ContainsFunc(names, func(name string) bool {
		return !s.overlaid(name) && !changedBy(name).Before(s.started)
	})
}

// changedBy returns the latest time at which name can have been changed or removed.
func changedBy(name string) time.Time {
	info, err := os.Stat(name)
	switch {
	case err != nil && name != filepath.Dir(name):
		return changedBy(filepath.Dir(name))
	case err != nil:
		return time.Now()
	case info.ModTime().Nanosecond()%1e7 == 0: // some file systems round down to two seconds
		return info.ModTime().Add(2 * time.Second)
	}
	return info.ModTime().Add(clockTick)
}

// clockTick bounds how far the clock that stamps files lags behind the real one.
const clockTick = 20 * time.Millisecond
