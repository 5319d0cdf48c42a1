//go:build !cgo || !ORT

package backend

// Host is a hugot session that the host program owns. There is none in this build.
type Host struct{}

func (*Host) adopt(*Runtime) {}
