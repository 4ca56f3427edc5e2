package typefile

import (
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strconv"
)

// A Package is a File that is being read. Until ReadAll it is not safe for concurrent use, and
// neither are those that mention it.
type Package struct {
	Types *types.Package // its scope holds what was read

	file     *File
	text     string // file.Data, for names to share
	open     func(path string) *Package
	mentions []*Package             // nil until they are needed
	opaque   map[string]func(*work) // for each such type, how to define it
}

// Open reads nothing yet. It calls open for each of file.Mentions when that is first needed.
func Open(path string, file *File, open func(path string) *Package) *Package {
	p := &Package{Types: types.NewPackage(path, file.Name), file: file, open: open, mentions: make([]*Package, len(file.Mentions))}
	p.Types.MarkComplete() // or the type checker would refuse it
	return p
}

// Read adds an object to the scope of p, and to their scopes the types that it leads to, each with
// its methods and constants. It reports whether there is an object of that name.
//
// Unless selects is nil, it names the methods that the caller may use. A type that only the signatures
// of the others lead to may be opaque, until it is read in its own right.
func (p *Package) Read(name string, selects func(method string) bool) bool {
	return p.read(name, selects, false)
}

// Identify is like Read, but may leave the type of that name opaque too.
func (p *Package) Identify(name string, selects func(method string) bool) bool {
	return p.read(name, selects, true)
}

func (p *Package) read(name string, selects func(string) bool, shallow bool) bool {
	w := work{selects: selects}
	found := p.lookup(name, &w, shallow) != nil
	w.finish()
	return found
}

// ReadAll adds every object. After that, p no longer changes.
func (p *Package) ReadAll() {
	var w work
	for _, name := range p.file.Objects {
		p.lookup(name, &w, false)
	}
	w.finish()
	imports := make([]*types.Package, len(p.mentions))
	for i := range imports {
		imports[i] = p.mention(i).Types
	}
	p.Types.SetImports(imports)
	p.open = nil // and all that it holds
}

func (p *Package) mention(i int) *Package {
	if p.mentions[i] == nil {
		p.mentions[i] = p.open(p.file.Mentions[i])
	}
	return p.mentions[i]
}

// work is what one Read has put off. A defined type is declared first and defined later, so that
// no cycle meets an object that is half made.
type work struct {
	selects func(method string) bool
	later   []func()
	last    []func() // these look into defined types
}

func (w *work) finish() {
	for i := 0; i < len(w.later); i++ {
		w.later[i]()
	}
	for _, f := range w.last {
		f()
	}
}

// lookup returns an object. If it is shallow, an opaque type will do.
func (p *Package) lookup(name string, w *work, shallow bool) types.Object {
	if obj := p.Types.Scope().Lookup(name); obj != nil {
		if define := p.opaque[name]; define != nil && !shallow {
			delete(p.opaque, name)
			define(w)
		}
		return obj
	}
	i, ok := slices.BinarySearch(p.file.Objects, name)
	if !ok {
		return nil
	}
	if p.text == "" {
		p.text = string(p.file.Data)
	}
	r := &reader{Package: p, work: w, at: int(p.file.Starts[i])}
	obj := r.object(p.file.Objects[i], shallow)
	p.Types.Scope().Insert(obj)
	return obj
}

// A reader reads one object.
type reader struct {
	*Package
	*work
	at         int
	parameters []*types.TypeParam // that are in scope
	shallow    bool               // the types that it names may be opaque
}

func (r *reader) tag() tag {
	r.at++
	return tag(r.text[r.at-1])
}

func (r *reader) number64() int64 {
	n, size := binary.Uvarint(r.file.Data[r.at:])
	r.at += size
	return int64(n)
}

func (r *reader) number() int { return int(r.number64()) }
func (r *reader) flag() bool  { return r.number() != 0 }

func (r *reader) string() string {
	n := r.number()
	r.at += n
	return r.text[r.at-n : r.at]
}

func readList[T any](r *reader, read func() T) []T {
	items := make([]T, r.number())
	for i := range items {
		items[i] = read()
	}
	return items
}

// owner reads the number of a package. It returns nil for the universe.
func (r *reader) owner() *Package {
	switch number := r.number(); number {
	case noPackage:
		return nil
	case ownPackage:
		return r.Package
	default:
		return r.mention(number - firstMention)
	}
}

func (r *reader) name() (*types.Package, string) {
	if owner := r.owner(); owner != nil {
		return owner.Types, r.string()
	}
	return nil, r.string()
}

func (r *reader) object(name string, shallow bool) types.Object {
	switch tag := r.tag(); tag {
	case constTag:
		return types.NewConst(token.NoPos, r.Types, name, r.typ(), r.value())
	case varTag:
		return types.NewVar(token.NoPos, r.Types, name, r.typ())
	case funcTag:
		return types.NewFunc(token.NoPos, r.Types, name, r.function())
	case aliasTag:
		r.declareParameters()
		alias := types.NewAlias(types.NewTypeName(token.NoPos, r.Types, name, nil), r.typ())
		alias.SetTypeParams(r.parameters)
		r.later = append(r.later, r.constraints)
		return alias.Obj()
	case definedTag:
		if r.declareParameters(); shallow && len(r.parameters) == 0 {
			return r.postpone(Opaque(r.Types, name))
		}
		named := types.NewNamed(types.NewTypeName(token.NoPos, r.Types, name, nil), nil, nil)
		named.SetTypeParams(r.parameters)
		r.later = append(r.later, func() { r.define(named) })
		return named.Obj()
	default:
		panic(fmt.Sprint("typefile: no object has tag ", tag))
	}
}

// postpone leaves a type opaque until a lookup needs more.
func (r *reader) postpone(named *types.Named) types.Object {
	if r.opaque == nil {
		r.opaque = map[string]func(*work){}
	}
	r.opaque[named.Obj().Name()] = func(w *work) {
		r.work, w.later = w, append(w.later, func() { r.define(named) })
	}
	return named.Obj()
}

func (r *reader) isUnused(method string) bool { return r.selects != nil && !r.selects(method) }

func (r *reader) define(named *types.Named) {
	r.constraints()
	named.SetUnderlying(r.typeOf(named))
	for range r.number() {
		name := r.string()
		r.shallow = r.isUnused(name)
		named.AddMethod(types.NewFunc(token.NoPos, r.Types, name, r.function()))
	}
	for range r.number() {
		r.lookup(r.string(), r.work, false) // a constant
	}
}

func (r *reader) declareParameters() {
	r.parameters = readList(r, func() *types.TypeParam {
		return types.NewTypeParam(types.NewTypeName(token.NoPos, r.Types, r.string(), nil), nil)
	})
}

func (r *reader) constraints() {
	for _, p := range r.parameters {
		constraint := r.typ()
		r.last = append(r.last, func() { p.SetConstraint(constraint) })
	}
}

func (r *reader) function() *types.Signature {
	r.declareParameters()
	r.constraints()
	if !r.flag() {
		return r.signature(nil, nil, r.parameters)
	}
	n := r.number()
	return r.signature(r.variable(types.RecvVar), r.parameters[:n:n], r.parameters[n:])
}

func (r *reader) signature(receiver *types.Var, ofReceiver, own []*types.TypeParam) *types.Signature {
	return types.NewSignatureType(receiver, ofReceiver, own, r.tuple(types.ParamVar), r.tuple(types.ResultVar), r.flag())
}

func (r *reader) tuple(kind types.VarKind) *types.Tuple {
	return types.NewTuple(readList(r, func() *types.Var { return r.variable(kind) })...)
}

func (r *reader) variable(kind types.VarKind) *types.Var {
	v := types.NewParam(token.NoPos, r.Types, r.string(), r.typ())
	v.SetKind(kind)
	return v
}

func (r *reader) typ() types.Type { return r.typeOf(nil) }

// transparent are the types that are valid whatever underlies those that they name.
var transparent = []tag{nameTag, basicTag, pointerTag, sliceTag, chanTag, mapTag, signatureTag}

// typeOf reads a type that underlies named, unless that is nil.
func (r *reader) typeOf(named *types.Named) types.Type {
	tag := r.tag()
	if r.shallow && !slices.Contains(transparent, tag) {
		r.shallow = false
		defer func() { r.shallow = true }()
	}
	switch tag {
	case basicTag:
		return types.Typ[r.number()]
	case universeTag:
		return types.Universe.Lookup(r.string()).Type()
	case nameTag:
		return r.owner().lookup(r.string(), r.work, r.shallow).Type()
	case instanceTag:
		arguments := readList(r, r.typ)
		instance, _ := types.Instantiate(nil, r.typ(), arguments, false) // only validation can fail
		return instance
	case parameterTag:
		return r.parameters[r.number()]
	case pointerTag:
		return types.NewPointer(r.typ())
	case sliceTag:
		return types.NewSlice(r.typ())
	case arrayTag:
		return types.NewArray(r.typ(), r.number64())
	case chanTag:
		return types.NewChan(types.ChanDir(r.number()), r.typ())
	case mapTag:
		return types.NewMap(r.typ(), r.typ())
	case signatureTag:
		return r.signature(nil, nil, nil)
	case structTag:
		return r.structType()
	case interfaceTag:
		return r.interfaceType(named)
	case unionTag:
		return types.NewUnion(readList(r, func() *types.Term { return types.NewTerm(r.flag(), r.typ()) }))
	default:
		panic(fmt.Sprint("typefile: no type has tag ", tag))
	}
}

func (r *reader) structType() *types.Struct {
	fields := make([]*types.Var, r.number())
	var tags []string // up to the last that is not empty
	for i := range fields {
		pkg, name := r.name()
		fields[i] = types.NewField(token.NoPos, pkg, name, r.typ(), r.flag())
		if tag := r.string(); tag != "" {
			tags = append(append(tags, make([]string, i-len(tags))...), tag)
		}
	}
	return types.NewStruct(fields, tags)
}

func (r *reader) interfaceType(named *types.Named) *types.Interface {
	methods := readList(r, func() *types.Func {
		pkg, name := r.name()
		var receiver *types.Var // without one, it is the interface itself
		if named != nil {
			receiver = types.NewParam(token.NoPos, pkg, "", named)
			receiver.SetKind(types.RecvVar)
		}
		r.shallow = r.isUnused(name)
		return types.NewFunc(token.NoPos, pkg, name, r.signature(receiver, nil, nil))
	})
	r.shallow = false
	t := types.NewInterfaceType(methods, readList(r, r.typ))
	if r.flag() {
		t.MarkImplicit()
	}
	r.last = append(r.last, func() { t.Complete() })
	return t
}

func (r *reader) value() constant.Value {
	switch constant.Kind(r.number()) {
	case constant.Bool:
		return constant.MakeBool(r.flag())
	case constant.String:
		return constant.MakeString(r.string())
	case constant.Int:
		digits := r.string()
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return constant.MakeInt64(n)
		}
		n, _ := new(big.Int).SetString(digits, 10)
		return constant.Make(n)
	case constant.Float:
		var x interface{ GobDecode([]byte) error } = new(big.Float)
		if isRatio := r.flag(); isRatio {
			x = new(big.Rat)
		}
		_ = x.GobDecode([]byte(r.string())) // it is what GobEncode gave
		return constant.Make(x)
	case constant.Complex:
		return constant.BinaryOp(r.value(), token.ADD, constant.MakeImag(r.value()))
	}
	return constant.MakeUnknown()
}
