package flow

// A Value is what the compiler knows of an operand before the program runs.
type Value struct {
	Kind ValueKind
	Ref  int32     // the cell of an Alias, or the scope of a Lambda
	Func *Func     // for Function
	Type *Concrete // for Typed
}

// A ValueKind classifies values.
type ValueKind uint8

const (
	Opaque          ValueKind = iota
	Nil                       // or the zero value of a declaration
	Constant                  // or a literal of constants
	Alias                     // whatever a cell holds
	Function                  // a declared function
	Lambda                    // a func literal
	Typed                     // an interface value that holds a known type
	Instance                  // an interface value that generic code has made
	Small                     // an integer in 0..255
	SmallOrNegative           // an integer under 256
	Hidden                    // from the model, but perhaps not from the compiler
)

// AliasOf returns the value of whatever id holds.
func AliasOf(id ID) Value { return Value{Kind: Alias, Ref: int32(id)} }

// A Concrete is the dynamic type of an interface value.
type Concrete struct {
	Name string // unique
	// Method resolves a call. It fails where the type came from another package without that method.
	Method func(name string) (Method, bool)
	// Listed names the methods that travel with the type to other packages.
	Listed func() []string
}

// A Method is the target of a devirtualized call.
type Method struct {
	Func   *Func // nil if the method is promoted from an embedded interface
	Derefs int8  // from the interface value to the receiver
}

// Hold notes that v is assigned to the cell.
func (c *Cell) Hold(v Value) {
	switch {
	case v.Kind == Opaque:
		c.Opaque, c.Values = true, nil
	case v.Kind != Nil && !c.Opaque:
		c.Values = append(c.Values[:len(c.Values):len(c.Values)], v)
		if len(c.Values) > searchLimit {
			c.Hold(Value{})
		}
	}
}

// searchLimit bounds the cells that one question about a value visits, and the values of one cell.
const searchLimit = 256

// contents returns what the cell of an alias may hold, or false if that is not known.
func (g *Graph) contents(alias Value) (*Cell, bool) {
	c := &g.Cells[alias.Ref]
	scope := &g.Scopes[c.Scope]
	setByAnyCaller := c.Role == Parameter && !scope.bound
	returnedByCall := c.Role == Result && !scope.inlined
	return c, !c.Opaque && !setByAnyCaller && !returnedByCall
}

// static follows v through variables that are assigned once. It stops at an alias of any other.
func (g *Graph) static(v Value) Value {
	for range searchLimit {
		if v.Kind != Alias {
			break
		}
		c, known := g.contents(v)
		if !known || c.Rebound || len(c.Values) != 1 {
			break
		}
		v = c.Values[0]
	}
	return v
}

// assignedFuncs returns the functions that a variable is ever assigned, if all are named outright.
func (g *Graph) assignedFuncs(v Value) []Value {
	if v.Kind != Alias {
		return nil
	}
	c, known := g.contents(v)
	if !known {
		return nil
	}
	for _, value := range c.Values {
		if value.Kind != Function && value.Kind != Lambda {
			return nil
		}
	}
	return c.Values
}

// concrete returns the one type that an interface value can hold. The answer is Unknown if the
// search runs too long.
func (g *Graph) concrete(v Value) (*Concrete, Answer) {
	var found *Concrete
	var seen map[int32]bool
	for todo := []Value{v}; len(todo) > 0; {
		v, todo = todo[len(todo)-1], todo[:len(todo)-1]
		switch {
		case v.Kind == Nil || v.Kind == Alias && seen[v.Ref]:
		case v.Kind == Typed && (found == nil || found.Name == v.Type.Name):
			found = v.Type
		case v.Kind == Hidden || len(seen) == searchLimit:
			return nil, Unknown
		case v.Kind != Alias:
			return nil, No
		default:
			c, known := g.contents(v)
			if !known {
				return nil, No
			}
			if seen == nil {
				seen = map[int32]bool{}
			}
			seen[v.Ref] = true
			todo = append(todo, c.Values...)
		}
	}
	if found == nil {
		return nil, No
	}
	return found, Yes
}
