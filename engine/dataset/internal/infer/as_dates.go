package infer

import "github.com/netbreed/netbreed/engine/dataset/internal/cell"

// asDates fits dates, and months, quarters and weeks as their first days.
func asDates(s *statistics) (*reading, bool) {
	r := s.reread(cell.Date, cell.ParsePeriod)
	if r.values > 0 { // beside other dates, 20240131 is one too
		for id, v := range s.parsed {
			if v.Kind != cell.Number {
				continue
			}
			if v = cell.ParseDate(s.texts.Text(id)); v.Kind == cell.Date {
				r.set(s, id, v)
				r.values, r.strays, r.distinctStrays = r.values+s.uses[id], r.strays-s.uses[id], r.distinctStrays-1
			}
		}
	}
	return r, r.prevails(s)
}
