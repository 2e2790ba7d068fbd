package phrase

import "testing"

func TestHas(t *testing.T) {
	for word, want := range map[string]bool{
		"rmdir": true, "rm": true, "*": true, "dir": false, "rmdir rm": false, "": false,
		"mkfs.xfs": true, "dd": true, "\tdd": false, "mkfs.": true, "mkfs": false, "mkfs.*": true,
		"r": false, "rmd": false, "rmdirs": false, "*x": false, "ddd": false, "rm *": false,
	} {
		if got := Has("rmdir rm *\n\tmkfs.*\n\tdd", word); got != want {
			t.Errorf("%q: got %v", word, got)
		}
	}
}

func TestSpelling(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{ShellQuote(""), "''"},
		{ShellQuote("it's $x"), `'it'\''s $x'`},
		{Count(0, "file"), "0 files"},
		{Count(1, "file"), "1 file"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
