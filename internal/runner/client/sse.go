package client

import (
	"bufio"
	"bytes"
	"io"
	"time"
)

// A timedReader notes when bytes last came from the network, so that the time spent
// parsing the events before one is not charged to the server.
type timedReader struct {
	io.Reader
	arrived time.Time
}

func (r *timedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if n > 0 {
		r.arrived = time.Now()
	}
	return n, err
}

// splitEvent is the bufio.SplitFunc for text/event-stream. Lines end in LF, CRLF or CR, so every blank
// line makes one of three pairs. A last event counts without one; if it was cut, its JSON shows that.
func splitEvent(data []byte, atEOF bool) (advance int, event []byte, err error) {
	event = data
	for _, blank := range []string{"\n\n", "\n\r", "\r\r"} {
		event, _, _ = bytes.Cut(event, []byte(blank))
	}
	switch {
	case len(event) < len(data):
		return len(event) + 2, event, nil
	case atEOF:
		return 0, data, bufio.ErrFinalToken
	}
	return 0, nil, nil
}

// appendData appends the data of an event's lines. Failed marks the type "error", or a field of that name.
func appendData(data, event []byte) (all []byte, failed bool) {
	if bytes.IndexByte(event, '\r') >= 0 {
		event = bytes.ReplaceAll(event, []byte("\r"), []byte("\n"))
	}
	for line := range bytes.Lines(bytes.TrimPrefix(event, []byte("\ufeff"))) {
		switch field, value, _ := bytes.Cut(line, []byte(":")); string(field) {
		case "data":
			data = append(data, value...)
		case "error":
			data, failed = append(data, value...), true
		case "event":
			failed = failed || string(bytes.TrimSpace(value)) == "error"
		}
	}
	return bytes.TrimSpace(data), failed
}
