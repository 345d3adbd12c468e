//go:build !linux && !darwin

package disk

import "errors"

// exchange is not offered by this system.
func exchange(_, _ string) error { return errors.ErrUnsupported }
