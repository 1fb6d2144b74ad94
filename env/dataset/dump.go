package dataset

import (
	"iter"
	"path/filepath"
)

// Dump is a directory of trajectories whose files have been checked.
type Dump struct {
	Dir string
	*Manifest
}

// Open reads a dump of any solver version, finished or not. Its error names every damaged shard.
func Open(dir string) (*Dump, error) {
	m, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	if err := m.checkShards(dir); err != nil {
		return nil, err
	}
	return &Dump{dir, m}, nil
}

func (d *Dump) episodes(shard Shard) iter.Seq2[*Episode, error] {
	return readTable(filepath.Join(d.Dir, shard.EpisodesFile.Name), episodeColumns)
}

// Summary is what the episodes of a dump add up to.
type Summary struct {
	Instances int   `json:"instances"`
	Steps     int64 `json:"steps"`
	Nodes     int64 `json:"nodes"`
	// Bytes is the size of the shards.
	Bytes int64 `json:"bytes"`
	// Statuses counts the episodes by how they ended.
	Statuses map[string]int64 `json:"statuses"`
}

// Summarize reads all episodes.
func (d *Dump) Summarize() (Summary, error) {
	s, instances := Summary{Statuses: map[string]int64{}}, map[string]bool{}
	for _, shard := range d.Shards {
		s.Bytes += shard.SamplesFile.Bytes + shard.EpisodesFile.Bytes
		for e, err := range d.episodes(shard) {
			if err != nil {
				return s, err
			}
			s.Steps, s.Nodes = s.Steps+int64(len(e.Answers)), s.Nodes+e.Nodes
			s.Statuses[e.Status]++
			instances[e.Instance] = true
		}
	}
	s.Instances = len(instances)
	return s, nil
}
