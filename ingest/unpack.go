package ingest

import (
	"encoding/binary"
	"errors"

	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/limits"
)

// unpack returns the content of a gzipped file or a workbook, and any other data
// as it is. The claim grows to what that takes.
func unpack(data []byte, held *claim) ([]byte, *text.Error) {
	if limits.Gzipped(data) {
		var err error
		if data, err = gunzip(data, held); errors.As(err, new(limits.TooLarge)) {
			return nil, &text.Error{Cause: "unpacked, the file is " + err.Error(), Remedy: "Split the file."}
		} else if err != nil {
			return nil, &text.Error{Cause: "the gzip data is damaged: " + err.Error(), Remedy: "Compress the original again."}
		}
	}
	if text.IsWorkbook(data) {
		held.resize(limits.WorkbookBytes)
		return text.Workbook(data)
	}
	return data, nil
}

// gunzip first takes the size that gzip states in its last four bytes. That of
// files which were joined is too small.
func gunzip(data []byte, held *claim) ([]byte, error) {
	if len(data) >= 4 {
		stated := min(int64(binary.LittleEndian.Uint32(data[len(data)-4:])), limits.FileBytes)
		held.resize(stated)
		if unpacked, err := limits.Gunzip(data, int(stated)); stated == limits.FileBytes || !errors.As(err, new(limits.TooLarge)) {
			return unpacked, err
		}
	}
	held.resize(limits.FileBytes)
	return limits.Gunzip(data, limits.FileBytes)
}
