package table

// CheckInvariants verifies the table's index.
func (t *Table[K, V]) CheckInvariants() error { return checkStore(t.store) }

// CheckInvariants verifies the table's index.
func (t *CustomOf[K, V, H]) CheckInvariants() error { return checkStore(t.store) }

func checkStore[K, V any](s *store[K, V]) error {
	if s == nil {
		return nil
	}
	return s.index.CheckInvariants()
}

// NewHint returns a Hint that refers to any slot.
func NewHint(slot uint32) *Hint { return &Hint{slot} }
