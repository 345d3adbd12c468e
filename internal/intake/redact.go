package intake

import (
	"bytes"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/secret"
)

// redact blanks the credentials in a file, and counts them. The copy keeps the
// file's compression and encoding. What cannot be opened is returned as it is:
// the audit sees the copy, and refuses it if a credential is left.
func redact(data []byte) ([]byte, int) {
	if !limits.Gzipped(data) {
		return redactText(data)
	}
	unpacked, _ := limits.Gunzip(data, limits.FileBytes) // It is nil after an error.
	text, count := redactText(unpacked)
	if count == 0 {
		return data, 0
	}
	var packed bytes.Buffer
	zw := gzip.NewWriter(&packed)
	_, _ = zw.Write(text) // Writing to memory does not fail.
	_ = zw.Close()
	return packed.Bytes(), count
}

func redactText(data []byte) ([]byte, int) {
	if bytes.IndexByte(data, 0) < 0 {
		hits := secret.Scan(data)
		return secret.Redact(data, hits), len(hits)
	}
	// In the wrong byte order UTF-16 holds no ASCII, and so no credential.
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		encoding := unicode.UTF16(order, unicode.IgnoreBOM)
		text, err := encoding.NewDecoder().Bytes(data)
		hits := secret.Scan(text)
		if err != nil || len(hits) == 0 || bytes.IndexByte(text, 0) >= 0 {
			continue
		}
		if clean, err := encoding.NewEncoder().Bytes(secret.Redact(text, hits)); err == nil {
			return clean, len(hits)
		}
	}
	return data, 0
}
