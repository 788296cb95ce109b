package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.TARGET_TABLE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Ledger;
import io.rowtide.sink.ledger.LedgerTables;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.write.RunTable;
import java.sql.SQLException;
import java.util.List;

/** Which table is a source's mirror. It is never another source's, or a user's, by accident. */
public final class Ownership {
  public static final String NO_SCHEMA =
      "The connection has no current schema to put mirrors in. Create the schema that it asks for and let the user use it, or write %s as schema.name."
          .formatted(TARGET_TABLE.key());

  private Ownership() {}

  public static TableId mirrorOf(Source source, Settings settings, Dialect dialect)
      throws SQLException {
    TableId named =
        settings.get(TARGET_TABLE, source.table()).resolve(source.table(), source.routedTopic());
    String schema = dialect.schemaOf(named.schema()).orElseThrow(() -> new Blocked(NO_SCHEMA));
    TableId mirror = new TableId(schema, dialect.names().fit(named.name()));
    TableId identity = new TableId(schema, dialect.names().tableIdentity(mirror.name()));
    if (new LedgerTables(schema).all().contains(identity)
        || identity.name().startsWith(RunTable.PREFIX)) {
      throw new Blocked(
          "Cannot mirror %s into %s, which is a name of the sink's own. Leave the table out, or name another mirror with %s."
              .formatted(source.table(), mirror, overrideKey(source)));
    }
    return mirror;
  }

  /**
   * The mirror's entries, with one for the source's partition. Partition 0's always comes first, so
   * the ledger's key decides between rivals; and it is touched when another partition joins, so its
   * task learns that it is not alone.
   */
  static List<Entry> claim(Session session, Ledger ledger, TableId mirror, Source source)
      throws SQLException, Outdated {
    List<Entry> entries = ledger.read();
    refuseRivals(entries, mirror, source, session);
    if (entries.stream().anyMatch(entry -> entry.partition() == source.partition())) {
      return entries;
    }
    if (entries.isEmpty()) {
      ledger.add(source, 0);
    } else {
      Entry first = entries.get(0);
      ledger.compareAndSet(
          first, first.next(first.status()), Counts.NONE, session.fingerprint(mirror));
      ledger.add(source, source.partition());
    }
    session.connection().commit();
    return claim(session, ledger, mirror, source);
  }

  static void refuseRivals(List<Entry> entries, TableId mirror, Source source, Session session) {
    for (Entry entry : entries) {
      if (!entry.topic().equals(source.topic()) || !entry.source().equals(source.table())) {
        throw taken(mirror, entry, source, session);
      }
    }
  }

  static Blocked foreign(TableId mirror, Source source, Session session) {
    Statements sql = session.dialect().statements();
    String caution =
        SelfMirror.hasSameName(mirror, source.table(), session)
            ? "It may be the source table itself, so check where connection.url leads."
            : "Something else may be using it.";
    return new Blocked(
        """
        Cannot mirror %s into %s: that table has rows, and the ledger does not know it. %s \
        To leave it alone, name another mirror with %s. Only if it is a copy, hand it over, so that rows which the source lacks are deleted, by running this on the target:
          UPDATE %s SET owned = %s WHERE mirror = %s;
        Then restart the task; nothing is lost."""
            .formatted(
                source.table(),
                mirror,
                caution,
                overrideKey(source),
                ledgerOf(mirror, sql),
                sql.flag(true),
                sql.literal(session.ledgerName(mirror))));
  }

  private static Blocked taken(TableId mirror, Entry owner, Source source, Session session) {
    Statements sql = session.dialect().statements();
    return new Blocked(
        """
        Cannot mirror %s of topic %s into %s, which mirrors %s of topic %s. Tell them apart with %s, such as {schema}_{table} or {topic}, or with %s. If the one replaces the other, stop reading the old topic, and run this on the target:
          UPDATE %s SET topic = %s, source_schema = %s, source_table = %s, mark = NULL, kafka_offset = -1, needed_generation = 0, revision = revision + 1 WHERE mirror = %s;
        Then restart the task; nothing is lost."""
            .formatted(
                source.table(),
                source.topic(),
                mirror,
                owner.source(),
                owner.topic(),
                TARGET_TABLE.key(),
                overrideKey(source),
                ledgerOf(mirror, sql),
                sql.literal(source.topic()),
                sql.literal(source.table().schema()),
                sql.literal(source.table().name()),
                sql.literal(session.ledgerName(mirror))));
  }

  private static String ledgerOf(TableId mirror, Statements sql) {
    return sql.quote(new LedgerTables(mirror.schema()).entries());
  }

  private static String overrideKey(Source source) {
    return Settings.overrideKey(TARGET_TABLE, source.table());
  }
}
