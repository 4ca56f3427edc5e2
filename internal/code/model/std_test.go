package model_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
)

// zeroAllocations lists the exported functions that the standard library's own tests call under
// testing.AllocsPerRun and want no allocation of, if only for the inputs of the test.
var zeroAllocations = map[string]string{
	"bytes":           "Equal Index LastIndex IndexRune NewBuffer Buffer.Reset Buffer.AvailableBuffer Buffer.Write",
	"crypto/ed25519":  "Sign Verify",
	"crypto/md5":      "digest.Reset digest.Write digest.Sum",
	"crypto/rand":     "Read",
	"crypto/sha1":     "digest.Reset digest.Write digest.Sum",
	"crypto/sha256":   "Sum224 Sum256",
	"crypto/sha3":     "Sum256 SumSHAKE128 SHA3.Write SHA3.Sum SHAKE.Write SHAKE.Read",
	"crypto/sha512":   "Sum384 Sum512 Sum512_224 Sum512_256",
	"encoding/binary": "Append Size",
	"fmt":             "Fprintf",
	"hash/maphash":    "Comparable",
	"log/slog": `Int64 Uint64 Float64 Bool String Duration Any Int64Value Uint64Value Float64Value BoolValue StringValue DurationValue
		AnyValue Value.Int64 Value.Uint64 Value.Float64 Value.Bool Value.String Value.Duration Value.Any`,
	"mime":     "TypeByExtension",
	"net":      "IP.AppendText",
	"net/http": "Header.WriteSubset",
	"net/netip": `AddrFrom4 AddrFrom16 ParseAddr MustParseAddr IPv6LinkLocalAllNodes IPv6LinkLocalAllRouters IPv6Loopback IPv6Unspecified
		Addr.BitLen Addr.Zone Addr.Compare Addr.Less Addr.Is4 Addr.Is6 Addr.Is4In6 Addr.Unmap Addr.WithZone Addr.IsGlobalUnicast
		Addr.IsInterfaceLocalMulticast Addr.IsLinkLocalMulticast Addr.IsLinkLocalUnicast Addr.IsLoopback Addr.IsMulticast Addr.IsPrivate
		Addr.IsUnspecified Addr.Prefix Addr.As16 Addr.As4 Addr.Next Addr.Prev AddrPortFrom ParseAddrPort MustParseAddrPort PrefixFrom
		ParsePrefix MustParsePrefix Prefix.Contains Prefix.Overlaps Prefix.IsSingleIP Prefix.Masked`,
	"os":            "File.WriteString",
	"path":          "Clean",
	"path/filepath": "Clean",
	"reflect":       "DeepEqual ValueOf Zero Value.Interface Value.MapRange Value.SetIterKey Value.SetIterValue MapIter.Next MapIter.Reset",
	"slices":        "Grow",
	"sort":          "SearchInts SearchFloat64s SearchStrings IntSlice.Search Float64Slice.Search StringSlice.Search",
	"strconv":       "AppendInt AppendFloat Atoi ParseBool ParseInt ParseUint ParseFloat ParseComplex CanBackquote AppendQuote",
	"strings":       "IndexRune",
	"sync":          "Map.Range",
	"time":          "Now Parse Time.UnixNano Time.AppendFormat Time.UnmarshalText",
	"unicode/utf16": "Decode",
	"unicode/utf8":  "RuneCount",
}

// TestProvenInStd counts those for which noalloc would have no finding. With -v it lists the others.
func TestProvenInStd(t *testing.T) {
	functions := map[string]*model.Function{}
	packages := slices.Sorted(maps.Keys(zeroAllocations))
	for _, s := range analyze(t, t.TempDir(), packages...) {
		for _, f := range s.Functions() {
			if f.Object != nil {
				functions[path.Join(path.Dir(f.Object.Pkg().Path()), model.QualifiedName(f.Object))] = f
			}
		}
	}
	var total, proven int
	for _, pkg := range packages {
		for name := range strings.FieldsSeq(zeroAllocations[pkg]) {
			f := functions[pkg+"."+name]
			if f == nil {
				t.Fatalf("%s has no function %s", pkg, name)
			}
			total++
			inventory := slices.Collect(f.Inventory())
			if i := slices.IndexFunc(inventory, func(a model.Allocation) bool { return a.Ending == flow.Returns && !a.Later }); i >= 0 {
				t.Logf("%s.%s: %s %s", pkg, name, f.LabelOf(inventory[i]), inventory[i].Chain)
			} else {
				proven++
			}
		}
	}
	if t.Logf("%d of %d are proven", proven, total); proven < total/2 {
		t.Error("want at least half")
	}
}
