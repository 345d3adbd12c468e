package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

// Limits on one streamed reply. A million tokens take about 300 MB. The limit on chunks is
// relative to the tokens asked for, and stops a server that never stops.
const (
	maxEvent    = 4 << 20
	maxText     = 16 << 20
	maxStream   = 1 << 30
	spareChunks = 4096
)

// A stream gathers one reply.
type stream struct {
	Reply
	client    *Client
	maxTokens int
	// watchdog fails a stream that stalls. Only a token restarts it, or a server that sends
	// nothing but comments and empty chunks would hold a run for ever.
	watchdog *time.Timer

	// first and lastText bound the chunks with text. lastToken can be later, where
	// the server counted a token that has no text.
	first, lastText, lastToken, finished, ended time.Time
	counted                                     int
	answer, thought                             []byte
	usage                                       usage
	timings                                     *timings
	// chunk is the latest, whose memory the next one takes.
	chunk chunk
}

// read takes the chunks of a reply until it ends or fails.
func (s *stream) read(ctx context.Context, body io.Reader) *Fault {
	timed := &timedReader{Reader: body}
	events := bufio.NewScanner(timed)
	events.Buffer(make([]byte, 8<<10), maxEvent)
	events.Split(splitEvent)
	var data, stray []byte // A server that does not stream leaves its reply in stray.
	for events.Scan() {
		var failed bool
		switch data, failed = appendData(data[:0], events.Bytes()); {
		case len(data) == 0 && len(stray) == 0 && !bytes.HasPrefix(events.Bytes(), []byte(":")):
			stray = bytes.Clone(bytes.TrimSpace(events.Bytes()))
		case len(data) == 0:
		case failed:
			return s.client.statusFault(http.StatusOK, data)
		case string(data) == "[DONE]":
			return nil
		default:
			// Where the connection failed, that is the cause of a broken last event.
			if fault := s.take(data, timed.arrived); fault != nil && (events.Err() == nil || !fault.Among(Cut, Protocol)) {
				return fault
			}
		}
	}
	switch {
	case events.Err() != nil:
		return s.client.transportFault(ctx, events.Err())
	case !s.ended.IsZero() || len(stray) == 0:
		return nil
	case gjson.GetBytes(stray, "error").Type != gjson.Null:
		return s.client.statusFault(http.StatusOK, stray)
	}
	return s.client.fault(Protocol, "it is not an event stream")
}

// take adds a chunk that arrived at a time.
func (s *stream) take(data []byte, at time.Time) *Fault {
	c := &s.chunk
	*c = chunk{Choices: c.Choices[:0]}
	switch err := json.Unmarshal(data, c, lenient); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return s.client.fault(Cut, "it ends inside an event")
	case err != nil:
		return s.client.fault(Protocol, "an event is not a chunk: "+err.Error())
	case c.Error != nil || c.Object == "error":
		return s.client.statusFault(http.StatusOK, data)
	}
	s.ended, s.fingerprint, s.timings = at, cmp.Or(c.Fingerprint, s.fingerprint), cmp.Or(c.timings(), s.timings)
	// Ollama puts an all-zero usage on every chunk but the last.
	if c.Usage.PromptTokens > 0 || c.Usage.CompletionTokens > 0 {
		s.usage = c.Usage
	}
	if len(c.Choices) > 0 {
		s.takeChoice(&c.Choices[0], c.Usage.CompletionTokens, at)
	}
	switch {
	case len(s.answer)+len(s.thought) > maxText:
		return s.client.fault(TooLarge, "its text is over 16 MiB")
	case len(s.GapsUS) > 4*s.maxTokens+spareChunks:
		return s.client.fault(TooLarge, fmt.Sprintf("%d chunks came for at most %d tokens", len(s.GapsUS), s.maxTokens))
	}
	return nil
}

// takeChoice times a chunk if it holds generated text, or if the server's count of tokens
// has grown. A role or a progress report is not a token.
func (s *stream) takeChoice(c *choice, count int, at time.Time) {
	answer, thought := c.Text+c.Delta.Content, cmp.Or(c.Delta.Reasoning, c.Delta.ReasoningContent) // Some servers send both.
	hasText := answer != "" || thought != "" || len(c.Delta.ToolCalls) > 0
	if hasText || s.Finish == "" && s.counted > 0 && count > s.counted {
		s.lastToken = at
		s.watchdog.Reset(s.client.timeout)
	}
	if s.counted = max(s.counted, count); s.Finish == "" {
		s.Finish, s.finished = c.FinishReason, at
	}
	if !hasText {
		return
	}
	if s.first.IsZero() {
		s.first, s.FirstTokens = at, bounded(count)
	} else {
		s.GapsUS = append(s.GapsUS, at.Sub(s.lastText).Round(time.Microsecond).Microseconds())
	}
	s.answer, s.thought, s.lastText = append(s.answer, answer...), append(s.thought, thought...), at
}
