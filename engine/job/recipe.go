package job

// A Recipe is the part of a member's training that breeding can change.
type Recipe struct {
	Encoding     string  `json:"encoding,omitempty"`
	Activation   string  `json:"activation"`
	LearningRate float64 `json:"learning_rate"`
	WeightDecay  float64 `json:"weight_decay"`
	Dropout      float64 `json:"dropout"`
	InputL1      float64 `json:"input_l1"`
	InputNoise   float64 `json:"input_noise"`
	InputShare   float64 `json:"input_share"` // of the encoded inputs, kept after the first half of training
	BatchSize    int     `json:"batch_size"`
	Epochs       int     `json:"epochs"`
}
