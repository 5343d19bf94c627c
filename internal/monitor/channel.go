package monitor

import (
	"fmt"
	"net/url"
	"slices"
	"time"
)

// ChannelKind says how a channel's alerts travel.
type ChannelKind string

// The kinds of channel. Telegram covers Bale, which has the same API.
const (
	Webhook  ChannelKind = "webhook"
	Slack    ChannelKind = "slack"
	Telegram ChannelKind = "telegram"
	Email    ChannelKind = "email"
)

// ChannelKinds returns every kind of channel.
func ChannelKinds() []ChannelKind { return []ChannelKind{Webhook, Slack, Telegram, Email} }

// ParseChannelKind returns the kind with the given name.
func ParseChannelKind(name string) (ChannelKind, error) {
	return oneOf("kind of channel", name, ChannelKinds())
}

// Digests reports whether people read the channel, and so get many alerts in one message.
func (k ChannelKind) Digests() bool { return k != Webhook }

// Dialect is the markup that a bot API reads.
type Dialect string

// The dialects.
const (
	TelegramDialect Dialect = "telegram"
	BaleDialect     Dialect = "bale"
)

// ParseDialect returns the dialect with the given name.
func ParseDialect(name string) (Dialect, error) {
	return oneOf("dialect", name, []Dialect{TelegramDialect, BaleDialect})
}

// MaxChannels is how many channels a site may have.
const MaxChannels = 20

// Destination is where alerts go. Each kind uses its own fields.
type Destination struct {
	// URL is a webhook's, or Slack's.
	URL string `json:"url,omitempty"`
	// BotToken, ChatID, APIURL and Dialect are Telegram's.
	BotToken string  `json:"bot_token,omitempty"`
	ChatID   string  `json:"chat_id,omitempty"`
	APIURL   string  `json:"api_url,omitempty"`
	Dialect  Dialect `json:"dialect,omitempty"`
	// Email is the recipient's address.
	Email string `json:"email,omitempty"`
}

// Channel is one place that hears of a site's events.
type Channel struct {
	ID   string      `json:"id"`
	Org  string      `json:"org"`
	Site string      `json:"site"`
	Kind ChannelKind `json:"kind"`
	Name string      `json:"name,omitempty"`
	Destination
	// Secret signs a webhook's requests, or proves that a link came from an e-mail.
	Secret string `json:"secret,omitempty"`
	// Types is empty for the default, which then takes in the types of later releases.
	Types      []EventType `json:"types,omitempty"`
	MinBand    Band        `json:"min_band,omitempty"`
	Language   string      `json:"language"`
	MutedUntil time.Time   `json:"muted_until,omitzero"`
	// Unconfirmed is set while an e-mail's recipient has not agreed to alerts.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	Disabled    bool `json:"disabled,omitempty"`
	// DisabledReason is set when Rasad, and no person, disabled the channel.
	DisabledReason string    `json:"disabled_reason,omitempty"`
	CreatedAt      time.Time `json:"created_at"`
}

// ChannelStatus says whether a channel gets alerts, or why not.
type ChannelStatus string

// The statuses of a channel.
const (
	ChannelActive      ChannelStatus = "active"
	ChannelMuted       ChannelStatus = "muted"
	ChannelUnconfirmed ChannelStatus = "unconfirmed"
	ChannelDisabled    ChannelStatus = "disabled"
)

// Status returns the channel's status at a time.
func (c Channel) Status(at time.Time) ChannelStatus {
	switch {
	case c.Disabled:
		return ChannelDisabled
	case c.Unconfirmed:
		return ChannelUnconfirmed
	case at.Before(c.MutedUntil):
		return ChannelMuted
	}
	return ChannelActive
}

// EventTypes returns the types that the channel has picked, or else the default ones.
func (c Channel) EventTypes() []EventType {
	if len(c.Types) > 0 {
		return c.Types
	}
	return slices.DeleteFunc(EventTypes(), func(t EventType) bool { return t == PageUpdated || t == NewPage })
}

// Wants reports whether the latest occurrence of e is an alert for the channel.
func (c Channel) Wants(e Event) bool {
	return c.Status(e.UpdatedAt) == ChannelActive && !e.UpdatedAt.Before(c.CreatedAt) &&
		slices.Contains(c.EventTypes(), e.Type) && (e.Type != ContentChanged || e.Band.Rank() >= c.MinBand.Rank())
}

// Redacted returns the channel without its secrets. An address loses its
// credentials and query, and Slack's also its path, which is a token.
func (c Channel) Redacted() Channel {
	c.Secret, c.BotToken = "", ""
	c.URL, c.APIURL = redactURL(c.URL, c.Kind == Webhook), redactURL(c.APIURL, true)
	return c
}

func redactURL(raw string, keepPath bool) string {
	u, err := url.Parse(raw)
	if err != nil || raw == "" {
		return ""
	}
	shown := u.Scheme + "://" + u.Host
	if keepPath {
		return shown + u.EscapedPath()
	}
	return shown + "/…"
}

// ID names the alert: the event, and which of its occurrences this is.
func (n Notice) ID() string { return fmt.Sprintf("%s_%d", n.Event.ID, n.Event.Occurrences) }
