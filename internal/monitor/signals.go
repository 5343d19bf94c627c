package monitor

// Signals are the facts about a page that matter in search, whatever its words.
type Signals struct {
	// Revision says which signals were being recorded when these were read.
	Revision int `json:"revision,omitempty"`
}
