package addressed

import (
	"dokimi/internal/history"
	"dokimi/internal/record"
)

// byEvidence returns the function that decides each of the threads. All are
// traced first, since a change near two threads belongs to one.
func byEvidence(pr *history.PR, threads []record.Thread, window int) func(int) (record.Verdict, error) {
	inquiries, failures := make([]*inquiry, len(threads)), make([]error, len(threads))
	var all []*inquiry
	for i := range threads {
		if threads[i].Skip != "" {
			continue
		}
		if inquiries[i], failures[i] = newInquiry(pr, &threads[i], window); failures[i] == nil {
			all = append(all, inquiries[i])
		}
	}
	return func(i int) (record.Verdict, error) {
		q := inquiries[i]
		if failures[i] != nil {
			return record.Verdict{}, failures[i]
		}
		q.others = all
		if err := q.observe(); err != nil {
			return record.Verdict{}, err
		}
		verdict := record.NewVerdict(record.Fixed, record.Low, q.evidence...)
		if q.seen != nil {
			verdict.Code = excerpt(q.seen)
		}
		return verdict, nil
	}
}
