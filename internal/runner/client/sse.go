package client

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"time"
)

// Limits on one streamed reply. A million tokens take about 300 MB.
const (
	maxEvent  = 4 << 20
	maxStream = 1 << 30
)

var (
	errEventTooLarge  = &Fault{Kind: TooLarge, Detail: "one event is over 4 MiB"}
	errStreamTooLarge = &Fault{Kind: TooLarge, Detail: "the stream is over 1 GiB"}
)

// An eventReader parses text/event-stream: lines that end in LF, CRLF or CR,
// comments, data over several lines, and frames split anywhere.
type eventReader struct {
	body    io.Reader
	total   int64
	lines   *bufio.Scanner
	afterCR bool

	// data is the current event's. Failure marks the event type "error", or a field named "error".
	data    []byte
	failure bool
	// arrived is when the event's last bytes came from the network, so the time spent
	// parsing the events before it is not charged to the server.
	arrived time.Time
	// stray holds the first lines that are no part of any event. A server that
	// does not stream leaves its whole reply here.
	stray []byte
}

func newEventReader(r io.Reader) *eventReader {
	e := &eventReader{body: r}
	e.lines = bufio.NewScanner(e)
	e.lines.Buffer(make([]byte, 8<<10), maxEvent)
	e.lines.Split(e.splitLine)
	return e
}

// Read is for the scanner of lines.
func (e *eventReader) Read(p []byte) (int, error) {
	n, err := e.body.Read(p)
	if n > 0 {
		e.arrived = time.Now()
	}
	if e.total += int64(n); e.total > maxStream {
		return n, errStreamTooLarge
	}
	return n, err
}

// splitLine ends a line at a CR without waiting to see whether an LF follows.
func (e *eventReader) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if e.afterCR && len(data) > 0 && data[0] == '\n' {
		advance, data = 1, data[1:]
	}
	// Each chunk of a reply passes here, and two searches for one byte are faster than bytes.IndexAny.
	head, _, _ := bytes.Cut(data, []byte("\n"))
	head, _, _ = bytes.Cut(head, []byte("\r"))
	switch end := len(head); {
	case end < len(data):
		e.afterCR = data[end] == '\r'
		return advance + end + 1, data[:end], nil
	case atEOF && len(data) > 0:
		return advance + len(data), data, nil
	}
	return 0, nil, nil
}

// next reads the next event with data, or returns io.EOF. A last event counts without
// its blank line; if it was cut, its JSON shows that.
func (e *eventReader) next() error {
	e.data, e.failure = e.data[:0], false
	for e.lines.Scan() {
		if len(e.lines.Bytes()) == 0 && len(e.data) > 0 {
			return nil
		}
		if e.take(e.lines.Bytes()); len(e.data) > maxEvent {
			return errEventTooLarge
		}
	}
	err := e.lines.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return errEventTooLarge
	case err == nil && len(e.data) == 0:
		return io.EOF
	}
	return err
}

// take adds one line to the event.
func (e *eventReader) take(line []byte) {
	field, value, _ := bytes.Cut(bytes.TrimPrefix(line, []byte("\ufeff")), []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(field) {
	case "data", "error":
		if len(e.data) > 0 {
			e.data = append(e.data, '\n')
		}
		e.data, e.failure = append(e.data, value...), e.failure || string(field) == "error"
	case "event":
		e.failure = e.failure || string(value) == "error"
	case "": // A comment, or the end of an event without data.
		e.failure = e.failure && len(line) > 0
	case "id", "retry":
	default:
		e.stray = append(e.stray, line[:min(len(line), maxErrorBody-len(e.stray))]...)
	}
}
