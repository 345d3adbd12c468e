// Package telemetry reads logs of GPU samples over time, such as nvidia-smi's CSV,
// and turns them into figures of the runs that they are linked to. A log is read as a
// stream, and only its sums are kept.
package telemetry

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/plain"
)

const (
	// headerLines is how far into a file the header may stand, and jsonHeaderLines the first JSON line.
	headerLines, jsonHeaderLines = 30, 5
	// busyPercent is the utilisation from which a GPU is at work.
	busyPercent = 10
	// Rows that name no GPU are one sample of several if less than sameSample seconds apart.
	sameSample = 0.02
	maxGPUs    = 64
)

// A Log is the summary of one file.
type Log struct {
	// Skipped counts the lines after the header that are no samples.
	Skipped int
	// Unread counts the readings that are no number, or none that a sensor can give. FirstUnread quotes one.
	Unread      int
	FirstUnread string

	header *header
	line   int
	// whole covers every sample, and busy those from the first at which a GPU
	// worked to the last.
	whole, busy window
	gpus        int
	// uneven is set where rows name no GPU, and samples differ in their number of rows.
	uneven bool
	// restarted is set where the clock went back, so that the length of a gap is unknown.
	restarted bool
	// parts covers the spans that Read was given.
	parts []window
	// limits holds the distinct limits on a GPU's power, in whole watts.
	limits []float64
}

// A Span is a stretch of a log, in seconds from its first sample.
type Span struct{ From, To float64 }

// A window sums up a stretch of samples.
type window struct {
	samples int
	// start is the seconds from the log's first sample to the window's, and elapsed from
	// there to its last.
	start, elapsed float64
	sensors        [sensors]readings
}

type readings struct {
	n             int
	sum, min, max float64
}

// add takes in a sample that lies so many seconds after the log's first.
func (w *window) add(s *sample, at float64) {
	if w.samples++; w.samples == 1 {
		w.start = at
	}
	w.elapsed = at - w.start
	for i, v := range &s.values {
		if r := &w.sensors[i]; s.read[i] && !s.missing[i] {
			if r.n == 0 || v < r.min {
				r.min = v
			}
			r.n, r.sum, r.max = r.n+1, r.sum+v, max(r.max, v)
		}
	}
}

// interval returns the mean seconds between samples.
func (w *window) interval() float64 { return w.elapsed / float64(max(1, w.samples-1)) }

// seconds returns the time that the samples stand for.
func (w *window) seconds() float64 { return w.elapsed + w.interval() }

// A sample is the readings of all GPUs at one time.
type sample struct {
	rows   int
	time   float64
	values [sensors]float64
	// read marks the sensors that gave a value, and missing those that failed to on some GPU, so that their sum is no reading.
	read, missing [sensors]bool
}

type reader struct {
	*Log
	// example reads numbers. It holds one row, whose decimal marks stand for all.
	example *grid.Table
	cells   []string
	current sample
	// ids holds the GPUs of the current sample.
	ids []string
	// rowTime is that of the latest row, and sampleTime that of the latest whole sample.
	rowTime, sampleTime float64
	stamps              format.Clock
	// dateless is set once a day could not be read. As only the steps between samples matter, the time of day then does.
	dateless bool
	// lastWidth is the length of the latest row's last cell.
	lastWidth int
	// sinceBusy covers the samples from the first busy one on.
	sinceBusy window
	// spans are those of parts, and next indexes the first that has not ended.
	spans []Span
	next  int
}

// Read summarises a log of UTF-8 text, and each of the spans, which are in order and do
// not overlap. It returns nil for any other file, of which it reads only the first lines.
func Read(r io.Reader, spans ...Span) (*Log, error) {
	lines := bufio.NewReaderSize(r, 1<<15)
	t := reader{Log: &Log{parts: make([]window, len(spans))}, spans: spans, rowTime: math.NaN(), sampleTime: math.NaN()}
	var err error
	for number := 1; err != io.EOF && (t.header != nil || number <= headerLines); number++ {
		var raw []byte
		raw, err = lines.ReadSlice('\n')
		switch line, tooLong := string(bytes.TrimSpace(raw)), errors.Is(err, bufio.ErrBufferFull); {
		case t.header == nil && (tooLong || number > jsonHeaderLines && strings.HasPrefix(line, "{")):
			return nil, nil
		case tooLong:
			t.Skipped++
		case err != nil && err != io.EOF:
			return nil, err
		case t.header == nil:
			if t.header, t.line = parseHeader(line), number; t.header == nil {
				continue
			}
			ahead, _ := lines.Peek(lines.Buffered())
			if t.header.settleTick(string(ahead)); t.header.isJSON() && !t.row(line, false) {
				return nil, nil
			}
		case line == "" || line[0] == '#' || line == t.header.line:
		case t.row(line, err == io.EOF), t.row(norm.NFKC.String(line), err == io.EOF): // The second has no full-width digits.
		default:
			t.Skipped++
		}
	}
	if t.current.rows >= t.gpus { // The log may end within a sample.
		t.flush()
	}
	if t.header == nil || t.Skipped > t.whole.samples+1 || t.header.isJSON() && t.whole.samples < 2 {
		return nil, nil
	}
	return t.Log, nil
}

// Preamble returns the number of lines before the header.
func (l *Log) Preamble() int { return l.line - 1 }

// row adds a line to the current sample or starts the next, and reports whether it was a row.
func (t *reader) row(line string, unended bool) bool {
	h := t.header
	if t.cells = h.split(line, t.cells); len(t.cells) != len(h.names) {
		return false
	}
	width := len(t.cells[len(t.cells)-1])
	if unended && width < t.lastWidth && !h.isJSON() {
		return false // The sampler was killed within a number.
	}
	now := math.NaN()
	if h.clock >= 0 {
		if now = t.clock(t.cells[h.clock]); math.IsNaN(now) {
			return false
		}
	}
	if t.startsSample(now) {
		t.flush()
	}
	if t.current.rows++; t.current.rows == 1 {
		t.current.time = now
	}
	if t.rowTime, t.lastWidth = now, width; h.gpu >= 0 {
		t.ids = append(t.ids, t.cells[h.gpu])
	}
	for i := range h.columns {
		t.addReading(&h.columns[i])
	}
	return true
}

func (t *reader) startsSample(now float64) bool {
	switch {
	case t.current.rows == maxGPUs:
		t.uneven = true
		return true
	case t.header.gpu >= 0:
		return slices.Contains(t.ids, t.cells[t.header.gpu])
	}
	return t.gpus == 1 || !(math.Abs(now-t.rowTime) < sameSample)
}

// flush ends the current sample.
func (t *reader) flush() {
	s := &t.current
	if s.rows == 0 {
		return
	}
	if t.gpus > 0 && s.rows != t.gpus {
		t.uneven = t.uneven || t.header.gpu < 0 || s.rows > t.gpus
		s.missing[power], s.missing[gpuMemory] = true, true
	}
	t.gpus = max(t.gpus, s.rows)
	step := s.time - t.sampleTime
	if t.restarted = t.restarted || step < 0; !(step > 0) { // The clock is missing, or was started again.
		step = t.whole.interval()
	}
	at := t.whole.elapsed + step
	t.whole.add(s, at)
	for t.next < len(t.spans) && t.spans[t.next].To < at {
		t.next++
	}
	if t.next < len(t.spans) && t.spans[t.next].From <= at {
		t.parts[t.next].add(s, at)
	}
	busy := s.values[utilisation] >= busyPercent
	if busy || t.sinceBusy.samples > 0 {
		t.sinceBusy.add(s, at)
	}
	if busy {
		t.busy = t.sinceBusy
	}
	t.sampleTime, t.current, t.ids = s.time, sample{}, t.ids[:0]
}

// clock returns the row's time in seconds, or NaN.
func (t *reader) clock(cell string) float64 {
	if !strings.Contains(cell, ":") {
		n, err := t.number(t.header.clock, false)
		if err != nil {
			return math.NaN()
		} else if seconds := format.ClockSeconds(n.Value); seconds != n.Value {
			return seconds
		}
		return n.Value * t.header.tick
	}
	if !t.dateless {
		if seconds := t.stamps.Seconds(cell); !math.IsNaN(seconds) {
			return seconds
		}
	}
	hour := strings.LastIndexByte(cell[:strings.IndexByte(cell, ':')], ' ') + 1
	seconds := t.stamps.Seconds(cell[hour:])
	t.dateless = t.dateless || !math.IsNaN(seconds)
	return seconds
}

// number reads a cell as any table's. The first row is the example to go by, until one has a mark that it does not settle.
func (t *reader) number(index int, whole bool) (grid.Number, error) {
	if t.example != nil {
		if n, err := t.example.Parse(t.cells[index], index, whole); err == nil || !errors.Is(err, grid.ErrAmbiguous) {
			return n, err
		}
	}
	t.example = grid.NewTable(t.header.separator, t.header.names, grid.Row{Cells: slices.Clone(t.cells)})
	return t.example.Parse(t.cells[index], index, whole)
}

// addReading adds a cell to the current sample, in its sensor's unit. It counts a figure that cannot be read.
func (t *reader) addReading(c *column) {
	if c.sensor == gpuMemory && t.header.capacity >= 0 && inGB.MatchString(t.cells[t.header.capacity]) {
		c.scale = 1
	}
	n, err := t.number(c.index, c.sensor.isMemory() && c.scale < 1)
	if err == nil && n.Unit != "" && n.Unit != c.unit {
		if scale := c.sensor.scaleOf(n.Unit); scale > 0 {
			c.unit, c.scale = n.Unit, scale
		}
	}
	s, v := &t.current, n.Value*c.scale
	if err != nil || n.Unit != "" && n.Unit != c.unit || v < 0 || v >= ranges[c.sensor].limit {
		s.missing[c.sensor] = c.sensor.summed()
		if cell := t.cells[c.index]; strings.ContainsFunc(cell, unicode.IsDigit) { // Words such as [N/A] stand for no reading.
			if t.Unread++; t.Unread == 1 {
				t.FirstUnread = fmt.Sprintf("%q in the column %q", plain.Shorten(cell, 40), plain.Shorten(t.header.names[c.index], 60))
			}
		}
		return
	}
	if s.read[c.sensor] = true; c.sensor.summed() {
		s.values[c.sensor] += v
	} else {
		s.values[c.sensor] = max(s.values[c.sensor], v)
	}
	if c.sensor == powerLimit && v > 0 && len(t.limits) <= maxGPUs && !slices.Contains(t.limits, math.Round(v)) {
		t.limits = append(t.limits, math.Round(v))
	}
}
