package record

// TooManyTokens reports whether a server's count of a reply is more than it can
// have generated under the limit. Speculation may pass the limit by a few tokens,
// and a server that ignores the limit shows that by its chunks.
func TooManyTokens(tokens, chunks, limit int) bool {
	const overshoot = 8
	most := max(limit, chunks)
	return tokens > most+max(overshoot, most/8)
}

// TooFewTokens reports whether a count is less than the chunks of text prove. A
// count that reaches the limit stands, since a proxy may split tokens into chunks.
func TooFewTokens(tokens, chunks, limit int) bool {
	return tokens < limit-1 && chunks > tokens+2+tokens/8
}
