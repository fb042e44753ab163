//go:build !linux

package folder

import "os"

func startWriteback(*os.File) {}
