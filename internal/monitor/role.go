package monitor

import (
	"slices"
	"time"
)

// Role is what a key may do. Each role may do all that the lower ones may.
type Role string

// The roles, lowest first.
const (
	// Viewer reads.
	Viewer Role = "viewer"
	// Member also crawls, and edits watch lists and rules.
	Member Role = "member"
	// Admin also manages sites, competitors and alert channels.
	Admin Role = "admin"
	// Owner also manages keys and the organisation.
	Owner Role = "owner"
)

// Roles returns every role, lowest first.
func Roles() []Role { return []Role{Viewer, Member, Admin, Owner} }

// ParseRole returns the role with the given name.
func ParseRole(name string) (Role, error) { return oneOf("role", name, Roles()) }

// AtLeast reports whether r may do all that other may.
func (r Role) AtLeast(other Role) bool {
	return slices.Index(Roles(), r) >= slices.Index(Roles(), other)
}

// Key is an API key. Its secret is kept only as a hash.
type Key struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Role      Role      `json:"role"`
	Hash      string    `json:"hash"`
	CreatedAt time.Time `json:"created_at"`
}

// Actor is an authenticated caller.
type Actor struct {
	Org Org
	Key Key
}

// Require refuses an actor whose role is below role.
func (a Actor) Require(role Role) error {
	if !a.Key.Role.AtLeast(role) {
		return Errorf(RoleTooLow, "this needs the role %s or above, and the key's role is %s", role, a.Key.Role)
	}
	return nil
}
