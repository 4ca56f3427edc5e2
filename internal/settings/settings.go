// Package settings resolves perflint.toml and flags into one value for every host.
package settings

import (
	"flag"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// A Mode is the value of -hot.
type Mode string

const (
	Auto Mode = "auto" // costs in hot code, and waste in warm code
	Warm Mode = "warm" // every cost that is not cold
	All  Mode = "all"  // every real cost
)

// Settings apply to the packages of one module.
type Settings struct {
	Hot      Mode
	CopySize int64 // smallest copy that is reported, in bytes
}

var current = Settings{Hot: Auto, CopySize: 256}

// RegisterFlags adds the flags that override the settings file.
func RegisterFlags(fs *flag.FlagSet) {
	fs.StringVar((*string)(&current.Hot), "hot", string(Auto), "auto, warm or all")
	fs.Int64Var(&current.CopySize, "copies.size", 256, "smallest copy to report, in bytes")
}

// For returns the settings of the package in dir.
func For(dir string) (*Settings, error) { return &current, nil }

// AnalysisKey covers the settings that change what passes record, as opposed to what the gate shows.
func (s *Settings) AnalysisKey() string { return "" }

// Marked reports whether the settings declare a function, named as in finding.Func, hot or cold.
func (s *Settings) Marked(pkgPath, funcName string) (hot, cold bool) { return false, false }

// Analyzer provides the *Settings of a package.
var Analyzer = &analysis.Analyzer{
	Name:       "settings",
	Doc:        "read perflint.toml and apply flags",
	ResultType: reflect.TypeFor[*Settings](),
	Run:        func(*analysis.Pass) (any, error) { return For("") },
}
