package client

import "bytes"

const (
	shortestLoop  = 48
	longestPeriod = 400
	loopTurns     = 4
)

// looping reports whether text ends by repeating one phrase. Such output is
// easy to draft, and flatters speculative decoding.
func looping(text []byte) bool {
	for period := 1; period <= longestPeriod; period++ {
		span := max(shortestLoop, period*loopTurns)
		if span > len(text) {
			return false
		}
		if tail := text[len(text)-span:]; bytes.Equal(tail[period:], tail[:span-period]) {
			return true
		}
	}
	return false
}
