package predict

// Most contexts of a large model have two words and one successor, so they have no hash
// table of their own. They form a trie with the successor lists: the context (a, b) is
// linked from successor b of the context (a), which is linked from the word a.

// A contextKey holds the words of a context. older is 0 for a context of one word, and
// both are 0 for the empty context.
type contextKey struct{ older, latest wordID }

func (k contextKey) countWords() int { return int(min(k.older, 1) + min(k.latest, 1)) }

// packWords returns k as an integer, which hashes faster than a struct.
func (k contextKey) packWords() uint64 { return uint64(k.older)<<32 | uint64(k.latest) }

// A contextID numbers a model's contexts from 1, in order of insertion. 0 means no context.
type contextID uint32

type context struct {
	key  contextKey
	list successorList
}

func (m *Model) getContext(id contextID) *context { return m.contexts.getElement(uint32(id - 1)) }

// iterateContexts yields the contexts in order of insertion.
func (m *Model) iterateContexts(yield func(*context) bool) {
	for i := range m.contexts.length {
		if !yield(m.contexts.getElement(i)) {
			return
		}
	}
}

// findContext returns the ID of the context with key, or 0 if there is none. link is the
// field of the trie for that ID, or nil if the trie has no such field.
func (m *Model) findContext(key contextKey) (id contextID, link *contextID) {
	switch {
	case key.latest == 0:
		return m.emptyContext, &m.emptyContext
	case key.older == 0:
		link = &m.vocabulary.getEntry(key.latest).context
		return *link, link
	}
	if parent := m.vocabulary.getEntry(key.older).context; parent != 0 {
		list := m.getContext(parent).list
		if index, found := m.lists.findSuccessor(list, key.latest); found {
			if link = &m.lists.getSuccessors(list)[index].extension; *link != 0 {
				return *link, link
			}
		}
	}
	id, _ = m.unlinkedContexts.Peek(key.packWords())
	return id, link
}

// getOrInsertList returns the successor list of the context with key. It inserts an unknown
// context with an empty list, to which the caller must add a successor.
func (m *Model) getOrInsertList(key contextKey) *successorList {
	id, link := m.findContext(key)
	if id == 0 {
		id = m.appendContext(context{key: key})
		m.linkContext(key, id, link)
	}
	return &m.getContext(id).list
}

// appendContext stores c, which findContext finds only after a call of linkContext.
func (m *Model) appendContext(c context) contextID {
	id := contextID(m.contexts.allocate(1) + 1)
	*m.getContext(id) = c
	return id
}

// linkContext maps key to id. link is the result of findContext for key.
func (m *Model) linkContext(key contextKey, id contextID, link *contextID) {
	if link != nil {
		*link = id
	} else {
		m.unlinkedContexts.Set(key.packWords(), id)
	}
}
