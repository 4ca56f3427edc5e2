package paths

import (
	"go/types"
	"slices"
	"strings"
)

// known returns the traits of those functions of the standard library whose source hides them.
func known(fn *types.Func) (Traits, bool) {
	groups := knownTraits[fn.Pkg().Path()]
	if groups == nil {
		return Traits{}, false
	}
	name := fn.Name()
	if receiver := fn.Signature().Recv(); receiver != nil {
		name = typeName(receiver.Type()) + "." + name
	}
	for _, group := range groups {
		if slices.Contains(group.names, name) {
			return group.traits, true
		}
	}
	return Traits{}, false
}

type group struct {
	traits Traits
	names  []string
}

func having(traits Traits, names string) group { return group{traits, strings.Fields(names)} }

var (
	exits = Traits{Exits: true}
	slow  = Traits{Slow: true}

	knownTraits = map[string][]group{
		"database/sql": {having(slow, "Open DB.Ping DB.PingContext")},
		"crypto/tls":   {having(slow, "Dial DialWithDialer Dialer.Dial Dialer.DialContext Conn.Handshake Conn.HandshakeContext")},
		"fmt":          {having(Traits{Fails: true}, "Errorf")},
		"go/ast":       {having(Traits{Repeats: 1 << 1}, "Inspect")},
		"internal/abi": {having(Traits{}, "EscapeNonString")}, // an intrinsic whose body panics
		"io/fs":        {having(slow, "WalkDir Glob ReadDir ReadFile Stat")},
		"net": {having(slow, `Dial DialTimeout DialTCP DialUDP DialUnix Dialer.Dial Dialer.DialContext
			Listen ListenPacket ListenTCP ListenUDP ListenUnix ListenConfig.Listen TCPListener.Accept TCPListener.AcceptTCP
			LookupAddr LookupHost LookupIP LookupSRV Resolver.LookupHost Resolver.LookupIPAddr ResolveTCPAddr`)},
		"net/http": {having(slow, "Client.Do Client.Get Client.Head Client.Post Transport.RoundTrip")},
		"os": {having(exits, "Exit"), having(slow, `Open OpenFile OpenRoot Create CreateTemp ReadFile WriteFile ReadDir
			Stat Lstat Readlink Mkdir MkdirAll MkdirTemp Remove RemoveAll Rename Link Symlink Chmod Chown Chtimes
			Truncate StartProcess Process.Wait File.Sync`)},
		"os/exec":       {having(slow, "Command CommandContext LookPath Cmd.Start Cmd.Run Cmd.Wait Cmd.Output Cmd.CombinedOutput")},
		"path/filepath": {having(slow, "Walk WalkDir Glob EvalSymlinks")},
		"runtime":       {having(exits, "Goexit exit throw fatal"), having(slow, "GC")},
		"sort":          {having(Traits{Repeats: 1 << 1}, "Slice SliceStable")},
		"sync":          {having(Traits{Once: 1}, "Once.Do OnceFunc OnceValue OnceValues")},
		"syscall":       {having(exits, "Exit"), having(slow, "Open Openat Socket Connect ForkExec StartProcess")},
		"time":          {having(slow, "Sleep")},
	}
)
