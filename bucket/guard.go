package bucket

// The states in which an Index refuses writes.

// Freeze makes x read-only. Lookups then write nothing, and writes panic.
func (x *Index) Freeze() {
	if x.IsFrozen() {
		return // without a write, since other goroutines may be reading
	}
	x.CheckResizable()
	x.flags |= flagFrozen
	if c := x.chains; c != nil {
		c.counterLimit, c.headLimit, c.pending = 0, 0, nil
	}
}

// IsFrozen reports whether [Index.Freeze] has been called.
func (x *Index) IsFrozen() bool { return x.flags&flagFrozen != 0 }

// BeginCallback makes insertions and deletions panic until [Index.EndCallback] is called
// with the result.
func (x *Index) BeginCallback() (isNested bool) {
	isNested = x.flags&flagUpdating != 0
	x.flags |= flagUpdating
	return isNested
}

// EndCallback reverts [Index.BeginCallback].
func (x *Index) EndCallback(isNested bool) {
	if !isNested {
		x.flags &^= flagUpdating
	}
}

// CheckEmpty panics unless x has no entries and may be changed.
func (x *Index) CheckEmpty() {
	if x.CheckResizable(); x.Len() > 0 {
		panic("table: Configure and Init require an empty table")
	}
}

// CheckMutable panics if x is frozen.
func (x *Index) CheckMutable() {
	if x.flags&flagFrozen != 0 {
		panic("table: write to a frozen table")
	}
}

// IsResizable reports whether entries may be inserted and deleted.
func (x *Index) IsResizable() bool { return x.flags&(flagFrozen|flagUpdating|flagResizing) == 0 }

// CheckResizable panics unless [Index.IsResizable]. No call returns from it, so the caller need not save its registers.
func (x *Index) CheckResizable() {
	if !x.IsResizable() {
		panic(x.describeRefusal())
	}
}

//go:noinline
func (x *Index) describeRefusal() string {
	x.CheckMutable()
	if x.flags&flagUpdating != 0 {
		return "table: insertion or deletion inside the callback of Update, or concurrent with it"
	}
	return ConcurrentWritesMessage
}
