//go:build !unix

package confined

const nonblocking = 0
