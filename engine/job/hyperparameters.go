package job

// Hyperparameters are the part of a member's training that breeding can change. JSON calls them its recipe.
type Hyperparameters struct {
	Encoding     string  `json:"encoding,omitempty"`
	Activation   string  `json:"activation"`
	LearningRate float64 `json:"learning_rate"`
	WeightDecay  float64 `json:"weight_decay"`
	Dropout      float64 `json:"dropout"`
	InputL1      float64 `json:"input_l1"`
	InputNoise   float64 `json:"input_noise"`
	// The share of the columns that it reads: those that boosted trees find most useful.
	InputShare float64 `json:"input_share"`
	BatchSize  int     `json:"batch_size"`
	// Whether Shampoo preconditions Adam's steps.
	Shampoo bool `json:"shampoo,omitempty"`
	// The length of the schedule. Early stopping may end it sooner.
	Epochs int `json:"epochs"`
	// The learned curves of each number.
	Curves int `json:"curves,omitempty"`
	// The most knots of each curve.
	Knots int `json:"knots,omitempty"`
	// The most levels of a category that is one-hot encoded. With more, it has a learned embedding.
	OneHot int `json:"one_hot,omitempty"`
	// The learning rate of curves and embeddings, as a multiple of learning_rate.
	EmbeddingRate float64 `json:"embedding_rate,omitempty"`
	// Their weight decay.
	EmbeddingDecay float64 `json:"embedding_decay,omitempty"`
	// The learning rate of a scale on each input, as a multiple of learning_rate; 0 for no scales.
	ScaleRate float64 `json:"scale_rate,omitempty"`
	// Whether it also reads the mean target of categories and of pairs of them.
	TargetStatistics bool `json:"target_statistics,omitempty"`
}
