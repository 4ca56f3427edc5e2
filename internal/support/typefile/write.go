package typefile

import (
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/types"
	"iter"
	"maps"
	"math/big"
	"slices"
)

// Write returns the File of a package whose declarations are free of errors. It is the same for
// packages that importers cannot tell apart. It leaves out the objects and methods that are to be hidden.
func Write(pkg *types.Package, hides func(types.Object) bool) (file *File, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			file, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	w := &writer{
		File: File{Name: pkg.Name()}, pkg: pkg, hides: hides, starts: map[string]uint32{}, constants: map[types.Type][]string{},
		numbers: map[*types.Package]int{nil: noPackage, pkg: ownPackage},
	}
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); obj.Exported() && !hides(obj) {
			w.include(obj)
			if c, ok := obj.(*types.Const); ok {
				t := types.Unalias(c.Type())
				w.constants[t] = append(w.constants[t], name)
			}
		}
	}
	for i := 0; i < len(w.queue); i++ {
		w.starts[w.queue[i].Name()] = uint32(len(w.Data))
		w.object(w.queue[i])
	}
	w.Objects = slices.Sorted(maps.Keys(w.starts))
	for _, name := range w.Objects {
		w.Starts = append(w.Starts, w.starts[name])
	}
	return new(w.File), nil
}

type writer struct {
	File
	pkg        *types.Package
	hides      func(types.Object) bool
	queue      []types.Object
	starts     map[string]uint32 // has all that was ever in the queue
	numbers    map[*types.Package]int
	constants  map[types.Type][]string // the exported ones of each type
	parameters []*types.TypeParam      // that are in scope
}

func (w *writer) include(obj types.Object) {
	if _, known := w.starts[obj.Name()]; !known {
		w.starts[obj.Name()], w.queue = 0, append(w.queue, obj)
	}
}

func (w *writer) tag(t tag)    { w.Data = append(w.Data, byte(t)) }
func (w *writer) number(n int) { w.number64(int64(n)) }

func (w *writer) number64(n int64) { w.Data = binary.AppendUvarint(w.Data, uint64(n)) }

func (w *writer) flag(set bool) {
	if set {
		w.number(1)
	} else {
		w.number(0)
	}
}

func (w *writer) string(s string) {
	w.number(len(s))
	w.Data = append(w.Data, s...)
}

// list writes a count and as many items.
func list[T any](w *writer, n int, items iter.Seq[T], write func(T)) {
	w.number(n)
	for item := range items {
		write(item)
	}
}

// name writes the name of obj and its package.
func (w *writer) name(obj types.Object) {
	number, known := w.numbers[obj.Pkg()]
	if !known {
		number = firstMention + len(w.Mentions)
		w.numbers[obj.Pkg()], w.Mentions = number, append(w.Mentions, obj.Pkg().Path())
	}
	w.number(number)
	w.string(obj.Name())
}

func (w *writer) object(obj types.Object) {
	switch obj := obj.(type) {
	case *types.Const:
		w.tag(constTag)
		w.typ(obj.Type())
		w.value(obj.Val())
	case *types.Var:
		w.tag(varTag)
		w.typ(obj.Type())
	case *types.Func:
		w.tag(funcTag)
		w.function(obj.Signature())
	case *types.TypeName:
		w.typeName(obj)
	}
}

func (w *writer) typeName(obj *types.TypeName) {
	named, isDefined := obj.Type().(*types.Named)
	if !isDefined || obj.IsAlias() {
		w.tag(aliasTag)
		if alias, ok := obj.Type().(*types.Alias); ok {
			w.declareParameters(alias.TypeParams())
			w.typ(alias.Rhs())
		} else { // under GODEBUG=gotypesalias=0
			w.declareParameters()
			w.typ(obj.Type())
		}
		w.constraints()
		return
	}
	w.tag(definedTag)
	w.declareParameters(named.TypeParams())
	w.constraints()
	w.typ(named.Underlying())
	methods := slices.DeleteFunc(slices.Collect(named.Methods()), func(method *types.Func) bool { return w.hides(method) })
	list(w, len(methods), slices.Values(methods), func(method *types.Func) {
		w.string(method.Name())
		w.function(method.Signature())
	})
	list(w, len(w.constants[named]), slices.Values(w.constants[named]), w.string)
}

// declareParameters replaces the type parameters in scope.
func (w *writer) declareParameters(lists ...*types.TypeParamList) {
	w.parameters = w.parameters[:0]
	for _, l := range lists {
		w.parameters = slices.AppendSeq(w.parameters, l.TypeParams())
	}
	list(w, len(w.parameters), slices.Values(w.parameters), func(p *types.TypeParam) { w.string(p.Obj().Name()) })
}

func (w *writer) constraints() {
	for _, p := range w.parameters {
		w.typ(p.Constraint())
	}
}

// function writes the signature of a declared function or method.
func (w *writer) function(sig *types.Signature) {
	w.declareParameters(sig.RecvTypeParams(), sig.TypeParams())
	w.constraints()
	if w.flag(sig.Recv() != nil); sig.Recv() != nil {
		w.number(sig.RecvTypeParams().Len())
		w.variable(sig.Recv())
	}
	w.signature(sig)
}

func (w *writer) signature(sig *types.Signature) {
	list(w, sig.Params().Len(), sig.Params().Variables(), w.variable)
	list(w, sig.Results().Len(), sig.Results().Variables(), w.variable)
	w.flag(sig.Variadic())
}

// variable writes a parameter or result. Its package has no bearing on any type.
func (w *writer) variable(v *types.Var) {
	w.string(v.Name())
	w.typ(v.Type())
}

func (w *writer) typ(t types.Type) {
	switch t := t.(type) {
	case *types.Basic:
		if t != types.Typ[t.Kind()] { // byte or rune
			w.tag(universeTag)
			w.string(t.Name())
			return
		}
		w.tag(basicTag)
		w.number(int(t.Kind()))
	case declared:
		w.declared(t)
	case *types.TypeParam:
		i := slices.Index(w.parameters, t)
		if i < 0 {
			panic(fmt.Sprintf("type parameter %s is out of scope", t))
		}
		w.tag(parameterTag)
		w.number(i)
	case *types.Pointer:
		w.tag(pointerTag)
		w.typ(t.Elem())
	case *types.Slice:
		w.tag(sliceTag)
		w.typ(t.Elem())
	case *types.Array:
		w.tag(arrayTag)
		w.typ(t.Elem())
		w.number64(t.Len())
	case *types.Chan:
		w.tag(chanTag)
		w.number(int(t.Dir()))
		w.typ(t.Elem())
	case *types.Map:
		w.tag(mapTag)
		w.typ(t.Key())
		w.typ(t.Elem())
	case *types.Signature:
		w.tag(signatureTag)
		w.signature(t)
	case *types.Struct:
		w.tag(structTag)
		w.number(t.NumFields())
		for i := range t.NumFields() {
			w.name(t.Field(i))
			w.typ(t.Field(i).Type())
			w.flag(t.Field(i).Embedded())
			w.string(t.Tag(i))
		}
	case *types.Interface:
		w.tag(interfaceTag)
		list(w, t.NumExplicitMethods(), t.ExplicitMethods(), func(method *types.Func) {
			w.name(method)
			w.signature(method.Signature())
		})
		list(w, t.NumEmbeddeds(), t.EmbeddedTypes(), w.typ)
		w.flag(t.IsImplicit())
	case *types.Union:
		w.tag(unionTag)
		list(w, t.Len(), t.Terms(), func(term *types.Term) {
			w.flag(term.Tilde())
			w.typ(term.Type())
		})
	default:
		panic(fmt.Sprintf("unknown type %T", t))
	}
}

func (w *writer) declared(t declared) {
	obj, arguments := t.Obj(), t.TypeArgs()
	switch {
	case obj.Pkg() == nil:
		w.tag(universeTag)
		w.string(obj.Name())
		return
	case obj.Pkg() == w.pkg:
		w.include(w.pkg.Scope().Lookup(obj.Name())) // an instance has an object of its own
	}
	if arguments.Len() > 0 {
		w.tag(instanceTag)
		list(w, arguments.Len(), arguments.Types(), w.typ)
	}
	w.tag(nameTag)
	w.name(obj)
}

func (w *writer) value(v constant.Value) {
	w.number(int(v.Kind()))
	switch v.Kind() {
	case constant.Bool:
		w.flag(constant.BoolVal(v))
	case constant.String:
		w.string(constant.StringVal(v))
	case constant.Int:
		w.string(v.ExactString())
	case constant.Float:
		_, isRatio := constant.Val(v).(*big.Rat)
		data, _ := constant.Val(v).(interface{ GobEncode() ([]byte, error) }).GobEncode() // neither kind can fail
		w.flag(isRatio)
		w.string(string(data))
	case constant.Complex:
		w.value(constant.Real(v))
		w.value(constant.Imag(v))
	}
}
