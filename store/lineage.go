package store

import "gorm.io/gorm"

// A Lineage is the earlier datasets and networks that a job works out its split
// from, each time that it is planned. They cannot be deleted until it has ended.
type Lineage struct{ Datasets, Networks []string }

// hold records l for a job that tx has made, unless some of it is gone by now.
func (l Lineage) hold(tx *gorm.DB, jobID string) error {
	for _, id := range l.Datasets {
		if err := holdAncestor[Dataset](tx, tx.Where("ready"), jobID, "dataset", id); err != nil {
			return err
		}
	}
	for _, id := range l.Networks {
		if err := holdAncestor[Network](tx, tx, jobID, "network", id); err != nil {
			return err
		}
	}
	return nil
}

func holdAncestor[T any](tx, among *gorm.DB, jobID, noun, id string) error {
	if _, err := take[T](among.Clauses(forShare).Select("id"), noun, id); err != nil {
		return err
	}
	return tx.Exec("INSERT INTO lineage (job_id, ancestor_id) VALUES (?, ?) ON CONFLICT DO NOTHING", jobID, id).Error
}

func refuseIfAncestor(tx *gorm.DB, noun, id string) error {
	return refuseIfNeeded(unfinished(tx).Where("id IN (SELECT job_id FROM lineage WHERE ancestor_id = ?)", id), noun, id)
}
