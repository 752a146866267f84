// Package inline lets a hot function be inlined although it exceeds the compiler's budget. A
// function whose whole body is a literal passed to one of these is cheap enough to inline, and a
// literal that is called once gets ten times the budget. If the compiler declines, the code is
// still correct, with one more call.
//
// The compiler treats a helper inside itself as recursion, and stops inlining there. So each
// helper has a copy for each further level of nesting.
package inline

// Do calls f.
func Do(f func()) { f() }

// Do2 is [Do] for a second level.
func Do2(f func()) { f() }

// Do3 is [Do] for a third level.
func Do3(f func()) { f() }

// Do4 is [Do] for a fourth level.
func Do4(f func()) { f() }

// Value calls f.
func Value[A any](f func() A) A { return f() }

// Value2 is [Value] for a second level.
func Value2[A any](f func() A) A { return f() }

// Value3 is [Value] for a third level.
func Value3[A any](f func() A) A { return f() }

// Value4 is [Value] for a fourth level.
func Value4[A any](f func() A) A { return f() }

// Pair calls f.
func Pair[A, B any](f func() (A, B)) (A, B) { return f() }
