//go:build unix && !linux

package plan

import "syscall"

// dieWithParent does nothing: only Linux tells a child that its parent was killed.
func dieWithParent(*syscall.SysProcAttr) {}
