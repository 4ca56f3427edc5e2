package hoist

import "hash/crc32"

var checked = []byte("a short body")

func Checksum() uint32 { return crc32.Checksum(checked, crc32.MakeTable(crc32.Koopman)) }
