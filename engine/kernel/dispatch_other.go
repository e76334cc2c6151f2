package kernel

func accelerated() []*Set { return nil }

func (s *Set) sumTile(t *tile, p *Product) { t.sum(p) }
func (p *Product) run(s *Set)              { p.portable(s) }
func (p *activation) run(*Set)             { p.portable() }
func (p *softmax) run(*Set)                { p.portable() }
func (p *softmaxGradient) run(*Set)        { p.portable() }
func (p *transposition) run(*Set)          { p.portable() }
func (p *squaredError) run(*Set)           { p.portable() }
func (p *logLoss) run(*Set)                { p.portable() }
func (p *dropout) run(*Set)                { p.portable() }
func (p *noise) run(*Set)                  { p.portable() }
func (p *sgd) run(*Set)                    { p.portable() }
func (p *adam) run(*Set)                   { p.portable() }
func (p *multiplyAdd) run(*Set)            { p.portable() }
