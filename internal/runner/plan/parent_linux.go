package plan

import "syscall"

// dieWithParent stops the server even if we are killed outright.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }
