// Package typefile stores the types of a package, so that single objects can be read back.
//
// It does the job of gcexportdata, which reads all of a package or nothing, and repeats in each
// package the types of others. The analysis of a few functions needs a few objects of their
// imports, and reading all would take longer than the analysis.
//
// A [File] holds the exported objects and those that their types lead to, without positions. It
// refers to the types of other packages by name.
package typefile

import "go/types"

// A File is plain data, which only the program that made it can read.
type File struct {
	Name     string   // of the package
	Mentions []string // the paths of the other packages that it refers to, in the order of first use
	Objects  []string // their names, sorted
	Starts   []uint32 // of each in Data
	Data     []byte
}

// A tag starts the encoding of each object and type.
type tag byte

const (
	// Objects.
	constTag tag = iota
	varTag
	funcTag
	aliasTag
	definedTag

	// Types.
	basicTag
	universeTag
	nameTag
	instanceTag
	parameterTag
	pointerTag
	sliceTag
	arrayTag
	chanTag
	mapTag
	signatureTag
	structTag
	interfaceTag
	unionTag
)

// Packages have these numbers. Those of the mentioned ones follow.
const (
	noPackage = iota
	ownPackage
	firstMention
)

// A declared type is a *types.Named or a *types.Alias.
type declared interface {
	types.Type
	Obj() *types.TypeName
	TypeParams() *types.TypeParamList
	TypeArgs() *types.TypeList
}
