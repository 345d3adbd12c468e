package plan

import (
	"strings"
	"sync"
)

// A tail keeps the end of a server's output.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(p), nil
}

func (t *tail) String() string {
	const shown = 8
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(t.data), "\r", "")), "\n")
	return strings.Join(lines[max(0, len(lines)-shown):], "\n")
}
