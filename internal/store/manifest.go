package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const manifestName = ".manifest.json"

// alwaysRead is the size up to which a file is checked in full at every start.
const alwaysRead = 8 << 20

var errDamaged = errors.New("damaged")

// An entry records a file as it was built. The checksum guards against
// accidents only: it is CRC-32C, which runs at the speed of memory.
type entry struct {
	Name     string `json:"name"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
	CRC      uint32 `json:"crc32c"`
}

// seal makes the files in dir durable and readable by all, and lists them in its manifest.
func seal(dir string) error {
	entries := []entry{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if d.IsDir() {
			return os.Chmod(filepath.Join(dir, name), dirMode)
		}
		e, err := sealFile(dir, name)
		entries = append(entries, e)
		return err
	})
	if err != nil {
		return err
	}
	data, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, manifestName), data, fileMode); err != nil {
		return err
	}
	_, err = sealFile(dir, manifestName)
	return err
}

func sealFile(dir, name string) (entry, error) {
	path := filepath.Join(dir, name)
	if err := os.Chmod(path, fileMode); err != nil {
		return entry{}, err
	}
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return entry{}, err
	}
	defer f.Close()
	crc, size, err := checksum(f)
	if err != nil {
		return entry{}, err
	}
	// Whole even seconds survive any archive or file system, and a time in
	// the past differs from that of any later write.
	modified := time.Now().Add(-time.Minute).Truncate(2 * time.Second)
	err = errors.Join(f.Sync(), os.Chtimes(path, time.Time{}, modified))
	return entry{Name: name, Size: size, Modified: modified.Unix(), CRC: crc}, err
}

func checksum(r io.Reader) (crc uint32, size int64, err error) {
	h := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	size, err = io.Copy(h, r)
	return h.Sum32(), size, err
}

// check compares dir with its manifest. Unless thorough, it trusts a large file
// whose size and time are as they were built.
func check(dir string, thorough bool) error {
	path := filepath.Join(dir, manifestName)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var entries []entry
	if err := json.Unmarshal(data, &entries); err != nil {
		return fmt.Errorf("%s is %w: %w", path, errDamaged, err)
	}
	for _, e := range entries {
		path := filepath.Join(dir, e.Name)
		if err := e.check(path, thorough); err != nil {
			return fmt.Errorf("%s is %w: %w", path, errDamaged, err)
		}
	}
	return nil
}

func (e entry) check(path string, thorough bool) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.Size() != e.Size {
		return fmt.Errorf("it has %d bytes, not %d", info.Size(), e.Size)
	}
	if !thorough && e.Size > alwaysRead && info.ModTime().Unix() == e.Modified {
		return nil
	}
	crc, _, err := checksum(f)
	if err == nil && crc != e.CRC {
		return errors.New("its checksum has changed")
	}
	return err
}
