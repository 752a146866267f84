// Package bucket holds the self-organizing linked lists: [List], which is useful alone,
// and [Index], the key index on which the tables of this module are built.
//
// # Terms
//
// An entry is a key and its value. Its slot is its number in insertion order. A node is the
// memory of a slot: the value, a header of a link and a tag, and the key. An Index maps a key
// to a slot. It does not know the types in a node, so the container gives it a [nodes.Allocator].
//
//	key kind              tag           key in the node       keys are compared by
//	string                the length    the packed string     the Index (strings.go)
//	integer or pointer    the hash      the key               the Index (words.go)
//	any other             the hash      the key               the container (hashed.go)
//
// A link is the next slot of a chain. A bucket is the first slot of a chain, a filter in the
// unused bits of that slot number, and a monitor: the counts of entries and accesses from which
// package adapt decides where a hit moves. A relink carries out that move. It changes only
// links, so a lookup never changes a slot.
//
// # Forms
//
// The small form has at most 8 slots and one bucket, whose whole chain is the bytes of one
// word. Its nodes hold strings unpacked. The ninth live entry converts it to the chained form,
// which has an array of buckets.
//
// # Operations
//
// Every operation is a search, which returns a [SearchResult], and then [Index.RecordAccess],
// [Index.Put] or [Index.Delete]. The methods whose names begin with Access, and those that put
// or delete a string or a word, do both steps in one call. Those that begin with Test are inlined
// into the container. Which of the fast paths apply is the [Path].
//
// # Deletion and order
//
// A deleted slot stays empty until compaction, which happens only when every slot is used
// and which preserves order. Compaction changes slots but not serials: the serial of an
// entry is the number of insertions before it. A [Cursor] holds a serial, so it survives
// any change and needs no registration.
//
// A tombstone maps the digest of a deleted key to its slot, so that an iteration can
// continue from that key. Tombstones are dropped by the next insertion, Grow, Shrink or Clear.
//
// # Concurrency
//
// Lookups may overlap each other. They then race on the counters, but a relink takes a
// try-lock in the version word or is skipped, a hit is correct in any order of links, and
// a miss that overlapped a relink is repeated under the lock. Every other change needs
// exclusive access. It marks the version word, so that an overlap usually panics.
//
// # Invariants
//
// [Index.CheckInvariants] verifies these between writes:
//
//   - Each live slot is in exactly one chain, that of its hash. No deleted slot is in a chain.
//   - The filter of a bucket has the bit of each node in its chain, and no bit if the chain is empty.
//   - Serials increase with slots.
//   - A deleted or unused slot has no key pointer, no length and a zero [adapt.Record].
package bucket
