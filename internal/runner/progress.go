package runner

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/benchbook/benchbook/internal/plain"
)

// Progress is a bar on a terminal, and a line for each stage anywhere else. A bar that cannot be drawn stops nothing.
type Progress struct {
	Out      io.Writer
	Terminal bool

	// mu is for ended, the only method that is called concurrently.
	mu          sync.Mutex
	bar         *progressbar.ProgressBar
	done, total int
	drawn       time.Time
}

// Expect gives the number of timed requests, before any other report.
func (p *Progress) Expect(total int) {
	if p.total = total; p.Terminal && total > 0 {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.Out), progressbar.OptionSetWidth(16), progressbar.OptionShowCount(),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
	}
}

// Stage says what is being done.
func (p *Progress) Stage(text string) {
	const width = 36 // What the bar leaves of a line of 80.
	if p.bar != nil {
		_ = p.bar.Set(p.done)
		p.bar.Describe(plain.Shorten(plain.Line(text), width))
	} else {
		fmt.Fprintf(p.Out, "[%d/%d] %s\n", p.done, p.total, plain.Line(text))
	}
}

// ended says that one timed request has ended.
func (p *Progress) ended() {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Drawing for each of hundreds of requests would disturb their timing.
	if p.done++; p.bar != nil && time.Since(p.drawn) > 100*time.Millisecond {
		p.drawn = time.Now()
		_ = p.bar.Set(p.done)
	}
}

// Warn reports something that the user should read.
func (p *Progress) Warn(text string) {
	p.Clear()
	fmt.Fprintln(p.Out, "benchbook:", plain.Lines(text))
}

// Clear removes the bar, until there is more progress.
func (p *Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
