// Package diskcache keeps bytes under keys, for all the processes that share a folder.
//
// An entry is one file, which is written in place and takes no lock. Checksums turn what a
// concurrent or killed writer leaves, like any other damage, into a miss.
package diskcache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

// A Hash is a key, or the SHA-256 digest of an entry.
type Hash = [sha256.Size]byte

// A Cache is the name of its folder, which is made when it is needed.
type Cache string

// A header starts each file.
type header struct {
	digest   Hash
	checksum uint32 // of the data
}

const headerSize = sha256.Size + 8

func (h header) encode() []byte {
	b := binary.LittleEndian.AppendUint32(h.digest[:], h.checksum)
	return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b))
}

func decodeHeader(b []byte) (h header, ok bool) {
	h = header{Hash(b), binary.LittleEndian.Uint32(b[sha256.Size:])}
	return h, crc32.ChecksumIEEE(b[:headerSize-4]) == binary.LittleEndian.Uint32(b[headerSize-4:])
}

func (c Cache) file(key Hash) string {
	const separator = string(filepath.Separator)
	name := hex.EncodeToString(key[:])
	return string(c) + separator + name[:2] + separator + name
}

// Digest returns the digest of an entry without reading its data, so Get may yet fail.
func (c Cache) Digest(key Hash) (Hash, bool) {
	h, _, ok := c.read(key, false)
	return h.digest, ok
}

// Get returns an entry and its digest.
func (c Cache) Get(key Hash) (data []byte, digest Hash, ok bool) {
	h, data, ok := c.read(key, true)
	return data, h.digest, ok && crc32.ChecksumIEEE(data) == h.checksum
}

func (c Cache) read(key Hash, withData bool) (h header, data []byte, ok bool) {
	file, err := os.OpenFile(c.file(key), os.O_RDONLY|syscall.O_NONBLOCK, 0) // which spares four system calls
	if err != nil {
		return h, nil, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return h, nil, false
	}
	size := int64(headerSize)
	if withData {
		size = max(size, info.Size())
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(file, content); err != nil {
		return h, nil, false
	}
	if time.Since(info.ModTime()) > useInterval {
		_ = os.Chtimes(file.Name(), time.Time{}, time.Now()) // a read-only cache is never trimmed either
	}
	h, ok = decodeHeader(content)
	return h, content[headerSize:], ok
}

// Put adds or replaces an entry.
func (c Cache) Put(key Hash, data []byte) error {
	name := c.file(key)
	// Without O_TRUNC, writing the same entry again does not disturb its readers.
	open := func() (*os.File, error) { return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|syscall.O_NONBLOCK, 0o666) }
	file, err := open()
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(name), 0o777) == nil {
		file, err = open()
	}
	if err != nil {
		return err
	}
	_, dataErr := file.WriteAt(data, headerSize)
	sizeErr := file.Truncate(headerSize + int64(len(data)))
	if err = errors.Join(dataErr, sizeErr); err == nil { // Digest must not see an entry before Get can
		_, err = file.WriteAt(header{sha256.Sum256(data), crc32.ChecksumIEEE(data)}.encode(), 0)
	}
	return errors.Join(err, file.Close())
}

// The date of a file says, to within useInterval, when it was last used.
const (
	useInterval  = time.Hour
	trimInterval = 24 * time.Hour
	lifetime     = 5 * 24 * time.Hour
)

// Trim removes, at most once a day, the entries that were not used for five days. What it cannot
// remove stays.
func (c Cache) Trim() {
	mark := filepath.Join(string(c), "trim.txt")
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()).Abs() < trimInterval {
		return
	}
	if os.WriteFile(mark, fmt.Append(nil, time.Now().Unix()), 0o666) != nil {
		return
	}
	isEntry := regexp.MustCompile(`^[0-9a-f]{64}`).MatchString // the folder may hold other things
	for i := range 256 {
		dir := filepath.Join(string(c), fmt.Sprintf("%02x", i))
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime+useInterval && isEntry(entry.Name()) {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
