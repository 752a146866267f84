// Package relaxed loads and stores whole words without tearing, as cheaply as the processor
// allows. It gives no ordering between words, so it serves only values for which any stored
// value is a correct one to read: hints, the small list, and links under a version check.
package relaxed
