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
	errEventTooLarge  = errors.New("one event is over 4 MiB")
	errStreamTooLarge = errors.New("the stream is over 1 GiB")
)

// An event is one server-sent event. Its data is valid until the next is read.
type event struct {
	// failure marks the event type "error", or a field named "error".
	failure bool
	data    []byte
	// arrived is when its last bytes came from the network, so the time spent
	// parsing the events before it is not charged to the server.
	arrived time.Time
}

// An eventReader parses text/event-stream: lines that end in LF, CRLF or CR,
// comments, data over several lines, and frames split anywhere.
type eventReader struct {
	body io.Reader
	// total counts the bytes of the body, and arrived is when the last came.
	total   int64
	arrived time.Time
	lines   *bufio.Scanner
	afterCR bool
	data    []byte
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
	end := bytes.IndexByte(data, '\n')
	head := data
	if end >= 0 {
		head = data[:end]
	}
	if cr := bytes.IndexByte(head, '\r'); cr >= 0 {
		end = cr
	}
	switch {
	case end >= 0:
		e.afterCR = data[end] == '\r'
		return advance + end + 1, data[:end], nil
	case atEOF && len(data) > 0:
		return advance + len(data), data, nil
	}
	return 0, nil, nil
}

// next returns the next event with data, or io.EOF. A last event counts without
// its blank line; if it was cut, its JSON shows that.
func (e *eventReader) next() (event, error) {
	e.data = e.data[:0]
	failure := false
	for e.lines.Scan() {
		line := e.lines.Bytes()
		if len(line) == 0 {
			if len(e.data) > 0 {
				return event{failure, e.data, e.arrived}, nil
			}
			failure = false
			continue
		}
		failure = e.take(line) || failure
		if len(e.data) > maxEvent {
			return event{}, errEventTooLarge
		}
	}
	switch err := e.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return event{}, errEventTooLarge
	case err != nil:
		return event{}, err
	case len(e.data) > 0:
		return event{failure, e.data, e.arrived}, nil
	}
	return event{}, io.EOF
}

// take adds one line to the event, and reports whether it marks a failure.
func (e *eventReader) take(line []byte) (failure bool) {
	field, value, _ := bytes.Cut(bytes.TrimPrefix(line, []byte("\ufeff")), []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(field) {
	case "data", "error":
		if len(e.data) > 0 {
			e.data = append(e.data, '\n')
		}
		e.data = append(e.data, value...)
		return string(field) == "error"
	case "event":
		return string(value) == "error"
	case "", "id", "retry":
	default:
		e.stray = append(e.stray, line[:min(len(line), maxErrorBody-len(e.stray))]...)
	}
	return false
}
