package syncmap

import "github.com/selforg-go/selforg/internal/keys"

// Hash returns the hash of key. It panics if key is unhashable.
func Hash[K comparable](t *Table, key K) uint32 {
	if keys.MaybeString[K]() && t.hasher.Kind() == keys.KindString {
		return t.hashString(keys.AsString(key))
	}
	if keys.MaybeWord[K]() && t.hasher.Kind() == keys.KindWord {
		return t.hasher.Word(keys.AsWord(key))
	}
	return keys.Hash(&t.hasher, key)
}

func (t *Table) hashString(key string) uint32 {
	if len(key) > keys.MaxShort {
		return keys.Hash(&t.hasher, key)
	}
	return t.hashShortString(keys.WordsOf(key), len(key))
}

// hashShortString includes length because words is padded with zeros, and so is the same
// for strings that differ only in trailing NUL bytes.
func (t *Table) hashShortString(words keys.Words, length int) uint32 {
	return t.hasher.Short(words) + uint32(length)
}

// isShortString reports whether key's node is a shortNode. key is valid only if t has string keys.
func (t *Table) isShortString(key string) bool {
	return t.hasher.Kind() == keys.KindString && len(key) <= keys.MaxShort
}

// getWords keeps the code of [keys.WordsOf] out of the generic functions.
//
//go:noinline
func getWords(key string) keys.Words { return keys.WordsOf(key) }
