// Package intern numbers the distinct texts of a column. It does what a
// map[string]int would, at the speed and size that a lookup for every cell of
// a large file needs: texts share one buffer, and short ones are their own key.
package intern

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
)

// A Set numbers texts from 0, in the order in which they were added. The zero
// value is empty and ready for use.
type Set struct {
	slots []slot // open addressing; a power of two long, at most half full
	text  []byte
	ends  []int32

	probes int // past the first of each search, since the table last grew

	// The hash is random, so that no file can be made to collide. Numbers do
	// not depend on it.
	seed       maphash.Seed
	multiplier uint64
}

type slot struct {
	key  uint64 // a short text itself, or the hash of a long one
	size int32  // of the text, plus 1; 0 in a free slot
	id   int32
}

const (
	short                   = 8 // bytes
	busyProbes, sparseSlots = 256, 256
)

// Len is the number of texts.
func (s *Set) Len() int { return len(s.ends) }

// Size is the bytes of all the texts together.
func (s *Set) Size() int { return len(s.text) }

// Text is the text with the given number. The caller must not change it.
func (s *Set) Text(id int) []byte {
	if id == 0 {
		return s.text[:s.ends[0]]
	}
	return s.text[s.ends[id-1]:s.ends[id]]
}

// Find gives the number of a text, or -1.
func (s *Set) Find(text []byte) int {
	if len(s.slots) == 0 {
		return -1
	}
	key, size := s.key(text), int32(len(text)+1)
	for i := s.home(key); ; i = (i + 1) & (len(s.slots) - 1) {
		at := &s.slots[i]
		if at.key == key && at.size == size && (len(text) <= short || bytes.Equal(text, s.Text(int(at.id)))) {
			return int(at.id)
		}
		if at.size == 0 {
			return -1
		}
		// Every probe past the first is a mispredicted branch, so a small table that is much used is made sparse.
		if s.probes++; s.probes > busyProbes && len(s.slots) < sparseSlots {
			s.grow()
			return s.Find(text)
		}
	}
}

// Add copies a text that Find did not find, and gives its number.
func (s *Set) Add(text []byte) int {
	if 2*s.Len() >= len(s.slots) {
		s.grow()
	}
	id := s.Len()
	s.text = append(s.text, text...)
	s.ends = append(s.ends, int32(len(s.text)))
	s.place(slot{key: s.key(text), size: int32(len(text) + 1), id: int32(id)})
	return id
}

func (s *Set) grow() {
	old := s.slots
	if old == nil {
		s.seed = maphash.MakeSeed()
		s.multiplier = maphash.String(s.seed, "multiplier") | 1
	}
	s.slots, s.probes = make([]slot, max(16, 2*len(old))), 0
	for _, at := range old {
		if at.size != 0 {
			s.place(at)
		}
	}
}

func (s *Set) place(at slot) {
	i := s.home(at.key)
	for s.slots[i].size != 0 {
		i = (i + 1) & (len(s.slots) - 1)
	}
	s.slots[i] = at
}

func (s *Set) home(key uint64) int {
	hi, lo := bits.Mul64(key, s.multiplier)
	const golden = 0x9e3779b97f4a7c15
	i, _ := bits.Mul64((hi^lo)*golden, uint64(len(s.slots)))
	return int(i)
}

func (s *Set) key(text []byte) uint64 {
	if len(text) > short {
		return maphash.Bytes(s.seed, text)
	}
	if cap(text) < short {
		var word [short]byte
		copy(word[:], text)
		return binary.LittleEndian.Uint64(word[:])
	}
	return binary.LittleEndian.Uint64(text[:short]) & (1<<(8*uint(len(text))) - 1)
}
