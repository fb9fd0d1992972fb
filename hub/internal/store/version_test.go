package store

import "testing"

func putNumber(t *testing.T, s *Store, number int) {
	must(t, s.Update(func(tx *Tx) error { tx.Put("number", number); return nil }))
}

func hasNumber(t *testing.T, s *Snapshot, want int) {
	t.Helper()
	if got := 0; !s.Get("number", &got) || got != want {
		t.Errorf("it reads %d, and should read %d", got, want)
	}
}

func TestReaderNeitherWaitsForACommitNorSeesItEarly(t *testing.T) {
	s := open(t, t.TempDir())
	putNumber(t, s, 1)
	txn := s.versions.edit()
	must(t, txn.Set([]byte(recordPrefix+"number"), []byte("2")))
	must(t, s.versions.commit(func(version uint64) error {
		must(t, txn.CommitAt(version, nil))
		return s.View(func(during *Snapshot) error { hasNumber(t, during, 1); return nil })
	}))
	must(t, s.View(func(after *Snapshot) error { hasNumber(t, after, 2); return nil }))
}

func TestCompactionSparesWhatAnOpenReaderSees(t *testing.T) {
	s := open(t, t.TempDir())
	putNumber(t, s, 1)
	old, done := s.versions.read()
	defer done()
	for number := range 3 {
		putNumber(t, s, 2+number)
		must(t, s.compact())
	}
	hasNumber(t, &Snapshot{txn: old}, 1)
}

func TestWriteAfterAReopeningLiesAboveTheOldOnes(t *testing.T) {
	dir := t.TempDir()
	for round := range 3 {
		s := open(t, dir)
		for range 3 - round {
			putNumber(t, s, round)
		}
		must(t, s.View(func(now *Snapshot) error { hasNumber(t, now, round); return nil }))
		must(t, s.Close())
	}
}
