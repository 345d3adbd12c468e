//go:build unix

package disk

import "syscall"

// nonblocking changes nothing for an ordinary file. It keeps the opening of a
// pipe from waiting.
const nonblocking = syscall.O_NONBLOCK
