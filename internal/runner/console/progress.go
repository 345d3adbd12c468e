// Package console shows the runner's work to its user: progress while it runs,
// and a summary afterwards.
package console

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/benchbook/benchbook/internal/plain"
)

// Progress is a bar on a terminal, and a line for each stage anywhere else.
type Progress struct {
	mu  sync.Mutex
	out io.Writer
	// bar is nil where out is no terminal.
	bar          *progressbar.ProgressBar
	ended, total int
	drawn        time.Time
}

// NewProgress starts to show the progress of total timed requests.
func NewProgress(out io.Writer, terminal bool, total int) *Progress {
	p := &Progress{out: out, total: total}
	if terminal && total > 0 {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(16), progressbar.OptionShowCount(),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
	}
	return p
}

// Stage implements runner.Progress.
func (p *Progress) Stage(text string) {
	const width = 36 // What the bar leaves of a line of 80.
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Set(p.ended) // A bar that cannot be drawn stops nothing.
		p.bar.Describe(plain.Shorten(plain.Line(text), width))
	} else {
		fmt.Fprintf(p.out, "[%d/%d] %s\n", p.ended, p.total, plain.Line(text))
	}
}

// Ended implements runner.Progress.
func (p *Progress) Ended() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended++
	// Drawing for each of hundreds of requests would disturb their timing.
	if now := time.Now(); p.bar != nil && now.Sub(p.drawn) > 100*time.Millisecond {
		p.drawn = now
		_ = p.bar.Set(p.ended) // A bar that cannot be drawn stops nothing.
	}
}

// Warn implements runner.Progress.
func (p *Progress) Warn(text string) {
	p.Clear()
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintln(p.out, "benchbook:", plain.Lines(text))
}

// Clear removes the bar, until there is more progress.
func (p *Progress) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear() // A bar that cannot be drawn stops nothing.
	}
}
