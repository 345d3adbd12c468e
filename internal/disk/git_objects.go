package disk

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// catFile is a `git cat-file` that answers each id with its size on a line. It
// starts with the first request.
type catFile struct {
	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func (o *catFile) start() error {
	requests, err := o.cmd.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := o.cmd.StdoutPipe()
	if err == nil {
		err = o.cmd.Start()
	}
	if err == nil {
		o.requests, o.replies = requests, bufio.NewReader(replies)
	}
	return err
}

// request sends an id and returns the object's size. The caller holds mu.
func (o *catFile) request(id string) (int64, error) {
	var err error
	if o.requests == nil {
		err = o.start()
	}
	if err == nil {
		_, err = io.WriteString(o.requests, id+"\n")
	}
	var line string
	if err == nil {
		line, err = o.replies.ReadString('\n')
	}
	if err != nil {
		return 0, fmt.Errorf("reading from git: %w", err)
	}
	size, err := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
	if err != nil {
		return 0, errors.New("git has no content for it")
	}
	return size, nil
}

// size is for a process that sends no content.
func (o *catFile) size(id string) (int64, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.request(id)
}

// read is for a process that sends the content after the size.
func (o *catFile) read(id string) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	size, err := o.request(id)
	if err != nil {
		return nil, err
	}
	content := make([]byte, size+1) // Git ends each object with a line break.
	if _, err := io.ReadFull(o.replies, content); err != nil {
		return nil, fmt.Errorf("reading from git: %w", err)
	}
	return content[:size], nil
}

func (o *catFile) close() error {
	if o.requests == nil {
		return nil
	}
	return errors.Join(o.requests.Close(), o.cmd.Wait())
}
