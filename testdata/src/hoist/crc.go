package hoist

import (
	"hash/crc32"
	"hash/crc64"
)

func checksums(b []byte, polynomial uint32) uint64 {
	sum := crc32.Checksum(b, crc32.MakeTable(crc32.Koopman)) // want `if nothing changes the result, compute it once`
	sum += crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli))
	sum += crc32.Checksum(b, crc32.MakeTable(polynomial))
	return uint64(sum) + crc64.Checksum(b, crc64.MakeTable(crc64.ECMA))
}
