package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Every file in an archive has this time and no owner, so that equal files give equal archives.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

type member struct {
	name string
	mode fs.FileMode
	data []byte
}

func pack(dir, version string, binaries []string) error {
	var sums []byte
	for _, binary := range binaries {
		folder := filepath.Join(dir, binary)
		files, _ := filepath.Glob(filepath.Join(folder, "*"))
		var members []member
		for _, file := range append(files, "LICENSE", "README.md") {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			m := member{name: filepath.Base(file), mode: 0o644, data: data}
			if strings.HasPrefix(m.name, binary) {
				m.mode = 0o755
			}
			members = append(members, m)
		}
		extension, write := "tar.gz", writeTar
		if runtime.GOOS == "windows" {
			extension, write = "zip", writeZip
		}
		var archive bytes.Buffer
		name := fmt.Sprintf("%s_%s_%s_%s.%s", binary, version, runtime.GOOS, runtime.GOARCH, extension)
		if err := write(&archive, members); err != nil {
			return err
		}
		if err := errors.Join(os.WriteFile(filepath.Join(dir, name), archive.Bytes(), 0o644), os.RemoveAll(folder)); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
	}
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), sums, 0o644)
}

func writeTar(out *bytes.Buffer, members []member) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Mode: int64(m.mode), Size: int64(len(m.data)), ModTime: epoch}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(m.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(out *bytes.Buffer, members []member) error {
	archive := zip.NewWriter(out)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: epoch}
		header.SetMode(m.mode)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := w.Write(m.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
