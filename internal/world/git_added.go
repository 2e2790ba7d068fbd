package world

import (
	"io"
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/disk"
	"github.com/forestall/forestall/internal/effect"
)

// An Addition is text that a step puts into the index, a commit or a remote.
type Addition struct {
	Path   string       // absolute; "" for the message of a commit
	Source string       // the path that it was moved or copied from, or Path again
	Commit string       // the one on disk that holds it, in a push
	Text   string       // all of a file, or one piece of a large one
	Gap    effect.Value // what the call wrote there, if that has a gap
}

// Added reads the text files that the effect adds or changes, and the messages that it pushes.
// The files that an earlier step brought are left out.
func (o GitOutcome) Added(visit func(Addition)) error {
	changes := slices.Clone(o.news)
	for _, id := range o.sent {
		changes = append(changes, change{version: version{blob: id}, commit: id})
	}
	return o.from.read(changes, visit)
}

// newAmong returns the changes that bring content which no step has brought before.
func (t *workTree) newAmong(changes []change) (news []change) {
	for _, c := range changes {
		if c.version != (version{}) && !c.repeated && !t.brought[c] {
			news = append(news, c)
			put(&t.brought, c, true)
		}
	}
	return news
}

// Replaced reads what those files, and the ones that the effect removes, held before.
func (o GitOutcome) Replaced(visit func(Addition)) error {
	brought := map[change]bool{} // one commit of a push replaces what the one before it brought
	for _, c := range o.changes {
		brought[change{version: version{blob: c.blob, content: c.content}, name: c.name}] = true
	}
	var olds []change
	for _, c := range o.changes {
		if old := (change{version: c.old.work(), name: c.name}); old.blob != "" && !brought[old] {
			olds = append(olds, old)
		}
	}
	return o.from.read(olds, visit)
}

func (t *workTree) read(changes []change, visit func(Addition)) error {
	reader := func(c change) func(string) {
		a := Addition{Source: c.origin, Commit: c.commit}
		if c.name != "" {
			a.Path = t.disk.Abs(c.name)
		}
		if c.content != nil && c.content.HasGap() {
			a.Gap = *c.content
		}
		return func(text string) {
			a.Text = text
			visit(a)
		}
	}
	var stored []change
	var ids []string
	for _, c := range changes {
		switch {
		case t.w.Err() != nil:
			return t.w.Err()
		case c.content != nil:
			reader(c)(effect.Undye(c.content.Text))
			if c.content.Known() || c.blob != "" {
				continue
			}
			fallthrough // an edit that cannot be foreseen most likely keeps what was there
		case c.blob == "":
			if err := t.w.Pieces(c.origin, reader(c)); err != nil {
				return err
			}
		default:
			stored, ids = append(stored, c), append(ids, c.blob)
		}
	}
	readStored := func(i int, size int64, content io.Reader) error {
		return disk.Pieces(t.w.budget.Context(), content, size, reader(stored[i]))
	}
	// What is staged is mostly still in the work tree. A push needs git anyway, for its messages.
	for len(stored) > 0 && stored[0].commit == "" {
		content, found := t.disk.WorkingCopy(stored[0].name, ids[0])
		if !found {
			break
		}
		if err := readStored(0, int64(len(content)), strings.NewReader(content)); err != nil {
			return err
		}
		stored, ids = stored[1:], ids[1:]
	}
	return t.disk.ReadBlobs(ids, readStored)
}
