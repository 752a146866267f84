//go:build !(amd64 || arm64) || android || purego || race || asan || msan

package keys

// Loadable reports whether [Load] accepts s. It implies [IsShort].
func Loadable(s string) bool { return IsShort(s) }

// Load returns the Words of a string that is [Loadable].
func Load(s string) Words { return loadPortably(s) }
