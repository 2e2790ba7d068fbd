package code

import (
	"strings"
	"sync"
)

// A table lists the functions of a library, or the methods of a kind of value.
type table []entry

// An entry gives the names, separated by spaces, of the functions or methods that do one thing.
type entry struct {
	names string
	do    action
}

// An action plays a library call and returns its result.
type action func(*call) *value

// indexes has the index of each table that has been needed, by its first entry.
var indexes sync.Map

// index lists a table's actions by name, in order. It also has each library, as "fs." with no action.
func (t table) index() map[string][]action {
	if len(t) == 0 {
		return nil
	}
	if made, ok := indexes.Load(&t[0]); ok {
		return made.(map[string][]action)
	}
	const namesPerEntry = 4
	made := make(map[string][]action, namesPerEntry*len(t))
	for _, e := range t {
		for name := range strings.FieldsSeq(e.names) {
			made[name] = append(made[name], e.do)
			if dot := strings.IndexByte(name, '.'); dot > 0 {
				made[name[:dot+1]] = nil
			}
		}
	}
	indexes.Store(&t[0], made)
	return made
}

// find returns the first action of a name, or nil.
func (t table) find(name string) action {
	if actions := t.index()[name]; actions != nil {
		return actions[0]
	}
	return nil
}

// hasLibrary reports whether the table has functions of a library.
func (t table) hasLibrary(name string) bool {
	_, has := t.index()[name+"."]
	return has
}
