package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
)

// Limits on what one reply may make us keep. The chunk limit is relative to the
// tokens asked for, and stops a server that never stops.
const (
	maxText     = 16 << 20
	spareChunks = 4096
)

// A stream gathers one reply.
type stream struct {
	client    *Client
	maxTokens int
	// watchdog fails a stream that stalls. Only a token restarts it, or a server that sends
	// nothing but comments and empty chunks would hold a run for ever.
	watchdog *time.Timer

	// first and lastText bound the chunks with text. lastToken can be later, where
	// the server counted a token that has no text.
	first, lastText, lastToken, finished, ended time.Time
	gaps                                        []int64
	firstTokens, counted                        int
	answer, thought                             []byte
	finishReason, fingerprint                   string
	usage                                       *usage
	timings                                     *llamaTimings
	stats                                       *lmStudioStats
}

func (s *stream) read(ctx context.Context, body io.Reader) *Fault {
	e := newEventReader(body)
	var c chunk
	for {
		switch err := e.next(); {
		case errors.Is(err, io.EOF) && s.ended.IsZero() && len(e.stray) > 0:
			return s.notAStream(e.stray)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return s.client.transportFault(ctx, err)
		case e.failure:
			return s.client.statusFault(200, e.data)
		case string(e.data) == "[DONE]":
			return nil
		}
		c = chunk{Choices: c.Choices[:0]}
		if err := json.Unmarshal(e.data, &c, lenient); errors.Is(err, io.ErrUnexpectedEOF) {
			return s.client.fault(Cut, "it ends inside an event")
		} else if err != nil {
			return s.client.fault(Protocol, "an event is not a chunk: "+err.Error())
		}
		if c.Error != nil || c.Object == "error" {
			return s.client.statusFault(200, e.data)
		}
		if fault := s.take(&c, e.arrived); fault != nil {
			return fault
		}
	}
}

func (s *stream) notAStream(body []byte) *Fault {
	var c chunk
	if json.Unmarshal(body, &c, lenient) == nil && c.Error != nil {
		return s.client.statusFault(200, body)
	}
	return s.client.fault(Protocol, "it is not an event stream")
}

func (s *stream) take(c *chunk, at time.Time) *Fault {
	s.ended = at
	generating := s.finishReason == ""
	s.fingerprint, s.timings, s.stats = cmp.Or(c.Fingerprint, s.fingerprint), cmp.Or(c.Timings, s.timings), cmp.Or(c.Stats, s.stats)
	// Ollama puts an all-zero usage on every chunk but the last.
	if u := c.Usage; u != nil && (u.PromptTokens > 0 || u.CompletionTokens > 0) {
		s.usage = u
	}
	if len(c.Choices) == 0 {
		return nil
	}
	choice := &c.Choices[0]
	if choice.FinishReason != "" && generating {
		s.finishReason, s.finished = choice.FinishReason, at
	}
	s.takeText(choice, c.Usage, at)
	if c.Usage != nil && generating && c.Usage.CompletionTokens > s.counted {
		if s.counted > 0 {
			s.lastToken = at
			s.watchdog.Reset(s.client.timeout)
		}
		s.counted = c.Usage.CompletionTokens
	}
	if len(s.answer)+len(s.thought) > maxText {
		return s.client.fault(TooLarge, "its text is over 16 MiB")
	}
	if len(s.gaps) > 4*s.maxTokens+spareChunks {
		return s.client.fault(TooLarge, fmt.Sprintf("%d chunks came for at most %d tokens", len(s.gaps), s.maxTokens))
	}
	return nil
}

// takeText times a chunk if it holds generated text. A role or a progress
// report is not a token.
func (s *stream) takeText(c *choice, u *usage, at time.Time) {
	answer, thought := c.Text+c.Delta.Content, cmp.Or(c.Delta.Reasoning, c.Delta.ReasoningContent) // Some servers send both.
	if answer == "" && thought == "" && len(c.Delta.ToolCalls) == 0 {
		return
	}
	s.answer, s.thought = append(s.answer, answer...), append(s.thought, thought...)
	if s.first.IsZero() {
		s.first = at
		if u != nil {
			s.firstTokens = bounded(u.CompletionTokens)
		}
	} else {
		s.gaps = append(s.gaps, at.Sub(s.lastText).Round(time.Microsecond).Microseconds())
	}
	s.lastText, s.lastToken = at, at
	s.watchdog.Reset(s.client.timeout)
}
