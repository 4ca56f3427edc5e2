package model

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
)

// summarizeExternal describes a function that is written in assembly or linked from elsewhere.
func (m *Model) summarizeExternal(f *Function, decl *ast.FuncDecl) {
	f.solved = true
	to := flow.Heap
	if inline.HasPragma(decl, "noescape") {
		to = flow.Written
	}
	f.summary.Leaks = m.leakAll(f.Object, to)
	if !m.allocatesNothing(f.Object) {
		f.summary.First = unknownCode(f.summary.Name)
	}
	f.knowAllocator()
}

// leakAll lets every pointer that fn is given reach a cell.
func (m *Model) leakAll(fn *types.Func, to flow.ID) (leaks []flow.Leak) {
	sig := fn.Signature()
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	for i, param := range params {
		if m.Layout.Shape(param.Type()).Pointers {
			leaks = append(leaks, flow.Leak{Param: i, To: to})
		}
	}
	return leaks
}

// The runtime's allocator, collector and scheduler are a third of all the code that a small program's
// calls lead to, and tell little but that they may allocate. These are the ways into them.
var housekeepers = strings.Fields(`mallocgc persistentalloc fixalloc.alloc
	GC gcStart wbBufFlush mspan.ensureSwept scanblock scanObject gcScanCleanup runFinalizers runCleanups
	gopark goexit1 stopTheWorld stopTheWorldGC startTheWorld startTheWorldGC
	throw fatal fatalpanic traceback tracebackothers`)

func isHousekeeping(fn *types.Func) bool {
	return fn.Pkg() != nil && fn.Pkg().Path() == "runtime" && slices.Contains(housekeepers, strings.TrimPrefix(QualifiedName(fn), "runtime."))
}

// housekeeping returns what callers know of such a function, whose body they do not look into.
func (m *Model) housekeeping(fn *types.Func) *flow.Func {
	f := &Function{Object: fn, summary: flow.Func{Name: QualifiedName(fn), Cost: inline.Never, Leaks: m.leakAll(fn, flow.Heap)}}
	f.summary.First = unknownCode(f.summary.Name)
	f.knowAllocator()
	return &f.summary
}

func unknownCode(name string) *flow.Alloc {
	return &flow.Alloc{Kind: flow.External, Condition: flow.UnknownCode, When: flow.When{Always: true}, Label: name}
}

// knowAllocator corrects the summary of a function by which the standard library gets heap memory.
func (f *Function) knowAllocator() {
	if f.Object == nil || f.Object.Signature().Recv() != nil {
		return
	}
	alloc := flow.Alloc{Kind: flow.Literal, Sure: true, When: flow.When{Always: true}, Label: "memory from the runtime"}
	switch path, name := f.Object.Pkg().Path(), f.Object.Name(); {
	case path == "reflect" && strings.HasPrefix(name, "mapassign") && f.Graph == nil:
		alloc.Kind, alloc.Sure, alloc.Condition, alloc.Label = flow.Insertion, false, flow.NoRoom, "room in a map"
	case !slices.Contains(allocators[path], name):
		return
	}
	f.summary.First, f.summary.Sites = new(alloc), 1
	if alloc.Sure {
		f.summary.Usual = 1
	}
}

// knowSetUp makes all of a function cold, if the standard library runs it only once, or once for each
// processor and garbage collection.
func (f *Function) knowSetUp() {
	s := &f.summary
	if f.Object == nil || !slices.Contains(setUp[f.Object.Pkg().Path()], s.Name) {
		return
	}
	if s.Sites, s.Usual, s.WarmCallbacks = 0, 0, 0; s.First != nil {
		s.First.Cold, s.First.Always, s.First.Sure, s.First.Condition = true, false, false, flow.Branch
	}
}

var setUp = map[string][]string{
	"internal/sync": {"sync.HashTrieMap.initSlow"},
	"sync":          {"sync.Once.doSlow", "sync.Pool.pinSlow", "sync.poolChain.pushHead"},
}

var allocators = map[string][]string{
	"internal/bytealg":     {"MakeNoZero"},
	"internal/reflectlite": {"unsafe_New"},
	"iter":                 {"newcoro"},
	"maps":                 {"clone"},
	"reflect":              {"unsafe_New", "unsafe_NewArray", "makechan", "makemap", "growslice"},
	"runtime":              {"mallocgc"},
	"time":                 {"newTimer"},
}

// allocatesNothing reports whether a function without a body is known to allocate nothing, beyond
// the runtime's own housekeeping.
func (m *Model) allocatesNothing(fn *types.Func) bool {
	path, sig := fn.Pkg().Path(), fn.Signature()
	if inline.Intrinsic(fn) || slices.Contains(freeFunctions[path], fn.Name()) {
		return true
	}
	under := func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") }
	if !slices.ContainsFunc(lowLevel, under) || path == "syscall" && fn.Name() == "runtimeSetenv" {
		return false
	}
	for result := range sig.Results().Variables() {
		if m.Layout.Shape(result.Type()).Pointers {
			return false // it may return new memory
		}
	}
	for param := range sig.Params().Variables() {
		if is.A[*types.Signature](param.Type().Underlying()) {
			return false // it may call any code
		}
	}
	return true
}

// lowLevel lists the trees of packages whose functions without a body compute, lock or make system calls.
var lowLevel = strings.Fields(`crypto hash math sync syscall unique vendor/golang.org/x golang.org/x/crypto golang.org/x/sys
	internal/abi internal/bytealg internal/chacha8rand internal/cpu internal/poll internal/runtime internal/sync internal/syscall`)

var freeFunctions = map[string][]string{
	"internal/reflectlite": strings.Fields("chanlen maplen resolveNameOff resolveTypeOff typedmemmove"),
	"reflect": strings.Fields(`chancap chanclose chanlen chanrecv chansend0 getStaticuint64s mapaccess mapaccess_faststr mapclear
		mapdelete mapdelete_faststr maplen memmove resolveNameOff resolveTextOff resolveTypeOff typedarrayclear typedmemclr
		typedmemclrpartial typedmemmove typedslicecopy typehash unsafeslice verifyNotInHeapPtr`),
	"runtime":     strings.Fields("getg memclrNoHeapPointers memequal memhash memmove nanotime1 procyield"),
	"sync/atomic": strings.Fields("SwapPointer"),
	"time":        strings.Fields("now runtimeIsBubbled runtimeNano runtimeNow stopTimer"),
}
