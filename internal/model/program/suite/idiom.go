package suite

import (
	"slices"
	"strings"

	"github.com/forestall/forestall/internal/base/phrase"
	"github.com/forestall/forestall/internal/effect"
	"github.com/forestall/forestall/internal/model/program/connection"
	"github.com/forestall/forestall/internal/model/resource"
	"github.com/forestall/forestall/internal/model/script/sql"
)

// Idioms are compared in lower case, with no spaces and with double quotes for all.
const (
	emptying = `drop_all dropall dropdatabase( drop_database( dropcollection( drop_collection( ).drop() drop_tables( ` +
		`droptable( droptableifexists( dropschema:true dropschema( .deletemany() .deletemany({}) .delete_many({}) ` +
		`.deletemany(ctx,bson.m{}) ory.deleteall( repo.deleteall( .delete_all .destroy_all .all().delete() ` +
		`.query.delete() ).del() .delete().neq( ).truncate() ::truncate() truncate:true destroy({where:{}} ` +
		`sync({force:true synchronize(true ensuredeleted flyway.clean( migratereset --force-reset migrate:fresh ` +
		`clean_with( strategy=:truncation strategy=:deletion ` +
		`collection.drop() fixtures:all ` +
		`rollback(null,true rollback(undefined,true rollback({},true ddl-auto=create ddl-auto:create`
	emptyingRedis = "flushall( flushdb("
	// refreshing are Laravel's traits, which drop every table or empty them.
	refreshing = "RefreshDatabase LazilyRefreshDatabase DatabaseMigrations DatabaseTruncation"
	// ownDatabase are the signs that tests bring a database of their own, fake one, or check which one they have.
	ownDatabase = `:memory: :mem: sqlite pglite pg-mem memory-server memoryserver mongomock fakeredis redis-mock ` +
		`miniredis sqlmock inmemorydatabase testcontainers dockertest embedded-postgres pytest_postgresql ` +
		`@datajpatest createdatabase create_database search_path localhost" "localhost 127.0.0.1 _test" value="test ` +
		`mockdeep magicmock mock.patch django.test django_db create_app("test testconfig testingconfig`
	drivers = "db database pg postgres prisma mysql* mongo* knex sequelize typeorm drizzle supabase redis models"
	mocks   = "jest.mock( vi.mock( mock.module("
)

func squeezed(line string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case ' ', '\t':
			return -1
		case '\'', '`':
			return '"'
		}
		return r
	}, strings.ToLower(line))
}

// A store is the kind of database that a test empties.
type store uint8

const (
	nothing store = iota
	tables
	redis
	laravel
)

// emptied returns what a source empties, if anything. Failing that, it names a helper that it calls which sounds so.
func emptied(meter effect.Meter, source string) (kind store, helper string) {
	previous := ""
	for line := range connection.Lines(source) {
		before := previous
		if previous = line; !hasClue(line) {
			continue
		}
		switch plain := squeezed(line); {
		case phrase.Within("expect( assert tohavebeen mock", plain) || isTitle(plain):
		case phrase.HasAny(refreshing, connection.Identifiers(line)) && !strings.Contains(line, `use Illuminate`):
			return laravel, ""
		case phrase.Within(emptyingRedis, plain):
			return redis, ""
		case phrase.Within(emptying, plain), deletesModel(plain),
			phrase.Within("downgrade(", plain) && phrase.Within(`"base"`, plain),
			phrase.Within(`exec query raw sql" .run( text(`, squeezed(before)+plain) && losesRows(meter, line):
			return tables, ""
		case helper == "":
			helper = emptierIn(line)
		}
	}
	return nothing, helper
}

// hasClue passes over most lines at a glance, since a project may have a million lines of tests.
func hasClue(line string) bool {
	for i := 0; i+3 < len(line); i++ {
		switch string([]byte{line[i] | 0x20, line[i+1] | 0x20, line[i+2] | 0x20, line[i+3] | 0x20}) {
		case "drop", "dele", "trun", "flus", "rese", "clea", "wipe", "fres", "forc", "roll", "down", "dest", "migr",
			"del(", "ddl-", "fixt", "chro":
			return true
		}
	}
	return false
}

func isTitle(plain string) bool {
	name, _, _ := strings.Cut(plain, `("`)
	return phrase.Has("it test describe", name) && !strings.Contains(plain, "await")
}

// emptierIn returns the helper with a name such as resetDatabase or truncate_all that a line calls, if any.
func emptierIn(line string) string {
	names := connection.Identifiers(line)
	for _, name := range names {
		words := resource.Words(name)
		if len(words) > 1 && phrase.Has("reset clear clean cleanup truncate drop wipe", words[0]) &&
			(phrase.Has("db database tables collections", words[len(words)-1]) || name == "truncateAll") &&
			phrase.Within(name+"( ("+name+")", line) && !phrase.HasAny("def function func fn", names) {
			return name
		}
	}
	return ""
}

// deletesModel reports whether a line has an ORM's delete with no filter, by a name that other things have too.
func deletesModel(plain string) bool {
	plain = strings.TrimSuffix(plain, ";")
	switch {
	case phrase.Within("filter where", plain):
		return false
	case strings.HasPrefix(plain, "await") && phrase.Within(".truncate() .truncate({ .drop()", plain):
		return true
	case strings.HasPrefix(plain, "awaitdb.delete("):
		return strings.HasSuffix(plain, ")") && !phrase.Within(`"`, plain)
	}
	return phrase.Within(".query( execute( .exec(", plain) && phrase.Within(".delete() (delete(", plain)
}

// losesRows reports whether the SQL in a line's strings, or on a line of its own, loses rows wholesale.
func losesRows(meter effect.Meter, line string) bool {
	texts := slices.Collect(connection.Quoted(line))
	if strings.HasSuffix(line, ";") || texts == nil && !strings.HasPrefix(strings.ToLower(line), "delete") {
		texts = append(texts, line)
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		verb, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), " ")
		goesOn := verb == "delete" && (strings.HasSuffix(text, " ") || strings.HasSuffix(line, text))
		return phrase.Has("drop truncate delete", verb) && !goesOn && sql.Loses(meter, text)
	})
}

// isolates reports whether a source gives tests a database of their own. One that is only a fallback does not count.
func isolates(source string) bool {
	for line := range connection.Lines(source) {
		plain := squeezed(line)
		if phrase.Within(ownDatabase, plain) && !connection.FallsBack(line) &&
			!phrase.Within("baseurl http:// ws://", plain) ||
			phrase.Within(mocks, plain) && phrase.HasAny(drivers, resource.Words(line)) {
			return true
		}
	}
	return false
}
